/** The kinds of game that the hall knows, for code that cannot wait for an answer, such as `title` and `emblem`. */

import { hall } from "./api.js";

const PATIENCE_MS = 2000;
let games = {};

/** Every kind in an answer of /api/hall, hosted or not. */
export const allGames = (description) => ({ ...description.games, ...description.other_games });

/**
 * Call it before a page is drawn. It never rejects, and a hall that is slow to answer holds no page up for long.
 * On a site that is only for watching, it also hides whatever has the class `not-for-watchers`.
 */
export function learnKinds() {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS);
    hall().then((description) => {
      games = allGames(description);
      document.documentElement.classList.toggle("watch-only", Boolean(description.watch_only));
      resolve();
    }, resolve);
  });
}

/** What /api/hall says of a kind, hosted or not. One that the record mentions may no longer be installed. */
export const about = (kind) => (Object.hasOwn(games, kind) ? games[kind] : undefined);
