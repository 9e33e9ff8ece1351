/** One game of the grid of live boards: it follows the game, and draws its board, its players and its caption. */

import { loadBoard } from "../../boards/index.js";
import { smallBoard } from "../../boards/small.js";
import { h, update } from "../../dom.js";
import { emblem } from "../../emblems.js";
import { title } from "../../format.js";
import { about } from "../../hosted.js";
import { resultOf } from "../result.js";
import { watchGame } from "../watcher.js";
import { label } from "../words.js";
import { lastPosition } from "./last-position.js";
import { seatLines } from "./seats.js";

/** A game that cannot be watched for so long is shown by its emblem, so that there is still a way to it. */
const PATIENCE_MS = 5000;

export class LiveTile {
  element = h("li.live-board");
  /** Resolves to whether there is something to show. Then put the element in the page, and `draw` it now and then. */
  ready;
  /** When the result was first drawn, by `performance.now()`. */
  endedAt = Infinity;
  #info;
  #wording;
  #settle;
  #following = null;
  #isClosed = false;
  #hasPosition = false;
  #board = null;
  #parts = null;
  /** Those that have yet to be drawn. A whole view makes the earlier ones needless. */
  #states = [];
  #heardAt = 0;
  #end = null;

  /** @param wording The `nameOf`, `pathOf` and `caption` of `liveBoards`. */
  constructor(entry, wording) {
    this.game = entry.game;
    this.#info = entry;
    this.#wording = wording;
    this.ready = new Promise((resolve) => {
      this.#settle = resolve;
    });
    setTimeout(() => this.#info.players && this.#frame(), PATIENCE_MS);
    this.follow(true);
    if (entry.kind) loadBoard(entry.kind, about(entry.kind)?.renderer); // Its code comes while the position does.
  }

  get isPointedAt() {
    return this.element.matches(":hover, :focus-within");
  }

  /** Watches the game, or stops watching it. */
  follow(isWanted) {
    this.#following?.abort();
    if (!isWanted || this.#end) return;
    this.#following = new AbortController();
    const { signal } = this.#following;
    let hasState = false;
    const onInfo = (info) => this.#learn(info);
    const onState = (state) => {
      hasState = true;
      this.#take(state);
    };
    const onEnd = (end) => {
      if (end && hasState) this.#end = end;
      else this.#lookUp(end, signal).catch((error) => signal.aborted || reportError(error));
    };
    watchGame(this.game, { onInfo, onState, onEnd, skipStates: true }, signal);
  }

  draw() {
    const { seats, link, footer } = this.#parts;
    if (this.#board && !this.#board.element.isConnected) link.replaceChildren(this.#board.element);
    const states = this.#board ? this.#states.splice(0) : [];
    for (const state of states) this.#board.show(state);
    if (this.endedAt < Infinity) return;
    seats.show(states.at(-1), performance.now() - this.#heardAt);
    if (!this.#end) return;
    const { reason, message, ruling } = this.#end;
    this.endedAt = performance.now();
    this.element.classList.add("over");
    seats.finish(resultOf(this.#end));
    footer.title = ruling?.message ?? message ?? "";
    update(footer, h("strong", label(ruling?.counts ? "overruled" : reason)), " · ", footer.textContent);
  }

  close() {
    this.#isClosed = true;
    this.follow(false);
    this.#settle(false);
    this.#board?.destroy();
    this.element.remove();
  }

  #learn({ kind, players, options }) {
    this.#info = { ...this.#info, kind, players, options };
  }

  #take(state) {
    if ("view" in state) this.#states = [];
    this.#states.push(state);
    this.#heardAt = performance.now();
    if (this.#hasPosition) return;
    this.#hasPosition = true;
    smallBoard(this.#info).then(
      (board) => {
        if (this.#isClosed) return board.destroy();
        this.#board = board;
        this.#frame();
      },
      () => this.#settle(false), // The hall is away, and the banner says so.
    );
  }

  /** For a game that ended out of sight. */
  async #lookUp(end, signal) {
    const found = !end?.void && (await lastPosition(this.game, signal));
    this.#end = found ? found.details : (end ?? { reason: "over" });
    if (!found || found.states.length === 0) return this.#settle(false);
    this.#learn(found.details);
    for (const state of found.states) this.#take(state);
  }

  /** Builds all that surrounds the board. */
  #frame() {
    if (this.#parts || this.#isClosed) return;
    const { game, kind, players } = this.#info;
    const seats = seatLines(this.#info, this.#wording);
    const who = players.map((name) => this.#wording.nameOf(name)).join(players.length === 2 ? " v " : ", ");
    const words = `Watch game ${game}, ${title(kind)}: ${who}`;
    const link = h("a.picture", { href: `/games/${game}`, "aria-label": words }, emblem(kind));
    const footer = h("small.caption", this.#wording.caption(this.#info));
    this.element.append(h("div", seats.above, link, seats.below, footer));
    this.#parts = { seats, link, footer };
    this.#settle(true);
  }
}
