/** The kinds of game that the hall hosts, for code that cannot wait for an answer, such as `title` and `emblem`. */

import { hall } from "./api.js";

const PATIENCE_MS = 2000;
let games = {};

/** Call it before a page is drawn. It never rejects, and a hall that is slow to answer holds no page up for long. */
export function learnKinds() {
  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE_MS);
    hall().then((description) => {
      games = description.games;
      resolve();
    }, resolve);
  });
}

/** A kind's entry in /api/hall's `games`. One that the record mentions may have none, as it is no longer hosted. */
export const about = (kind) => (Object.hasOwn(games, kind) ? games[kind] : undefined);
