// The look of a Go board: its wood, lines and stones.

import { svg } from "../../dom.js";
import { define, range } from "../shared/grid.js";

const GRAIN_LINES = 70;
const SHADES = {
  B: ["#6b7077", "#26282c", "#0b0c0e"],
  W: ["#ffffff", "#f1eee6", "#c4bfb2"],
};

function starPoints(size) {
  const edge = size >= 12 ? 3 : 2;
  const [far, middle] = [size - 1 - edge, (size - 1) / 2];
  const hasMiddle = Number.isInteger(middle);
  const lines = size < 7 ? [] : [edge, far, ...(hasMiddle && size >= 15 ? [middle] : [])];
  const cells = lines.flatMap((y) => lines.map((x) => y * size + x));
  return new Set(hasMiddle && size >= 5 ? [...cells, middle * size + middle] : cells);
}

/** Nearly straight lines, spaced unevenly but alike on every board. */
function grain({ size, margin }) {
  const side = size + 2 * margin;
  return range(GRAIN_LINES).map((line) => {
    const x = (side * (line + Math.sin(line * line))) / GRAIN_LINES - margin;
    const sway = side * 0.012 * Math.sin(line / 5);
    return svg("path", {
      d: `M${x} ${-margin}c${sway} ${side / 3} ${-sway} ${(2 * side) / 3} ${sway} ${side}`,
      "stroke-width": side * (0.003 + 0.002 * Math.sin(line * 7)),
    });
  });
}

function shading([colour, shades]) {
  const stops = shades.map((shade, index) => svg("stop", { offset: [0, 0.45, 1][index], "stop-color": shade }));
  return svg("radialGradient", { id: `go-stone-${colour}`, cx: 0.36, cy: 0.3, r: 0.75 }, stops);
}

/** Draw the empty board. Its coordinates are the hall's: column and row, from 1 at the top left. */
export function drawGoban(grid) {
  const { size } = grid;
  const lines = range(size).map((line) => `M.5 ${line + 0.5}h${size - 1}M${line + 0.5} .5v${size - 1}`);
  define(Object.entries(SHADES).map(shading));
  grid.layer("grain", grain(grid));
  grid.layer(
    "lines",
    svg("path", { d: lines.join(""), "stroke-width": 0.012 + size * 0.0014 }),
    svg("rect", { x: 0.5, y: 0.5, width: size - 1, height: size - 1, "stroke-width": 0.024 + size * 0.0028 }),
    [...starPoints(size)].map((cell) => grid.circle(cell, "star", 0.06 + size * 0.003)),
  );
  grid.coordinates({ column: (x) => x + 1, row: (y) => y + 1, above: true });
}

/** A stone, `B` or `W`, around the origin. */
export function drawStone(colour) {
  return svg(
    "g",
    {},
    svg("circle", { class: "shadow", cx: 0.03, cy: 0.05, r: 0.49 }),
    svg("circle", { class: "shadow", cx: 0.015, cy: 0.03, r: 0.475 }),
    svg("circle", { r: 0.47, fill: `url(#go-stone-${colour})` }),
  );
}
