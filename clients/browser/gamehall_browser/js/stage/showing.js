/** The showing of a tournament: its round, the boards on the screen, and what comes next. It draws nothing. */

import { isLive } from "../tournament/books.js";
import { BETWEEN_GROUPS_MS, BETWEEN_ROUNDS_MS, INTRODUCTION_MS, restMs, SPEEDS } from "./pace.js";
import { ShownPairing } from "./pairing.js";

/** The `round` before the first, and the one after the last. */
export const OPENING = 0;
export const CLOSING = Infinity;
export const BOARDS_AT_ONCE = [1, 2, 4, 6, 8, 12, 16];

/** The boards begin together, unless one is this slow to load. */
const LOADING_MS = 6000;
/** With those on the screen, they fit one connection. */
const MOST_WATCHED_EARLY = 16;

export class Showing {
  round = OPENING;
  /** Those of the round that have games. */
  pairings = [];
  /** The pairing that has the screen to itself. The others wait meanwhile. */
  enlarged = null;
  isPlaying = true;
  speed = 1;
  /** Whether the next round follows by itself. */
  isAuto = true;
  boardsAtOnce = 8;

  #feeds;
  /** The index of a pairing in the group that is on the screen. */
  #anchor = 0;
  #entered = [];
  #shownMs = 0;
  #isUnderWay = false;
  #restedMs = 0;

  constructor(books, feeds) {
    this.books = books;
    this.#feeds = feeds;
  }

  /** The pairings, in groups of nearly equal size that each fit the screen. */
  get groups() {
    const count = Math.ceil(this.pairings.length / this.boardsAtOnce);
    const edge = (group) => Math.ceil((group * this.pairings.length) / count);
    return Array.from({ length: count }, (_, group) => this.pairings.slice(edge(group), edge(group + 1)));
  }

