/** The full names of the entrants of a tournament or an arena. No report has them, since most are private. */
import { get } from "../api.js";
import { adminToken } from "../identity.js";

const FRESH_MS = 30000;

export class FullNames {
  #public = new Map();
  #all = null;
  #askedFor = "";
  #staleAt = 0;
  #path;

  /** @param {string} path That of the tournament or the arena, in the API. */
  constructor(path) {
    this.#path = path;
  }

  /** By name. */
  shownTo(isOrganiser) {
    return (isOrganiser && this.#all) || this.#public;
  }

  /** Asks the hall if they may have changed, and says whether it did. A page does without those that it cannot get. */
  async refresh(entrants, signal) {
    const occasion = `${entrants} ${adminToken()}`;
    if (occasion === this.#askedFor && performance.now() < this.#staleAt) return false;
    [this.#askedFor, this.#staleAt] = [occasion, performance.now() + FRESH_MS];
    const fetched = (route, admin) =>
      get(`${this.#path}/${route}`, {}, { signal, admin }).then(
        ({ names }) => new Map(Object.entries(names)),
        () => null,
      );
    const [open, all] = await Promise.all([fetched("public-names"), adminToken() && fetched("full-names", true)]);
    this.#public = open ?? this.#public;
    this.#all = all || this.#all;
    return true;
  }
}
