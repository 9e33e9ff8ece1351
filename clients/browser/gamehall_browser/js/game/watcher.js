/**
 * Follows live games. A page's games share a connection, which has no name and so is in no list of players.
 *
 * To observe a game again starts its events afresh, with no gap. That is how a second caller for one game gets a whole
 * view, the true clocks and the first moves. Each caller is spared what it has had.
 */

import { isPassing, Socket } from "../socket.js";

const MAX_GAMES = 32; // The hall's limit for one connection.
const IDLE_MS = 10_000;
const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 5000;

const connections = new Set();

/**
 * Follows a game until it is over or `signal` aborts. Each listener is optional. None is called before this returns.
 * @param onInfo Given the answer to `observe`, once, before the first state.
 * @param onState Given each state, once. Its `clocks_ms` and `times_left_ms` are true at that moment.
 * @param onClocks Given `{position, clocks_ms, times_left_ms}` when the last state's times are told afresh.
 * @param onMoves Given all the moves so far, as in the `moves` event, after the state that the last of them led to.
 * @param onEnd Given the `end` event, or null if the game ended out of sight.
 * @param onComment Given each `comment` event.
 * @param onStatus Given the connection's `{state, error}`, as in `Socket`, at first and whenever it changes.
 * @param skipStates Whether the states of a fast game may be skipped. The latest always comes.
 * @returns `comment(text)`, which comments as a guest, and `retry()`, for a connection whose state is "closed".
 */
export function watchGame(game, listeners, signal) {
  if (signal.aborted) return { comment: () => Promise.reject(signal.reason), retry() {} };
  const connection = connectionFor(game);
  connection.add(game, new Caller(listeners), signal);
  return { comment: (text) => connection.comment(game, text), retry: () => connection.retry() };
}

function connectionFor(game) {
  const all = [...connections];
  const found = all.find(({ games }) => games.has(game)) ?? all.find(({ games }) => games.size < MAX_GAMES);
  return found ?? new Connection();
}

/** One call of `watchGame`, and what it has been given. */
class Caller {
  hasInfo = false;
  done = new AbortController();
  #position = 0;
  #moves = -1;

  constructor(listeners) {
    this.listeners = listeners;
  }

  /** A listener that throws must not cost the other callers their events. */
  tell(name, value) {
    try {
      if (!this.done.signal.aborted) this.listeners[name]?.(value);
    } catch (error) {
      reportError(error);
    }
  }

  showInfo(info) {
    if (this.hasInfo) return;
    this.hasInfo = true;
    this.tell("onInfo", info);
  }

  showState(state, moves) {
    this.showClocks(state);
    // In real time every position is 0.
    if (!this.hasInfo || (state.position && state.position <= this.#position)) return;
    this.#position = state.position;
    this.tell("onState", state);
    this.showMoves(moves);
  }

  showClocks(clocks) {
    if (clocks.position && clocks.position === this.#position) this.tell("onClocks", clocks);
  }

  showMoves(moves) {
    if (!this.listeners.onMoves || !this.hasInfo || moves.length === this.#moves) return;
    if (moves.at(-1)?.position > this.#position) return;
    this.#moves = moves.length;
    this.tell("onMoves", [...moves]);
  }
}

class Connection {
  /** By number: its `callers`, its `moves`, and the `timer` and `retryMs` of the next try to observe it. */
  games = new Map();
  #socket = new Socket(() => {}, { observer: true });
  #login = null;
  #idleTimer = 0;

  constructor() {
    connections.add(this);
    this.#socket.on("status", (status) => this.#onStatus(status));
    this.#on("state", ({ callers, moves }, state) => {
      for (const caller of callers) caller.showState(state, moves);
    });
    this.#on("clocks", ({ callers }, clocks) => {
      for (const caller of callers) caller.showClocks(clocks);
    });
    this.#on("moves", (watched, { first, moves }) => {
      if (first <= watched.moves.length) watched.moves.push(...moves.slice(watched.moves.length - first));
      for (const caller of watched.callers) caller.showMoves(watched.moves);
    });
    this.#on("comment", ({ callers }, comment) => {
      for (const caller of callers) caller.tell("onComment", comment);
    });
    this.#on("end", (watched, end) => this.#finish(watched, end));
  }

  add(game, caller, signal) {
    clearTimeout(this.#idleTimer);
    this.retry();
    if (!this.games.has(game)) this.games.set(game, { game, callers: new Set(), moves: [], retryMs: FIRST_RETRY_MS });
    const watched = this.games.get(game);
    watched.callers.add(caller);
    signal.addEventListener("abort", () => this.#remove(watched, caller), { signal: caller.done.signal });
    queueMicrotask(() => caller.tell("onStatus", this.#socket.status));
    this.#observe(watched);
  }

  retry() {
    if (this.#socket.status.state === "closed") this.#socket.open();
  }

  /** Only a comment needs a name. */
  async comment(game, text) {
    this.#login ??= this.#socket.request("login", { games: [] }).catch((error) => {
      this.#login = null;
      throw error;
    });
    await this.#login;
    await this.#socket.request("comment", { game, text });
  }

  #on(name, handle) {
    this.#socket.on(name, (event) => this.games.has(event.game) && handle(this.games.get(event.game), event));
  }

  #onStatus(status) {
    this.#login = null;
    for (const watched of [...this.games.values()]) {
      this.#observe(watched);
      for (const caller of watched.callers) caller.tell("onStatus", status);
    }
  }

  async #observe(watched) {
    clearTimeout(watched.timer);
    if (!this.#has(watched) || this.#socket.status.state !== "online") return;
    const wishes = [...watched.callers].map(({ listeners }) => listeners);
    try {
      const { id: _id, ok: _ok, ...info } = await this.#socket.request("observe", {
        game: watched.game,
        moves: wishes.some(({ onMoves }) => onMoves),
        skip_states: wishes.every(({ skipStates }) => skipStates),
      });
      watched.retryMs = FIRST_RETRY_MS;
      for (const caller of watched.callers) caller.showInfo(info);
    } catch (error) {
      if (this.#has(watched) && this.#socket.status.state === "online") this.#onRefused(watched, error);
    }
  }

  #onRefused(watched, error) {
    if (!isPassing(error)) return this.#finish(watched, null);
    clearTimeout(watched.timer);
    // Chance keeps a whole class from asking again in the same instant.
    watched.timer = setTimeout(() => this.#observe(watched), watched.retryMs * (0.5 + Math.random() / 2));
    watched.retryMs = Math.min(2 * watched.retryMs, LAST_RETRY_MS);
  }

  #remove(watched, caller) {
    caller.done.abort();
    watched.callers.delete(caller);
    if (watched.callers.size || !this.#has(watched)) return;
    this.#forget(watched);
    this.#socket.request("unobserve", { game: watched.game }).catch(() => {}); // The game may just have ended.
  }

  #finish(watched, end) {
    this.#forget(watched);
    for (const caller of watched.callers) {
      caller.tell("onEnd", caller.hasInfo ? end : null);
      caller.done.abort();
    }
  }

  #forget(watched) {
    clearTimeout(watched.timer);
    this.games.delete(watched.game);
    if (this.games.size) return;
    this.#idleTimer = setTimeout(() => {
      connections.delete(this);
      this.#socket.close();
    }, IDLE_MS);
  }

  #has(watched) {
    return this.games.get(watched.game) === watched;
  }
}
