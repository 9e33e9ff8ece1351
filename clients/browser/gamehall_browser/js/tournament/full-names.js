/** The full names of a tournament's entrants. They are in no report, since most are only for the organiser. */
import { get } from "../api.js";
import { adminToken } from "../identity.js";

const FRESH_MS = 30000;

export class FullNames {
  #public = new Map();
  #all = null;
  #askedFor = "";
  #staleAt = 0;

  /** By name. */
  shownTo(isOrganiser) {
    return (isOrganiser && this.#all) || this.#public;
  }

  /** Asks the hall if they may have changed, and says whether it did. A page does without those that it cannot get. */
  async refresh(head, signal) {
    const occasion = `${head.entrants.length} ${adminToken()}`;
    if (occasion === this.#askedFor && performance.now() < this.#staleAt) return false;
    [this.#askedFor, this.#staleAt] = [occasion, performance.now() + FRESH_MS];
    const fetched = (route, admin) =>
      get(`/api/tournaments/${head.id}/${route}`, {}, { signal, admin }).then(
        ({ names }) => new Map(Object.entries(names)),
        () => null,
      );
    const [open, all] = await Promise.all([fetched("public-names"), adminToken() && fetched("full-names", true)]);
    this.#public = open ?? this.#public;
    this.#all = all || this.#all;
    return true;
  }
}
