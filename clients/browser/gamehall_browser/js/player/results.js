/** A player's results, added up over the stretches of games that the hall has been asked for. */

import { get } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";

export const OUTCOMES = ["won", "drawn", "lost"];
const RECOUNT_AFTER_MS = 60000;

export class Results {
  /** Answers of /api/player/results, the latest games first. */
  #stretches = [];
  #version = null;
  #countedAt = 0;
  #who;
  #signal;
  #onChange;

  constructor(who, signal, onChange) {
    [this.#who, this.#signal, this.#onChange] = [who, signal, onChange];
  }

  get isLoaded() {
    return this.#stretches.length > 0;
  }

  /** Whether there are earlier games than those that are counted. */
  get isPartial() {
    return Boolean(this.#stretches.at(-1)?.more);
  }

  get games() {
    return this.#sum("games");
  }

  get asGuest() {
    return this.#sum("as_guest");
  }

  /** `{won, drawn, lost}` over all kinds of game. */
  get total() {
    return addUp(this.#stretches.flatMap(({ totals }) => totals));
  }

  /** A row for each opponent in each kind of game, the most played first. */
  get opponents() {
    const groups = Map.groupBy(
      this.#stretches.flatMap(({ opponents }) => opponents),
      ({ kind, key }) => `${kind} ${key}`,
    );
    const rows = [...groups.values()].map((group) => ({ ...group[0], ...addUp(group) }));
    return rows.sort((one, other) => played(other) - played(one));
  }

  /**
   * Counts afresh if the player has played since, unless the visitor has had earlier games counted. A ruling on an
   * unrated game changes nothing in the player's summary, so it also counts now and then.
   */
  async follow({ kinds, ratings, last_played: lastPlayed }) {
    const version = JSON.stringify([kinds, lastPlayed, ratings.map(({ mu }) => mu)]);
    const isFresh = version === this.#version && performance.now() - this.#countedAt < RECOUNT_AFTER_MS;
    if (isFresh || this.#stretches.length > 1) return;
    const latest = await this.#ask(null);
    if (this.#stretches.length > 1) return;
    [this.#stretches, this.#version, this.#countedAt] = [[latest], version, performance.now()];
    this.#onChange();
  }

  async countEarlier() {
    const before = this.#stretches;
    const earlier = await this.#ask(before.at(-1).more);
    if (this.#stretches.length > before.length) return; // It was asked for twice.
    this.#stretches = [...before, earlier];
    this.#onChange();
  }

  #ask(cursor) {
    return get("/api/player/results", { ...this.#who, cursor }, { signal: this.#signal });
  }

  #sum(field) {
    return this.#stretches.reduce((sum, each) => sum + each[field], 0);
  }
}

export const played = ({ won, drawn, lost }) => won + drawn + lost;

export const inWords = (row) => OUTCOMES.map((outcome) => `${count(row[outcome])} ${outcome}`).join(", ");

/** The shares of wins, draws and losses. It is decoration: give the figures beside it. */
export function resultBar(row) {
  const part = (outcome) => row[outcome] > 0 && h(`span.${outcome}`, { style: { flexGrow: row[outcome] } });
  return h("span.result-bar", { "aria-hidden": true }, OUTCOMES.map(part));
}

const addUp = (rows) =>
  Object.fromEntries(OUTCOMES.map((outcome) => [outcome, rows.reduce((sum, row) => sum + row[outcome], 0)]));
