// A game's moves as numbered rows, from the live list or from a replay's steps. Both give the same rows.

import { spell } from "./words.js";

/** With more seats there is no room for a column each. */
export const MAX_COLUMNS = 3;
/** By the reason for which a step put its seat out, or else by its type. */
const DEEDS = {
  extend: "is given more time",
  draw: "offers a draw",
  timeout: "runs out of time",
  leave: "leaves",
  resigned: "resigns",
};

/**
 * @typedef {object} Move
 * @property {number} seat
 * @property {number} step The step of the replay that shows it.
 * @property {string} [notation] As everybody could read it at the time. A secret move has none.
 * @property {number} [number] The game's own.
 * @property {boolean} [book]
 * @property {string} [action] What a replay discloses of a secret move.
 * @property {boolean} [isStandIn]
 * @property {string} [note] What its player thought.
 * @property {string} [deed] What the seat did, if it was no move.
 */

/** From the watcher's list. @returns {Move[]} */
export const liveMoves = (moves) => moves.map((move) => moveAt(move.position - 1, move));

function moveAt(step, { seat, notation, number, book, action }) {
  const disclosed = notation === undefined && action !== undefined ? spell(action) : undefined;
  return { seat, step, notation, number, book, action: disclosed };
}

/**
 * From a replay's steps. How the game ended is left to the verdict.
 * @param noteOf Gives the note of a step that is a move.
 * @returns {Move[]}
 */
export function replayedMoves(steps, length, noteOf) {
  return steps.flatMap((each) => {
    const { step, type, seat, reason, book = [], stand_in_moves: standIns = [] } = each;
    const deed = DEEDS[reason] ?? DEEDS[type];
    return [
      ...book.map((move) => moveAt(step, move)),
      ...(deed && (step < length || standIns.length) ? [{ seat, step, deed }] : []),
      ...(type === "move" && !deed ? [{ ...moveAt(step, each), note: noteOf?.(each) }] : []),
      ...standIns.map((standIn) => ({ ...moveAt(step, standIn), isStandIn: true })),
    ];
  });
}

/**
 * Rows, each as its `number`, its `moves` and the `deeds` that came meanwhile. They read in the order of play.
 * @param {Move[]} moves
 * @param isSimultaneous Whether seats are known to move at once. Their moves then share a row, in any order.
 */
export function rowsOf(moves, seats, isSimultaneous) {
  const rows = [];
  // Some games number each move, and others each round.
  const isByRound = moves.some(({ number }, index) => number !== undefined && number === moves[index + 1]?.number);
  function fits(row, { seat, number }) {
    if (isByRound && row.moves.length && row.number !== number) return false;
    if (seats > MAX_COLUMNS) return isByRound || row.moves.every((other) => other.seat !== seat);
    return row.moves.every((other) => (isSimultaneous ? other.seat !== seat : other.seat < seat));
  }
  for (const move of moves) {
    if (!rows.length || !(move.deed || fits(rows.at(-1), move))) rows.push({ moves: [], deeds: [] });
    const row = rows.at(-1);
    if (!move.deed) row.number ??= move.number ?? rows.length;
    row[move.deed ? "deeds" : "moves"].push(move);
  }
  return rows;
}
