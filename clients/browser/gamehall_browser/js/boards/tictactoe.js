// Misère tic-tac-toe: three in a row loses, so that line is marked in red.

import { stylesheet, svg } from "../dom.js";
import { Grid, at, range } from "./shared/grid.js";
import { settle } from "./shared/motion.js";
import { Turn } from "./shared/turn.js";

await stylesheet("/static/css/boards/tictactoe.css");

const MARKS = "XO";
const EMPTY = ".";
const LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const TILE = { x: -0.465, y: -0.465, width: 0.93, height: 0.93, rx: 0.07 };
const CELLS = ["top", "middle", "bottom"].flatMap((row) => ["left", "centre", "right"].map((side) => `${row} ${side}`));

const drawMark = (mark) =>
  mark === "X"
    ? svg("path", { class: "mark x", d: "M-.23-.23l.46.46m0-.46l-.46.46" })
    : svg("circle", { class: "mark o", r: 0.26 });

/** Draw a game of tic-tac-toe in `container`. */
export default function createBoard(container, { seat, act, small }) {
  let board = EMPTY.repeat(9);
  let last = null;
  let pointed = null;
  const turn = new Turn(act, draw);
  const isOpen = (cell) => turn.legal.includes(cell + 1);
  const grid = new Grid(container, {
    kind: "tictactoe",
    label: "Tic-tac-toe board",
    size: 3,
    margin: 0.14,
    small,
    onChoose: (cell) => isOpen(cell) && turn.send(cell + 1),
    onPoint(cell) {
      pointed = cell;
      drawHints();
    },
  });
  const [tiles, strikes, hints, marks] = ["tiles", "strikes", "hints", "marks"].map((name) => grid.layer(name));
  const placed = (cell, mark) => svg("g", at(grid.centre(cell)), drawMark(mark));
  const losingLines = () => LINES.filter((line) => /XXX|OOO/.test(line.map((cell) => board[cell]).join("")));

  function drawHints() {
    const hint = (cell) => {
      if (turn.sent === cell + 1 || (isOpen(cell) && cell === pointed)) return placed(cell, MARKS[seat]);
      return isOpen(cell) ? grid.circle(cell, "board-target", 0.05) : [];
    };
    hints.replaceChildren(...range(9).flatMap(hint));
  }

  function draw() {
    const losing = losingLines().flat();
    const tint = (cell) => (losing.includes(cell) ? "losing" : cell === last && "last");
    const tile = (cell) => svg("rect", { class: tint(cell), ...TILE, ...at(grid.centre(cell)) });
    tiles.replaceChildren(...range(9).map(tile));
    drawHints();
    grid.describe((cell) => ({
      facts: [CELLS[cell], board[cell] === EMPTY ? "empty" : board[cell], losing.includes(cell) && "losing line"],
      open: isOpen(cell),
    }));
  }

  function drawPosition() {
    const taken = range(9).filter((cell) => board[cell] !== EMPTY);
    marks.replaceChildren(...taken.map((cell) => placed(cell, board[cell])));
    for (const cell of losingLines().flat()) marks.children[taken.indexOf(cell)].classList.add("losing");
    if (last !== null) settle(marks.children[taken.indexOf(last)].firstChild);
    const strike = (line) => {
      const [from, to] = [grid.centre(line[0]), grid.centre(line[2])];
      return svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
    };
    strikes.replaceChildren(...losingLines().map(strike));
  }

  return {
    show(state) {
      if (turn.update(state)) {
        const changed = range(9).filter((cell) => board[cell] !== state.view.board[cell]);
        board = state.view.board;
        last = changed.length === 1 && board[changed[0]] !== EMPTY ? changed[0] : null;
        grid.news.textContent = last === null ? "" : `${board[last]} took ${CELLS[last]}`;
        drawPosition();
      }
      draw();
    },
  };
}