  get group() {
    return this.groups.find((group) => group.includes(this.pairings[this.#anchor])) ?? [];
  }

  get onScreen() {
    return this.enlarged ? [this.enlarged] : this.group;
  }

  get isRound() {
    return this.round !== OPENING && this.round !== CLOSING;
  }

  get isRoundOver() {
    return this.pairings.every((pairing) => pairing.isOver);
  }

  /** The round after this one, or null if the tournament has not come so far. */
  get nextRound() {
    if (this.round < this.books.head.round) return this.round + 1;
    return this.books.isOver && this.round !== CLOSING ? CLOSING : null;
  }

  /** Takes a newer report. */
  revise(books) {
    const hasStarted = this.books.head.status === "open" && books.head.status !== "open";
    this.books = books;
    if (this.round === CLOSING && !books.isOver) this.goTo(books.currentRound);
    else if (hasStarted && this.isAuto && this.isPlaying) this.next();
    else this.#pair();
  }

  /** Lets so much time pass. */
  tick(ms) {
    const passedMs = this.isPlaying ? ms : 0;
    const shown = this.onScreen;
    this.#shownMs += passedMs;
    const isLoaded = shown.every((pairing) => pairing.isReady) || this.#shownMs >= LOADING_MS;
    for (const pairing of this.group) {
      pairing.advance(this.#isUnderWay && shown.includes(pairing) ? passedMs : 0, this.speed);
    }
    this.#isUnderWay ||= isLoaded && this.#shownMs >= restMs(INTRODUCTION_MS, this.speed);
    this.#restedMs = this.#isScreenIdle() ? this.#restedMs + passedMs : 0;
    const hasRested = (restingMs) => this.#restedMs >= restMs(restingMs, this.speed);
    if (!this.isRoundOver && hasRested(BETWEEN_GROUPS_MS)) this.#showUnfinished();
    else if (this.isRound && this.isRoundOver && this.isAuto && hasRested(BETWEEN_ROUNDS_MS)) this.next();
  }

  /** Goes to the start of a round, or as near to it as the tournament has come. */
  goTo(round) {
    const { head, isOver } = this.books;
    this.round = round === CLOSING && isOver ? CLOSING : Math.min(round, head.round);
    this.pairings = [];
    this.#anchor = 0;
    this.#pair();
    this.#show(0);
  }

  next() {
    if (this.nextRound !== null) this.goTo(this.nextRound);
  }

  previous() {
    this.goTo(this.round === CLOSING ? this.books.head.round : Math.max(OPENING, this.round - 1));
  }

  /** A clicker's step forward: it ends the boards on the screen, or else brings the next ones. */
  forward() {
    const open = this.onScreen.filter((pairing) => !pairing.isOver);
    const areWaiting = open.every((pairing) => pairing.isAtPresent);
    for (const pairing of open) pairing.finish();
    if (open.length > 0) {
      this.#isUnderWay = true;
      if (areWaiting) this.turnGroup(1);
    } else if (this.isRoundOver) {
      this.next();
    } else {
      this.#showUnfinished();
    }
  }

  /** On the opening screen, it begins. */
  playOrPause() {
    this.isPlaying = this.round === OPENING || !this.isPlaying;
    if (this.round === OPENING) this.next();
  }

  /** A clicker's step back: to the start of this round, or from there to the round before. */
  back() {
    const hasBegun = this.pairings.some(({ told }) => told.length > 0) || (this.isRound && this.#isUnderWay);
    if (hasBegun) this.goTo(this.round);
    else this.previous();
  }

  /** Takes the games on the screen to their last few moves. */
  hurry() {
    for (const pairing of this.onScreen) pairing.feed?.hurry();
  }

  finishRound() {
    for (const pairing of this.pairings) pairing.finish();
    this.#isUnderWay = true;
    if (!this.isRoundOver && this.onScreen.every((pairing) => pairing.isOver)) this.#showUnfinished();
  }

  /** Goes to where the tournament is now. */
  catchUp() {
    const round = this.books.isOver ? CLOSING : this.books.currentRound;
    if (round !== this.round) this.goTo(round);
    this.finishRound();
    this.isPlaying = true;
  }

  changeSpeed(by) {
    this.speed = SPEEDS[SPEEDS.indexOf(this.speed) + by] ?? this.speed;
  }

  /** Shows the next group or the previous one, wherever this one has got to. */
  turnGroup(by) {
    const { groups } = this;
    const here = groups.findIndex((group) => group.includes(this.pairings[this.#anchor]));
    if (groups.length > 1) this.#show(this.pairings.indexOf(groups.at((here + by) % groups.length)[0]));
  }

  setBoardsAtOnce(boards) {
    this.boardsAtOnce = boards;
    this.#seat();
  }

  /** Gives one of the group the whole screen, or with null gives it back. */
  enlarge(pairing) {
    this.enlarged = this.group.length > 1 && this.group.includes(pairing) ? pairing : null;
    this.#restedMs = 0;
  }

  /** The place within the round, as JSON. */
  get progress() {
    const begun = this.pairings.filter(({ progress }) => progress.some(Boolean));
    const boards = Object.fromEntries(begun.map(({ match, progress }) => [match.board, progress]));
    return { round: String(this.round), anchor: this.#anchor, isPlaying: this.isPlaying, boards };
  }

  restore({ round, anchor, isPlaying, boards }) {
    if (round !== String(this.round)) return;
    this.isPlaying = isPlaying;
    for (const pairing of this.pairings) pairing.restore(boards[pairing.match.board] ?? [0, 0, 0]);
    this.#show(Math.min(anchor, Math.max(0, this.pairings.length - 1)));
  }

  close() {
    for (const pairing of this.#entered) pairing.leave();
    this.#feeds.expect([]);
  }

  /** Follows the report's pairings, keeping what has been shown of each. */
  #pair() {
    const known = new Map(this.pairings.map((pairing) => [pairing.match.board, pairing]));
    const matches = (this.books.rounds[this.round - 1] ?? []).filter((match) => match.bouts.length > 0);
    this.pairings = matches.map((match) => {
      const pairing = known.get(match.board) ?? new ShownPairing(match);
      pairing.revise(match, this.books.head.status === "cancelled");
      return pairing;
    });
    if (this.#anchor >= this.pairings.length) this.#anchor = 0;
    this.#seat();
  }

  /** Its boards are over, or wait for their games while another group has something to show. */
  #isScreenIdle() {
    if (this.onScreen.every((pairing) => pairing.isOver)) return true;
    return !this.enlarged && !this.group.some(hasMore) && this.pairings.some(hasMore);
  }

  #showUnfinished() {
    const isWanted = this.pairings.some(hasMore) ? hasMore : (pairing) => !pairing.isOver;
    if (this.group.some(isWanted)) this.enlarge(null);
    else this.#show(this.pairings.findIndex(isWanted));
  }

  #show(anchor) {
    this.#anchor = anchor;
    this.#shownMs = this.#restedMs = 0;
    this.#isUnderWay = false;
    this.#seat();
  }

  /** Only the group on the screen is fetched. */
  #seat() {
    const { group } = this;
    for (const pairing of this.#entered) if (!group.includes(pairing)) pairing.leave();
    for (const pairing of group) pairing.enter(this.#feeds);
    if (!group.includes(this.enlarged)) this.enlarged = null;
    this.#entered = group;
    this.#feeds.expect(this.books.isOver ? [] : this.#liveGamesToCome());
  }

  /** Those of the group that are not on their boards yet, and those of the group that follows, in whichever round. */
  #liveGamesToCome() {
    const { group } = this;
    const later = [
      ...this.pairings.filter((pairing) => !pairing.isOver && !group.includes(pairing)).map(({ match }) => match),
      ...(this.books.rounds[this.round] ?? []).filter(({ bouts }) => bouts.length > 0),
    ];
    const bouts = [
      ...group.flatMap(({ match, feed }) => match.bouts.filter(({ game }) => game !== feed?.game)),
      ...later.slice(0, this.boardsAtOnce).flatMap((match) => match.bouts),
    ];
    return bouts.filter(isLive).map(({ game }) => game).slice(0, MOST_WATCHED_EARLY);
  }
}

/** Whether a pairing has a game or a result to show now. */
const hasMore = (pairing) => !pairing.isOver && !pairing.isWaiting;
