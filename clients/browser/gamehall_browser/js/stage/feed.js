/**
 * A game's positions in order, for a board that takes them at its own pace.
 *
 * A game that is decided is read from its record. One that is not is watched, and its states wait in a queue. When it
 * is decided, the record takes over at the step that the board has reached.
 */

import { findRecord, pause } from "../game/record.js";
import { watchGame } from "../game/watcher.js";
import { isPassing } from "../socket.js";
import { areBots, closingSteps, joinAfterMs } from "./pace.js";

/** With so many states waiting it stops watching, so that a game between fast bots costs the hall little. */
const MAX_WAITING = { ofBots: 50, moves: 400, ticks: 3000 };
/** A game that ends so soon after it was joined late is shown whole, if its board has not moved yet. */
const REWIND_WITHIN_MS = 5000;
const MOVES_LAG_STATES = 20;
const READ_AHEAD_FRAMES = 300;
const RETRY_MS = 2000;
/** A game is stored a moment after it ends. */
const LOOK_AFTER_MS = [0, 300, 1000, 2500, 5000];

let reading = Promise.resolve();

/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {object|null} state
 * @property {object} [move] The last before it: its `notation` and `number`, and whether it `isReply`.
 * @property {boolean} [isInstant] It only leads up to the step at which the board begins.
 * @property {number} [heardAt] When it came, if it came live.
 */

export class Feed {
  /** `kind`, `players` and `options`, once they are known. */
  setting = null;
  /** How the game ended as it was played, once its record is read. */
  ending = "";
  /** No record of it can be had. */
  isMissing = false;
  /** The board began with a state that came live. It stays true, since a change would tell that the end is near. */
  wasLive = false;
  /** Its first moves were played before it was watched. */
  isJoinedLate = false;
  /** When it was seen to end. */
  endedAt = null;

  #life = new AbortController();
  #watching = null;
  #record = null;
  #isDecided = false;
  #isFetching = false;
  #frames = [];
  /** The step to begin at, or that of the last frame taken. Infinity stands for the end, or for the present. */
  #step;
  /** The first frame that was taken. */
  #first = null;
  /** The record's next step to be queued, or null while a jump to `#step` is due. */
  #next = null;

  constructor({ game, step, tickMs }) {
    Object.assign(this, { game, tickMs });
    this.#step = step;
  }

