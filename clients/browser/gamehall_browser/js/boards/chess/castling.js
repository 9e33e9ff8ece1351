/** Castling in Chess960, which is written as the king taking its own rook. Neither need end on those two squares. */
import { readFen, squaresOf } from "./position.js";

const KING_AND_ROOK = ["KR", "kr"];

/** Whether a legal move in this position is one. */
export const takesOwnRook = (position, from, to) => KING_AND_ROOK.includes(`${position.get(from)}${position.get(to)}`);

/** "kingside" or "queenside". */
export const wingOf = (from, to) => (to > from ? "kingside" : "queenside");

/** Where the king and the rook end. */
export const castledSquares = (from, to) => [...(to > from ? "gf" : "cd")].map((file) => file + from[1]);

/** The position after it. */
export function withCastling(position, from, to) {
  const next = new Map(position);
  const [king, rook] = castledSquares(from, to);
  next.delete(from);
  next.delete(to);
  return next.set(king, position.get(from)).set(rook, position.get(to));
}

/**
 * Whether a view's last move was one. The position after it need not tell: e1f1 may have been a rook's move.
 * @param {object} [before] The view that was shown before. A spectator has that, but not the game's options.
 */
export function hasJustCastled(view, before, options) {
  const [from, to] = squaresOf(view.last);
  const earlier = view.moves.split(" ").slice(0, -1);
  if (before?.moves === earlier.join(" ")) return takesOwnRook(readFen(before.board).position, from, to);
  if (options?.chess960) {
    const touched = earlier.flatMap(squaresOf);
    return takesOwnRook(readFen(options.fen).position, from, to) && !touched.includes(from) && !touched.includes(to);
  }
  const { position } = readFen(view.board);
  return position.has(from) || !position.has(to);
}
