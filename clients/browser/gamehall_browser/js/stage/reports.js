/** What the hall says of a tournament: its report, its public full names, and its standings after each round. */

import { get, poll } from "../api.js";
import { Books, isDecided } from "../tournament/books.js";

const EVERY_MS = 2000;
/** While the showing is rounds behind, or the tournament is over, only a repair could change what it shows. */
const UNHURRIED_EVERY_MS = 15000;
/** A long report costs the hall more, so it is asked for less often. */
const REST_PER_PAIRING_MS = 2;
const NAMES_EVERY_MS = 60000;

export class Reports {
  books = null;
  /** It rises with everything new. */
  revision = 0;

  #path;
  #signal;
  #names = new Map();
  #namesAsked = { entrants: -1, at: 0 };
  #reportedAt = 0;
  /** By round: its `rows`, the number of `repairs` that they follow, and when to ask again if they do not. */
  #standings = new Map();

  constructor(tournament, signal) {
    this.#path = `/api/tournaments/${tournament}`;
    this.#signal = signal;
  }

  async refresh() {
    const books = new Books(await get(this.#path, {}, { signal: this.#signal }));
    if (!books.isMatch) await this.#refreshNames(books.entrants.length);
    books.showFullNames(this.#names);
    this.books = books;
    this.#reportedAt = performance.now();
    this.revision++;
  }

  /** Keeps the report fresh. `roundShown()` says where the showing is. */
  follow(roundShown) {
    poll(this.#signal, EVERY_MS, async () => {
      const { isOver, currentRound, matches } = this.books;
      const leastMs = isOver || roundShown() < currentRound - 1 ? UNHURRIED_EVERY_MS : EVERY_MS / 2;
      if (performance.now() - this.#reportedAt >= leastMs + matches.length * REST_PER_PAIRING_MS) await this.refresh();
    });
  }

  /** The rows, if they have come. After a repair they are the old ones until the hall has new ones. */
  standingsAfter(round) {
    return this.#standings.get(round)?.rows;
  }

  /** Asks for the standings after a round, if that is decided and they are not here. Call it as often as you like. */
  async askForStandings(round) {
    const { head, rounds, isOver, interventions } = this.books;
    const repairs = interventions.length;
    const held = this.#standings.get(round) ?? { dueAt: 0 };
    if (round < 1 || round > head.round || held.repairs === repairs || performance.now() < held.dueAt) return;
    if (!isOver && !rounds.slice(0, round).every((matches) => matches.every(isDecided))) return;
    this.#standings.set(round, { ...held, dueAt: Infinity });
    try {
      const { standings } = await get(`${this.#path}/standings`, { round }, { signal: this.#signal });
      this.#standings.set(round, { rows: standings, repairs, dueAt: 0 });
      this.revision++;
    } catch {
      this.#standings.set(round, { ...held, dueAt: performance.now() + EVERY_MS });
    }
  }

  /** Only the public ones, whoever is looking: the screen is the audience's. The stage does without if it must. */
  async #refreshNames(entrants) {
    const asked = this.#namesAsked;
    if (asked.entrants === entrants && performance.now() - asked.at < NAMES_EVERY_MS) return;
    const answer = await get(`${this.#path}/public-names`, {}, { signal: this.#signal }).catch(() => null);
    if (!answer) return;
    this.#names = new Map(Object.entries(answer.names));
    this.#namesAsked = { entrants, at: performance.now() };
  }
}
