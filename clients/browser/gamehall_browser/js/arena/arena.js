/** One arena as a page knows it, and the requests about it. */
import { get, HallError, poll, post } from "../api.js";
import { h, stylesheet } from "../dom.js";
import { adminToken, identity } from "../identity.js";
import { setTitle } from "../router.js";
import { FullNames } from "../tournament/full-names.js";

await Promise.all(["tournament", "arena"].map((name) => stylesheet(`/static/css/pages/${name}.css`)));

const EVERY_MS = 1500;

/** Nearly the hall's own key for a name. The hall has the last word. */
export const keyOf = (name) => name.normalize("NFKC").toUpperCase().toLowerCase();

/** Whether the visitor is signed in under this name. */
export const isOwn = (name) => Boolean(identity().token) && keyOf(identity().name) === keyOf(name);

/** Whether the visitor may see and do what this entrant may. */
export const actsFor = (name) => isOwn(name) || Boolean(adminToken());

/** The options of a request that is for an entrant and the organiser alone. */
export const asOwner = (name) => (isOwn(name) ? { token: identity().token } : { admin: true });

export class Arena {
  /** The latest `ArenaReport`. */
  report = null;
  #fullNames;
  #signal;
  #aheadMs = 0;

  constructor(id, signal) {
    this.id = id;
    this.path = `/api/arenas/${id}`;
    this.#signal = signal;
    this.#fullNames = new FullNames(this.path);
  }

  /** The time by the hall's clock. */
  get now() {
    return Date.now() + this.#aheadMs;
  }

  /** By name: those that the visitor may see. */
  get fullNames() {
    return this.#fullNames.shownTo(Boolean(adminToken()));
  }

  /** A name after its full name, for where the organiser needs both. */
  inFull(name) {
    return this.fullNames.has(name) ? `${this.fullNames.get(name)} (${name})` : name;
  }

  async refresh() {
    const report = await get(this.path, {}, { signal: this.#signal });
    this.#aheadMs = Date.parse(report.now) - Date.now();
    this.report = report;
  }

  refreshFullNames() {
    return this.#fullNames.refresh(this.report.entrants, this.#signal);
  }

  get(route, params, options) {
    return get(`${this.path}/${route}`, params, { signal: this.#signal, ...options });
  }

  post(route, body, options) {
    return post(`${this.path}/${route}`, body, options);
  }
}

/**
 * Runs `refresh` again and again, never twice at once, and returns a function that has it run as soon as it can.
 * `refresh` gets `isDue(part, everyMs)`, which spaces out its costlier parts, unless that function was called.
 * If the hall knows no such `thing`, `main` says so.
 */
export function keepFresh(main, signal, thing, refresh) {
  const absent = new AbortController();
  let last = Promise.resolve();
  const ranAt = new Map();
  function isDue(part, everyMs) {
    if (performance.now() - ranAt.get(part) < everyMs) return false;
    ranAt.set(part, performance.now());
    return true;
  }
  function run(isUrgent = false) {
    last = last
      .catch(() => {})
      .then(() => {
        if (isUrgent) ranAt.clear();
        return refresh(isDue);
      });
    return last;
  }
  poll(AbortSignal.any([signal, absent.signal]), EVERY_MS, () =>
    run().catch((error) => {
      showAbsence(main, thing, error);
      absent.abort();
    }),
  );
  return () => run(true).catch((error) => signal.aborted || error instanceof HallError || reportError(error));
}

/** A page goes on without a part that the hall cannot give just now. */
export function ifAvailable(request) {
  return request.catch((error) => {
    if (!(error instanceof HallError)) throw error;
  });
}

/** Says that the hall knows no such `thing`, if that is what `error` means. Throws any other. */
export function showAbsence(main, thing, error) {
  if (!["not_found", "bad_request"].includes(error.code)) throw error;
  setTitle(`No such ${thing}`);
  const way = h("p", h("a", { href: "/arenas" }, "See all arenas"));
  main.replaceChildren(h("div.empty", h("h1", `No such ${thing}`), h("p", `The hall says: ${error.message}.`), way));
}
