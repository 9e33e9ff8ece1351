// Corral. A turn moves every knight, so the board gathers the jumps one by one and sends them with the last.
// Knights that have jumped turn white until then.

import { h, stylesheet, svg } from "../dom.js";
import { drawBarn, drawHerd, drawTrack } from "./corral/art.js";
import { Field } from "./corral/field.js";
import { Grid, at, define, sizedByFirstState } from "./shared/grid.js";
import { glide } from "./shared/motion.js";
import { pieceShading } from "./shared/pieces.js";
import { Turn } from "./shared/turn.js";

await stylesheet("/static/css/boards/corral.css");

/** Squares narrower than this are hard to hit, so a click beside a legal one counts. */
const SMALL_SQUARE_PX = 24;
const [WAITING, MOVED] = "nN";

const knightsInWords = (count) => `${count} ${count === 1 ? "knight" : "knights"}`;
const tally = (cells) => cells.reduce((counts, cell) => counts.set(cell, (counts.get(cell) ?? 0) + 1), new Map());

/** Draw a game of Corral in `container`. */
export default function createBoard(container, setting) {
  return sizedByFirstState((view) => createSizedBoard(container, setting, view.size));
}

function createSizedBoard(container, { seat, act, small }, size) {
  const field = new Field(size);
  /** Each knight's cell, in the hall's order. */
  let knights = [];
  /** The viewer's jumps in this turn, oldest first: from a knight's index to its new cell. */
  const plan = new Map();
  let lastJumps = [];
  /** The index of the knight that is to jump next. */
  let picked;

  const turn = new Turn(act, () => {
    if (turn.open) undo();
    else draw();
  });
  const waiting = () => [...knights.keys()].filter((knight) => !plan.has(knight));
  const targets = () => (turn.open && picked !== undefined ? field.targets(knights[picked]) : []);
  const grid = new Grid(container, {
    kind: "corral",
    label: "Corral board",
    size,
    margin: small ? size * 0.02 : 0.08 + size * 0.035,
    small,
    onChoose: choose,
    onCancel: () => pick(undefined),
  });
  define(pieceShading());
  grid.chequer();
  grid.coordinates({ column: (x) => x, row: (y) => size - 1 - y });
  grid.layer("barn", drawBarn());
  const [lights, tracks, herds, hints] = ["lights", "tracks", "herds", "hints"].map((name) => grid.layer(name));
  const undoButton = h("button.button", { type: "button", onclick: undo }, "Undo");
  const restButton = h("button.button", { type: "button", onclick: moveTheRest }, "Finish at random");
  grid.tray(seat !== null && [undoButton, restButton]);

  function choose(cell, byPointer) {
    if (!turn.open) return;
    const knight = waiting().find((index) => knights[index] === cell);
    const forgiving = byPointer && grid.cells.clientWidth / size < SMALL_SQUARE_PX;
    const near = targets().filter((target) => field.touch(cell, target));
    if (targets().includes(cell)) jump([[picked, cell]]);
    else if (knight !== undefined) pick(knight);
    else if (forgiving && near.length === 1) jump([[picked, near[0]]]);
    else pick(undefined);
  }

  /** No waiting knight can stand where the one nearest the barn may jump, so every other can still be picked. */
  function nearestWaiting() {
    return waiting().sort((a, b) => field.distance(knights[a]) - field.distance(knights[b]))[0];
  }

  function pick(knight, moving = []) {
    picked = knight;
    if (turn.open && knight !== undefined) grid.moveCursor(knights[knight]);
    draw(moving);
  }

  function jump(jumps) {
    for (const [knight, cell] of jumps) plan.set(knight, cell);
    if (plan.size === knights.length) turn.send(knights.map((_, knight) => field.squareOf(plan.get(knight))));
    pick(nearestWaiting(), jumps.map(([knight, to]) => ({ from: knights[knight], to })));
  }

  function moveTheRest() {
    const anyOf = (cells) => cells[Math.floor(Math.random() * cells.length)];
    if (turn.open) jump(waiting().map((knight) => [knight, anyOf(field.targets(knights[knight]))]));
  }

  function undo() {
    if (!turn.open || !plan.size) return;
    const knight = [...plan.keys()].at(-1);
    plan.delete(knight);
    pick(knight);
  }

  function drawHerds(standing, moved, moving) {
    const origins = new Map(moving.map(({ from, to }) => [to, from]));
    const herd = (cell, count, letter, shift) => {
      const centre = grid.centre(cell);
      const transform = field.inBarn(cell) ? "scale(0.65)" : shift;
      const element = svg("g", at(centre), svg("g", { transform }, drawHerd(count, letter)));
      if (origins.has(cell) && (letter === MOVED || !plan.size)) {
        glide(element, grid.centre(origins.get(cell)), centre);
      }
      return element;
    };
    const aside = (by) => `translate(${by} ${by}) scale(0.7)`;
    herds.replaceChildren(
      ...[...moved].map(([cell, count]) => herd(cell, count, MOVED, standing.has(cell) && aside(-0.17))),
      ...[...standing].map(([cell, count]) => herd(cell, count, WAITING, moved.has(cell) && aside(0.15))),
    );
  }

  /** @param {{from: number, to: number}[]} moving the jumps that should glide */
  function draw(moving = []) {
    const jumps = plan.size ? [...plan].map(([knight, to]) => ({ from: knights[knight], to })) : lastJumps;
    const stabled = lastJumps.map(({ to }) => to).filter((cell) => field.inBarn(cell));
    const standing = tally(waiting().map((knight) => knights[knight]));
    const moved = tally([...plan.values()]);
    const reachable = targets();
    const pickedCell = reachable.length ? knights[picked] : null;

    drawHerds(standing, plan.size ? moved : tally(stabled), moving);
    tracks.replaceChildren(...jumps.map(({ from, to }) => drawTrack(grid.centre(from), grid.centre(to))));
    lights.replaceChildren(...(pickedCell === null ? [] : [grid.square(pickedCell, "board-picked")]));
    hints.replaceChildren(
      ...(pickedCell === null ? [] : [grid.square(pickedCell, "chosen")]),
      ...reachable.map((cell) => grid.circle(cell, "landing", 0.38)),
    );
    grid.news.textContent = turn.open
      ? `${knightsInWords(knights.length - plan.size)} to move`
      : `${knightsInWords(knights.length)} outside the barn`;
    undoButton.setAttribute("aria-disabled", !turn.open || !plan.size);
    restButton.setAttribute("aria-disabled", !turn.open);
    grid.describe((cell) => {
      const facts = [
        `(${field.squareOf(cell)})`,
        field.inBarn(cell) && "barn",
        standing.has(cell) && knightsInWords(standing.get(cell)),
        moved.has(cell) && `${knightsInWords(moved.get(cell))} moved here`,
        reachable.includes(cell) && "legal move",
      ];
      const open = reachable.includes(cell) || (turn.open && standing.has(cell));
      return { facts, open, picked: cell === pickedCell };
    });
  }

  return {
    show(state) {
      const isNew = turn.update(state);
      const glides = isNew && !plan.size;
      if (isNew) {
        const before = knights;
        knights = state.view.knights.map((square) => field.cellOf(square));
        lastJumps = field.jumpsBetween(before, knights);
      }
      // A plan lasts while it is being made or is on its way to the hall.
      const isUnfinished = turn.open && plan.size < knights.length;
      if (isNew || !(isUnfinished || turn.sent)) plan.clear();
      pick(isNew ? nearestWaiting() : (picked ?? nearestWaiting()), glides ? lastJumps : []);
    },
  };
}
