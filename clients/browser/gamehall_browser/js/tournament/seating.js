/** How each entrant has done at one table of three or more. */
import { bySide, pointsOf } from "./books.js";

/**
 * @typedef {object} Showing How an entrant did in one game that is decided.
 * @property {number} place As the standings count it: whoever scores nothing is last.
 * @property {number} points
 * @property {number|null} score
 * @property {boolean} isMissing It did not show up, or was withdrawn.
 * @property {string} [forfeit] The code of the ending with which it gave the game up.
 */

/**
 * A table's entrants, with the most points first. `games` has null for each game that is not decided.
 * @returns {{entrant: number, goesOn: boolean, points: number, games: (Showing|null)[]}[]}
 */
export function seatingOf(books, match) {
  const through = books.goingOnFrom(match);
  const totals = pointsOf(match);
  const games = match.bouts.map((bout, leg) => (bout.points ? bySide(showings(bout), leg) : null));
  const rows = books.sidesOf(match).map((entrant, side) => ({
    entrant,
    goesOn: through.includes(match.slots[side]),
    points: totals[side],
    games: games.map((game) => game?.[side] ?? null),
  }));
  const tie = books.tieAt(match);
  if (tie) return tie.order.map((slot) => rows[match.slots.indexOf(slot)]);
  return rows.sort((one, other) => other.points - one.points || other.goesOn - one.goesOn);
}

/** Where so many points stand among all those of a game or a table. */
export const placeAmong = (points, all) => (points ? 1 + all.filter((other) => other > points).length : all.length);

/** The class that colours a place. */
export const toneOf = (place, seats) => (place === 1 ? "won" : place === seats ? "lost" : "placed");

function showings({ entrants, points, scores = [], missing = [], forfeits = {} }) {
  return entrants.map((entrant, seat) => ({
    place: placeAmong(points[seat], points),
    points: points[seat],
    score: scores[seat] ?? null,
    isMissing: missing.includes(entrant),
    forfeit: forfeits[entrant],
  }));
}
