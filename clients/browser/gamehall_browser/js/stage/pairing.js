/** How far one pairing has been shown: which of its games is on the board, at which step, and which results are out. */

import { RESULT_MS, restMs, stepMs, VERDICT_MS, WALKOVER_MS } from "./pace.js";

export class ShownPairing {
  /** The game on the board, from 0. */
  leg = 0;
  step = 0;
  /** The number of each game whose result has been shown, or 0 for one that nobody played. */
  told = [];
  /** The last frame that had a state. */
  frame = null;
  feed = null;
  /** A game of it that was on the stage has been set aside or lost, and is played again. */
  isRestarted = false;
  /** The tournament has been cancelled. */
  isCancelled = false;

  #undrawn = [];
  #creditMs = 0;
  #isHeld = true;
  #feeds = null;

  constructor(match) {
    this.match = match;
  }

  get bout() {
    return this.match.bouts[this.leg];
  }

  /** Whether the result of the game on the board is out. */
  get hasResult() {
    return this.leg < this.told.length;
  }

  get isOver() {
    return this.told.length === this.match.bouts.length || this.isCutShort;
  }

  /** The tournament was cancelled before the game on the board had a result. */
  get isCutShort() {
    return this.isCancelled && !this.bout.points;
  }

  /** The showing has come as far as the tournament has. */
  get isAtPresent() {
    return !this.isOver && !this.bout.points && !this.feed?.peek();
  }

  /** The game that comes next on its board has not started. */
  get isWaiting() {
    return !this.isOver && !this.bout.game && !this.bout.points;
  }

  /** Whether it knows what to put on its board. */
  get isReady() {
    return !this.feed || Boolean(this.frame) || this.feed.isSpent;
  }

  /** A result is new for a few seconds. */
  isNews(speed) {
    return this.hasResult && this.#creditMs < restMs(RESULT_MS, speed);
  }

  /** Takes the pairing as the hall now has it. Whatever a repair has undone is no longer counted as shown. */
  revise(match, isCancelled) {
    const isSame = (game, leg) => Boolean(match.bouts[leg]?.points) && match.bouts[leg].game === game;
    const changed = String(match.slots) === String(this.match.slots) ? this.told.findIndex((g, i) => !isSame(g, i)) : 0;
    const hasLostGame = this.bout.game > 0 && match.bouts[this.leg]?.game !== this.bout.game;
    Object.assign(this, { match, isCancelled });
    if (changed >= 0) this.told.length = changed;
    if (changed >= 0 || hasLostGame || !this.bout) {
      this.isRestarted = this.told.length < match.bouts.length;
      this.#turnTo(Math.min(this.told.length, match.bouts.length - 1), 0);
    }
  }

  /** Puts it on the screen. */
  enter(feeds) {
    this.#feeds = feeds;
  }

  leave() {
    this.#feeds = null;
    this.#dropFeed();
  }

  /** The states that the board has yet to draw. */
  takeStates() {
    return this.#undrawn.splice(0);
  }

  /** Lets so much time pass on its board. With none, the board only gets the position at which it stands. */
  advance(ms, speed) {
    this.#isHeld = ms === 0;
    this.#creditMs += ms;
    while (this.#goOn(speed));
  }

  /** Shows every result that there is, and the present of a game that goes on. */
  finish() {
    const { bouts } = this.match;
    const toldBefore = this.told.length;
    while (bouts[this.told.length]?.points) this.told.push(bouts[this.told.length].game);
    const leg = Math.min(this.told.length, bouts.length - 1);
    if (leg !== this.leg) this.#turnTo(leg, Infinity);
    else if (toldBefore <= leg) this.feed?.skip();
    this.step = this.bout.game ? Infinity : 0;
    this.#creditMs = this.hasResult ? Infinity : 0;
  }

  /** All that `restore` needs. The step -1 stands for the end, or for the present. */
  get progress() {
    return [this.told.length, this.leg, this.hasResult || this.step === Infinity ? -1 : this.step];
  }

  restore([told, leg, step]) {
    const { bouts } = this.match;
    while (this.told.length < told && bouts[this.told.length]?.points) this.told.push(bouts[this.told.length].game);
    this.leg = Math.min(leg, this.told.length, bouts.length - 1);
    this.step = this.hasResult || step < 0 ? Infinity : this.leg === leg ? step : 0;
    this.#creditMs = this.isOver ? Infinity : 0;
  }

  /** Does the next thing if its time has come, and says whether it did. */
  #goOn(speed) {
    this.#attachFeed();
    const frame = this.feed?.peek();
    if (frame) {
      const isFree = frame.isInstant || !frame.state || !this.frame || this.hasResult;
      return (isFree || this.#spend(stepMs(frame.step, this.feed.tickMs, speed))) && this.#show(this.feed.take());
    }
    if (this.hasResult) {
      return this.leg + 1 < this.match.bouts.length && this.#spend(restMs(RESULT_MS, speed)) && this.#nextLeg();
    }
    if (this.bout.points && (this.feed?.isSpent ?? true)) {
      return this.#spend(restMs(this.feed ? VERDICT_MS : WALKOVER_MS, speed)) && this.#tell();
    }
    // Time that is spent waiting buys no haste later.
    const allowedMs = this.frame ? stepMs(this.frame.step + 1, this.feed.tickMs, speed) : 0;
    this.#creditMs = Math.min(this.#creditMs, allowedMs);
    return false;
  }

  #attachFeed() {
    const { game, points } = this.bout;
    if (this.isCutShort) return this.feed && this.#dropFeed();
    if (game && this.#feeds) this.feed ??= this.#feeds.open(game, this.hasResult ? Infinity : this.step);
    this.feed?.follow(Boolean(points));
  }

  #spend(ms) {
    if (this.#isHeld || this.#creditMs < ms) return false;
    this.#creditMs = Number.isFinite(this.#creditMs) ? this.#creditMs - ms : 0;
    return true;
  }

  #show(frame) {
    this.step = frame.step;
    if (!frame.state) return true;
    if ("view" in frame.state) this.#undrawn = [];
    this.#undrawn.push(frame.state);
    this.frame = frame;
    return true;
  }

  #tell() {
    this.told.push(this.bout.game);
    this.#creditMs = 0;
    return true;
  }

  #nextLeg() {
    this.isRestarted = false;
    this.#turnTo(this.leg + 1, 0);
    return true;
  }

  #turnTo(leg, step) {
    this.#dropFeed();
    Object.assign(this, { leg, step });
    this.#creditMs = 0;
  }

  #dropFeed() {
    this.feed?.close();
    this.feed = this.frame = null;
    this.#undrawn = [];
  }
}
