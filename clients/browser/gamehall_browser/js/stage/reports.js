/** What the hall says of a tournament: its report, its public full names, and its standings after each round. */

import { get, poll } from "../api.js";
import { Books, isDecided } from "../tournament/books.js";

const EVERY_MS = 2000;
/** While the showing is rounds behind, or the tournament is over, only a repair could change what it shows. */
const UNHURRIED_EVERY_MS = 15000;
/** A long report costs the hall more, so it is asked for less often. */
const REST_PER_PAIRING_MS = 2;
const NAMES_EVERY_MS = 60000;
/** Standings come from the record, which has a repair a moment after the report does. */
const STORED_WITHIN_MS = 5000;

export class Reports {
  books = null;
  /** It rises with everything new. */
  revision = 0;

  #path;
  #signal;
  #names = new Map();
  #namesAsked = { entrants: -1, at: 0 };
  #reportedAt = 0;
  #asked = 0;
  #answered = 0;
  #repairStoredAt = 0;
  /** By round: its `rows`, the number of `repairs` that they follow, and when to ask again if they do not. */
  #standings = new Map();

  constructor(tournament, signal) {
    this.#path = `/api/tournaments/${tournament}`;
    this.#signal = signal;
  }

  async refresh() {
    const request = ++this.#asked;
    const books = new Books(await get(this.#path, {}, { signal: this.#signal }));
    if (!books.isMatch) await this.#refreshNames(books.entrants.length);
    // An older report would take results back.
    if (request < this.#answered) return;
    this.#answered = request;
    books.showFullNames(this.#names);
    const isRepaired = books.interventions.length > (this.books?.interventions.length ?? 0);
    if (isRepaired) this.#repairStoredAt = performance.now() + STORED_WITHIN_MS;
    this.#forgetUndecidedStandings(books);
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

  /** The rows, if they have come. After a ruling they are the old ones until the hall has new ones. */
  standingsAfter(round) {
    return this.#standings.get(round)?.rows;
  }

  /** Asks for the standings after a round, if that is decided and they are not here. Call it as often as you like. */
  async askForStandings(round) {
    const { head, layout, interventions } = this.books;
    // A cup has no table.
    if (layout === "bracket" || round < 1 || round > head.round) return;
    const repairs = interventions.length;
    const held = this.#standings.get(round) ?? { dueAt: 0 };
    if (held.repairs === repairs || performance.now() < held.dueAt) return;
    if (!hasStandings(this.books, round)) return;
    this.#standings.set(round, { ...held, dueAt: Infinity });
    const validity = performance.now() < this.#repairStoredAt ? { dueAt: this.#repairStoredAt } : { repairs, dueAt: 0 };
    try {
      const { standings } = await get(`${this.#path}/standings`, { round }, { signal: this.#signal });
      this.#standings.set(round, { rows: standings, ...validity });
      this.revision++;
    } catch {
      this.#standings.set(round, { ...held, dueAt: performance.now() + EVERY_MS });
    }
  }

  /** A game that is to be played again no longer counts. */
  #forgetUndecidedStandings(books) {
    for (const round of this.#standings.keys()) if (!hasStandings(books, round)) this.#standings.delete(round);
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

const hasStandings = ({ isOver, rounds }, round) =>
  isOver || rounds.slice(0, round).every((matches) => matches.every(isDecided));