  /** Tells it whether the game has a result, as often as you like. The first call starts it. */
  follow(isDecided) {
    if (isDecided && !this.#isDecided) {
      this.#isDecided = true;
      this.#stopWatching();
      if (this.#mayRewind()) this.#rewind();
      if (!this.#first) this.#frames = [];
      this.#findRecord();
    } else if (!this.#isDecided && !this.#watching && this.#frames.length === 0) {
      this.#watch();
    }
  }

  /** The next frame, if there is one yet. @returns {Frame|undefined} */
  peek() {
    return this.#isDecided || this.#first || this.#mayJoin() ? this.#frames[0] : undefined;
  }

  take() {
    const frame = this.#frames.shift();
    if (frame.heardAt && !this.#first) {
      this.wasLive = true;
      this.isJoinedLate = this.#step === 0 && frame.step > 1;
    }
    if (!frame.isInstant || frame.heardAt) this.#step = frame.step;
    this.#first ??= frame;
    this.#readOn();
    return frame;
  }

  /** No more frames will come. */
  get isSpent() {
    return this.#frames.length === 0 && (this.isMissing || this.#next > this.#record?.details.length);
  }

  /** Goes to the end, or to the present of a live game. */
  skip() {
    this.#step = Infinity;
    for (const frame of this.#frames) frame.isInstant = true;
    if (this.#record) this.#jump(Infinity);
  }

  /** Goes to the last few steps, or to the present of a live game. */
  hurry() {
    const step = this.#record && this.#record.details.length - closingSteps(this.tickMs);
    if (!this.#isDecided) this.skip();
    else if (step > this.#step) this.#jump(step);
  }

  close() {
    this.#stopWatching();
    this.#life.abort();
  }

  #mayJoin() {
    const [first] = this.#frames;
    if (!first || first.step <= 1 || this.#step > 0) return true;
    return performance.now() - first.heardAt >= joinAfterMs(this.#frames, this.tickMs);
  }

  #mayRewind() {
    const first = this.#first;
    return this.isJoinedLate && this.#step === first.step && performance.now() - first.heardAt < REWIND_WITHIN_MS;
  }

  #rewind() {
    this.#step = 0;
    this.#first = null;
    this.wasLive = this.isJoinedLate = false;
  }

  #watch() {
    const watching = new AbortController();
    let last = null;
    const listeners = {
      onInfo: ({ kind, players, options }) => {
        this.setting ??= { kind, players, options };
      },
      onState: (state) => {
        last = { step: liveStep(state, this.tickMs), state, move: last?.move, heardAt: performance.now() };
        const waiting = this.#frames.push(last);
        const most = MAX_WAITING[this.tickMs ? "ticks" : areBots(this.#frames) ? "ofBots" : "moves"];
        // `follow` watches it again once the board has taken these.
        if (waiting >= most) this.#stopWatching();
      },
      // The moves follow the states that they led to.
      onMoves: (moves) => {
        for (const frame of last ? [...this.#frames.slice(-MOVES_LAG_STATES), last] : []) {
          frame.move = lastOf(moves.filter(({ position = 0 }) => position <= frame.state.position));
        }
      },
      onEnd: (end) => {
        this.endedAt = last && performance.now();
        // A game that was not found may be about to start.
        if (!end) setTimeout(() => this.#watching === watching && this.#stopWatching(), RETRY_MS);
      },
    };
    this.#watching = watching;
    watchGame(this.game, this.tickMs ? { ...listeners, onMoves: undefined } : listeners, watching.signal);
  }

  #stopWatching() {
    this.#watching?.abort();
    this.#watching = null;
  }

  async #findRecord() {
    const { signal } = this.#life;
    for (const waitMs of LOOK_AFTER_MS) {
      const record = await this.#ask(() => findRecord(this.game, 0, signal), waitMs);
      if (signal.aborted) return;
      if (!record) continue;
      const { kind, players, options, message, tick_ms: tickMs } = record.details;
      this.setting ??= { kind, players, options };
      this.tickMs ||= tickMs;
      this.ending = message;
      this.#record = record;
      return this.#jump(this.#step);
    }
    this.isMissing = true;
  }

  #jump(step) {
    this.#step = Math.min(step, this.#record.details.length);
    this.#frames = [];
    this.#next = null;
    this.#readOn();
  }

  async #readOn() {
    if (!this.#record || this.#isFetching || this.isMissing) return;
    if (this.#frames.length > READ_AHEAD_FRAMES || this.#next > this.#record.details.length) return;
    const wanted = this.#next ?? this.#step;
    this.#isFetching = true;
    const page = await this.#ask(() => this.#record.pageWith(wanted));
    this.#isFetching = false;
    if (!page) {
      this.isMissing = true;
      return;
    }
    if (wanted === (this.#next ?? this.#step)) {
      this.#frames.push(...framesOf(page, wanted, this.#next === null));
      this.#next = page.at(-1).step + 1;
    }
    this.#readOn();
  }

  /** The hall gives a visitor one replay at a time. Outlasts an outage, and resolves to null if it is refused. */
  async #ask(request, afterMs = 0) {
    const { signal } = this.#life;
    for (let waitMs = afterMs; !signal.aborted; waitMs = RETRY_MS) {
      try {
        if (waitMs) await pause(waitMs, signal);
        const answer = reading.then(() => (signal.aborted ? null : request()));
        reading = answer.catch(() => null);
        return await answer;
      } catch (error) {
        if (!isPassing(error)) break;
      }
    }
    return null;
  }
}

/** A real-time game that does not number its ticks has no place in its record but the end. */
function liveStep(state, tickMs) {
  if (!tickMs) return state.position - 1;
  const tick = (state.view ?? state.changes)?.tick;
  return Number.isInteger(tick) ? tick : Infinity;
}

/** A page's steps from `first`. After a jump, they are led by those from the last whole view. */
function framesOf(page, first, isJump) {
  let from = first - page[0].step;
  while (isJump && from > 0 && !(page[from].state && "view" in page[from].state)) from--;
  const moves = [];
  const frames = page.map((each) => {
    moves.push(...(each.book ?? []), ...(each.type === "move" ? [each] : []), ...(each.stand_in_moves ?? []));
    return { step: each.step, state: each.state, move: lastOf(moves), isInstant: isJump && each.step <= first };
  });
  return frames.slice(from);
}

function lastOf(moves) {
  const { notation, number } = moves.at(-1) ?? {};
  return { notation, number, isReply: number === moves.at(-2)?.number };
}
