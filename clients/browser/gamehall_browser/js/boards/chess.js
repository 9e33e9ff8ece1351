// Chess. The hall lists the legal moves, so the board needs no rules of its own.

import { stylesheet, svg } from "../dom.js";
import { castledSquares, hasJustCastled, takesOwnRook, wingOf, withCastling } from "./chess/castling.js";
import { allowDragging } from "./chess/drag.js";
import { FILES, isCapture, readFen, squaresOf, withMove } from "./chess/position.js";
import { askPromotion } from "./chess/promotion.js";
import { Grid, at, define, range } from "./shared/grid.js";
import { glide } from "./shared/motion.js";
import { drawPiece, kindOf, pieceShading, sideOf } from "./shared/pieces.js";
import { Turn } from "./shared/turn.js";

await stylesheet("/static/css/boards/chess.css");

const BLACK = 1;
const FROM_WHITES_SIDE = range(64).map((cell) => `${FILES[cell % 8]}${8 - Math.floor(cell / 8)}`);
/** Castling brings two pieces to new squares. More is a jump through a replay, which does not glide. */
const MAX_ARRIVALS = 2;

const inWords = (letter) => `${sideOf(letter)} ${kindOf(letter)}`;

/** Draw a game of chess in `container`, with the side of `nearSeat` at the bottom. */
export default function createBoard(container, { nearSeat, options, act, small }) {
  const squares = nearSeat === BLACK ? FROM_WHITES_SIDE.toReversed() : FROM_WHITES_SIDE;
  const cellOf = (square) => squares.indexOf(square);
  const centreOf = (square) => grid.centre(cellOf(square));
  let position = new Map();
  const drawn = new Map();
  let view;
  let lastMove = [];
  let isCastled = false;
  let checked = null;
  let picked = null;
  let chooser = null;
  /** The move whose pawn waits on the last rank for the chooser's answer. */
  let promoting = null;
  /** Where the picked piece is being dragged. */
  let held = null;

  const turn = new Turn(act, draw);
  const movesFrom = (square) => turn.legal.filter((move) => move.startsWith(square));
  const targets = () => new Set(picked ? movesFrom(picked).map((move) => squaresOf(move)[1]) : []);
  const grid = new Grid(container, {
    kind: "chess",
    label: "Chess board",
    size: 8,
    margin: small ? 0.16 : 0.36,
    small,
    onChoose(cell) {
      const square = squares[cell];
      if (targets().has(square)) moveTo(square);
      else pick(square !== picked && movesFrom(square).length ? square : null);
    },
    onCancel: () => pick(null),
  });
  define(pieceShading());
  grid.chequer();
  grid.coordinates({ column: (x) => squares[x][0], row: (y) => squares[8 * y][1] });
  const [lights, pieces, hints, hand] = ["lights", "pieces", "hints", "hand"].map((name) => grid.layer(name));

  allowDragging(grid, {
    lift(cell) {
      const movable = movesFrom(squares[cell]).length > 0;
      if (movable) pick(squares[cell]);
      return movable;
    },
    carry(point) {
      if (!picked) return;
      held = point;
      drawn.get(picked).element.classList.add("lifted");
      const over = targets().has(squares[point.cell]) ? [grid.square(point.cell, "over")] : [];
      hand.replaceChildren(...over, svg("g", at(point), drawPiece(position.get(picked))));
    },
    drop(cell) {
      if (targets().has(squares[cell])) moveTo(squares[cell]);
      held = null;
      hand.replaceChildren();
      pieces.querySelector(".lifted")?.classList.remove("lifted");
    },
  });

  function pick(square) {
    picked = square;
    draw();
  }

  function moveTo(square) {
    const move = picked + square;
    picked = null;
    if (turn.legal.includes(move)) return turn.send(move);
    promoting = move;
    draw();
    chooser = askPromotion(grid, cellOf(square), sideOf(position.get(squaresOf(move)[0])), (letter) => {
      closeChooser();
      grid.moveCursor(cellOf(square), true);
      if (letter) turn.send(move + letter);
      else draw();
    });
  }

  function closeChooser() {
    chooser?.remove();
    chooser = promoting = null;
  }

  /** Bring the drawing to a position. A piece glides from a square that its like has left, so castling moves both. */
  function drawPieces(next) {
    const left = [...drawn].filter(([square, { letter }]) => next.get(square) !== letter);
    const arrivals = [...next].filter(([square, letter]) => drawn.get(square)?.letter !== letter);
    for (const [square, { element }] of left) {
      element.remove();
      drawn.delete(square);
    }
    for (const [square, letter] of arrivals) {
      const element = pieces.appendChild(svg("g", at(centreOf(square)), drawPiece(letter)));
      drawn.set(square, { letter, element });
      const origin = left.find(([, piece]) => piece.letter === letter)?.[0];
      if (origin && !held && arrivals.length <= MAX_ARRIVALS) glide(element, centreOf(origin), centreOf(square));
    }
  }

  function positionAfter(move) {
    const [from, to] = squaresOf(move);
    return takesOwnRook(position, from, to) ? withCastling(position, from, to) : withMove(position, move);
  }

  function draw() {
    const ahead = turn.sent ?? promoting;
    const reachable = targets();
    drawPieces(ahead ? positionAfter(ahead) : position);
    lights.replaceChildren(
      ...(ahead ? squaresOf(ahead) : lastMove).map((square) => grid.square(cellOf(square), "board-last")),
      ...(picked ? [grid.square(cellOf(picked), "board-picked")] : []),
      ...(checked && !ahead ? [grid.circle(cellOf(checked), "check", 0.44)] : []),
    );
    hints.replaceChildren(
      ...[...reachable].map((square) =>
        isCapture(position, picked, square)
          ? grid.circle(cellOf(square), "capture", 0.45)
          : grid.circle(cellOf(square), "board-target", 0.15),
      ),
    );
    grid.describe((cell) => {
      const square = squares[cell];
      const letter = position.get(square);
      const facts = [
        square,
        letter ? inWords(letter) : "empty",
        square === checked && "in check",
        isCastled && lastMove.includes(square) && "just castled",
        !isCastled && square === lastMove[1] && `just moved from ${lastMove[0]}`,
        reachable.has(square) && "legal move",
        reachable.has(square) && takesOwnRook(position, picked, square) && `castles ${wingOf(picked, square)}`,
      ];
      const open = reachable.has(square) || movesFrom(square).length > 0;
      return { facts, open, picked: square === picked };
    });
  }

  grid.moveCursor(cellOf(nearSeat === BLACK ? "e7" : "e2"));
  return {
    show(state) {
      if (turn.update(state) || !turn.open) {
        picked = null;
        closeChooser();
      }
      const fen = readFen(state.view.board);
      position = fen.position;
      const written = state.view.last ? squaresOf(state.view.last) : [];
      if (state.view.moves !== view?.moves) isCastled = written.length > 0 && hasJustCastled(state.view, view, options);
      view = state.view;
      lastMove = isCastled ? castledSquares(...written) : written;
      checked = state.view.check ? squares.find((square) => position.get(square) === fen.king) : null;
      const moved = position.get(lastMove[1]);
      const news = isCastled
        ? `${sideOf(moved)} castles ${wingOf(...written)}`
        : state.view.last && `${inWords(moved)} from ${lastMove.join(" to ")}`;
      grid.news.textContent = checked && news ? `${news}, check` : news;
      draw();
    },
  };
}
