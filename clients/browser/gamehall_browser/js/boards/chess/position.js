// A position is a Map from a square's name to the letter of its piece, as in FEN.

export const FILES = "abcdefgh";

/** The position that a FEN describes, and the letter of the king whose side is to move. */
export function readFen(fen) {
  const [placement, side] = fen.split(" ");
  const position = new Map();
  placement.split("/").forEach((row, index) => {
    [...row.replace(/\d/g, (gap) => " ".repeat(gap))].forEach((letter, file) => {
      if (letter !== " ") position.set(`${FILES[file]}${8 - index}`, letter);
    });
  });
  return { position, king: side === "w" ? "K" : "k" };
}

/** The two squares of a move in UCI. */
export const squaresOf = (move) => [move.slice(0, 2), move.slice(2, 4)];

/** Whether a legal move takes a piece. A pawn that changes file always does, if only en passant. */
export const isCapture = (position, from, to) =>
  position.has(to) || (position.get(from).toLowerCase() === "p" && from[0] !== to[0]);

/** The position with one piece moved. The rest of a castling, a promotion or an en passant is the hall's to report. */
export function withMove(position, move) {
  const [from, to] = squaresOf(move);
  const next = new Map(position).set(to, position.get(from));
  next.delete(from);
  return next;
}
