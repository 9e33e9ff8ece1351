/** A cup for two as a tree of ties, as far as it is known, and the lines that draw one. */

import { svg } from "../dom.js";
import { isDecided } from "../tournament/books.js";

/**
 * The tie on a board, from 0, in a round that may not be paired yet. Its two `sides` are in the order of the ties that
 * feed it. Each is a slot, null for nobody, or undefined while that is open. The same goes for its `winner`.
 */
export function tieAt(known, round, board) {
  const match = known.rounds[round - 1]?.[board];
  const winner = winnerAt(known, round, board);
  const comers = [0, 1].map((half) => winnerAt(known, round - 1, 2 * board + half));
  if (!match) return { sides: comers, winner };
  const isCrossed = comers.some((slot, half) => Number.isInteger(slot) && slot === match.slots[1 - half]);
  return { match, sides: isCrossed ? match.slots.toReversed() : match.slots, winner };
}

export function winnerAt(known, round, board) {
  const match = known.rounds[round - 1]?.[board];
  return match && isDecided(match) ? known.winnerOf(match) : undefined;
}

/** Who has a slot in a tie. */
export function entrantIn(known, match, slot) {
  const seated = match ? known.sidesOf(match) : [];
  return seated.find((entrant) => known.entrants[entrant].slot === slot) ?? known.holders.get(slot);
}

/** The lines behind a bracket. Each has a `path`, and `isTaken` once somebody has gone along it. */
export function lines(all, width, height) {
  const joined = (isTaken) => all.flatMap((line) => (line.isTaken === isTaken ? [line.path] : [])).join("");
  return svg(
    "svg.lines",
    { width, height, "aria-hidden": true },
    svg("path", { d: joined(false) }),
    svg("path.taken", { d: joined(true) }),
  );
}

/** The style of something at a place in a bracket. */
export const placed = (left, top, width, height) =>
  Object.fromEntries(Object.entries({ left, top, width, height }).map(([key, px]) => [key, `${px.toFixed(1)}px`]));
