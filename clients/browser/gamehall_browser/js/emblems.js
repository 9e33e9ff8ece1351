/** A small drawing for each kind of game, on a square of 48. An outside game gets a die. */

import { svg } from "./dom.js";

const LIGHT = "#f8f3e6";
const DARK = "#24211c";
const SLATE = "#2c3a46";
const BRASS = "#e2bd6b";

const ground = (fill) => svg("rect", { width: 48, height: 48, fill });
const shape = (d, fill, stroke) => svg("path", { d, fill, stroke, "stroke-width": 1 });
const line = (d, stroke, width) => svg("path", { d, fill: "none", stroke, "stroke-width": width });
const disc = (cx, cy, r, fill) => svg("circle", { cx, cy, r, fill });
const hexagon = (x, y, fill) => shape(`M${x - 12} ${y}l6-10.4h12l6 10.4-6 10.4h-12z`, fill, SLATE);

const DRAWINGS = new Map(Object.entries({
  tictactoe: () => [
    ground(SLATE),
    line("M18 6v36M30 6v36M6 18h36M6 30h36", "#71828f", 1.2),
    line("M8.5 8.5l6 6m0-6l-6 6M21 21l6 6m0-6l-6 6", LIGHT, 2),
    line("M33 11.5a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0M33 36.5a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0", BRASS, 2),
  ],
  chess: () => [
    ground("var(--board-light)"),
    shape("M24 0h24v24H0v24h24z", "var(--board-dark)"),
    shape("M14 40v-3l3-3 2-14-3-3V9h4v3h2V9h4v3h2V9h4v8l-3 3 2 14 3 3v3z", DARK, LIGHT),
  ],
  go: () => [
    ground("var(--wood)"),
    line("M12 0v48M24 0v48M36 0v48M0 12h48M0 24h48M0 36h48", "#5d4520", 0.7),
    [[24, 12], [12, 24], [24, 36]].map(([x, y]) => disc(x, y, 5.6, DARK)),
    [[24, 24], [36, 12], [36, 36]].map(([x, y]) => disc(x, y, 5.6, LIGHT)),
  ],
  corral: () => [
    ground("var(--board-dark)"),
    shape("M5 24V13l3-5 6-3 6 3 3 5v11z", "#b5432e", LIGHT),
    line("M10 24v-9h8v9l-8-9m8 0l-8 9", LIGHT, 1),
    shape("M25 43c0-5 4-7 6-11l-6 2-3-3 7-9 1-4 3 3c8 2 10 11 9 22z", LIGHT, DARK),
    disc(30, 26, 0.9, DARK),
  ],
  battle: () => [
    ground("var(--board-dark)"),
    [[6, 13.6], [24, 24], [42, 34.4], [42, 13.6]].map(([x, y]) => hexagon(x, y, "var(--board-light)")),
    [[24, 3.2], [6, 34.4], [24, 44.8]].map(([x, y]) => hexagon(x, y, "var(--board-dark)")),
    line("M8 14.7L24 24l9 5.2", DARK, 1.4),
    disc(8, 14.7, 5, "#c2452f"),
    disc(24, 24, 6.5, "#c2452f"),
    disc(41, 34, 5, "#2866ad"),
  ],
}));

const die = () => [
  ground(SLATE),
  svg("rect", { x: 11, y: 11, width: 26, height: 26, rx: 5, fill: LIGHT }),
  [17.5, 24, 30.5].map((at) => disc(at, at, 2.4, DARK)),
];

/** The emblem of a kind of game. It is decoration: name the game beside it. */
export function emblem(kind) {
  return svg("svg.emblem", { viewBox: "0 0 48 48", "aria-hidden": true }, (DRAWINGS.get(kind) ?? die)());
}
