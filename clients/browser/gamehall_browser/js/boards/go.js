// Go. Legal points carry a faint dot, and empty points that ko or suicide rules out a cross.

import { h, stylesheet, svg } from "../dom.js";
import { drawGoban, drawStone } from "./go/goban.js";
import { EMPTY, territory } from "./go/territory.js";
import { Grid, at, range, sizedByFirstState } from "./shared/grid.js";
import { fade, settle } from "./shared/motion.js";
import { Turn } from "./shared/turn.js";

await stylesheet("/static/css/boards/go.css");

const PASS = "pass";
const STONES = "BW";
const CROSS = "M-.15-.15l.3.3m0-.3l-.3.3";
const SIDES = { B: "black", W: "white" };

function newsOf({ score, last, moves }, komi) {
  if (score) return `Black ${score.B}, White ${score.W}${komi ? ` with ${komi} komi` : ""}`;
  if (!last) return "";
  const mover = moves.split(" ").length % 2 ? "Black" : "White";
  return last === PASS ? `${mover} passed` : `${mover} played ${last}`;
}

/** Draw a game of Go in `container`. */
export default function createBoard(container, setting) {
  return sizedByFirstState((view) => createSizedBoard(container, setting, view.board.split("/").length));
}

function createSizedBoard(container, { seat, options, act, small }, size) {
  const cells = range(size * size);
  const names = cells.map((cell) => `${(cell % size) + 1}-${Math.floor(cell / size) + 1}`);
  let points = EMPTY.repeat(cells.length);
  /** Each cell's stone. */
  const drawn = [];
  let owners = new Map();
  let last = -1;
  let pointed = null;

  const turn = new Turn(act, draw);
  const isOpen = (cell) => turn.legal.includes(names[cell]);
  const grid = new Grid(container, {
    kind: "go",
    label: "Go board",
    size,
    margin: small ? size * 0.015 : 0.1 + size * 0.04,
    small,
    onChoose: (cell) => isOpen(cell) && turn.send(names[cell]),
    onPoint(cell) {
      pointed = cell;
      drawGhost();
    },
  });
  drawGoban(grid);
  const [hints, captives, stones, ghost, marks] = ["hints", "captives", "stones", "ghost", "marks"].map((name) =>
    grid.layer(name),
  );
  const pass = h("button.button", { type: "button", onclick: () => turn.open && turn.send(PASS) }, "Pass");
  grid.tray(seat !== null && pass);
  const placed = (cell, colour) => svg("g", at(grid.centre(cell)), drawStone(colour));

  function drawGhost() {
    const cell = isOpen(pointed) ? pointed : names.indexOf(turn.sent);
    ghost.replaceChildren(...(cell < 0 ? [] : [placed(cell, STONES[seat])]));
  }

  function drawPosition(before) {
    const captured = cells.filter((cell) => points[cell] === EMPTY && before[cell] !== EMPTY);
    for (const cell of cells.filter((each) => points[each] !== before[each])) {
      drawn[cell]?.remove();
      drawn[cell] = points[cell] === EMPTY ? null : stones.appendChild(placed(cell, points[cell]));
    }
    captives.replaceChildren(...captured.map((cell) => placed(cell, before[cell])));
    if (captured.length) fade(captives);
    marks.replaceChildren(
      ...[...owners].map(([cell, colour]) =>
        svg("rect", { class: SIDES[colour], x: -0.16, y: -0.16, width: 0.32, height: 0.32, ...at(grid.centre(cell)) }),
      ),
    );
    if (last < 0) return;
    marks.append(grid.circle(last, `last on-${SIDES[points[last]]}`, 0.22));
    if (before[last] === EMPTY) settle(drawn[last].firstChild);
  }

  function draw() {
    const legal = new Set(turn.legal);
    const isBarred = (cell) => turn.open && points[cell] === EMPTY && !legal.has(names[cell]);
    const hint = (cell) => {
      if (isBarred(cell)) return svg("path", { class: "barred", d: CROSS, ...at(grid.centre(cell)) });
      return legal.has(names[cell]) ? grid.circle(cell, "board-target", 0.15) : [];
    };
    hints.replaceChildren(...cells.flatMap(hint));
    drawGhost();
    // Not `disabled`, which would drop the keyboard's focus after each pass.
    pass.setAttribute("aria-disabled", !turn.open);
    grid.describe((cell) => {
      const facts = [
        names[cell],
        points[cell] === EMPTY ? "empty" : `${SIDES[points[cell]]} stone`,
        cell === last && "last move",
        owners.has(cell) && `${SIDES[owners.get(cell)]} territory`,
        isBarred(cell) && "not allowed",
      ];
      return { facts, open: legal.has(names[cell]) };
    });
  }

  grid.moveCursor(Math.floor(size / 2) * (size + 1));
  return {
    show(state) {
      if (turn.update(state)) {
        const { view } = state;
        const before = points;
        points = view.board.replaceAll("/", "");
        owners = view.score ? territory(points, size) : new Map();
        last = names.indexOf(view.last);
        grid.news.textContent = newsOf(view, options?.komi);
        grid.news.classList.toggle("loud", Boolean(view.score) || view.last === PASS);
        pass.hidden = Boolean(view.score);
        drawPosition(before);
      }
      draw();
    },
  };
}
