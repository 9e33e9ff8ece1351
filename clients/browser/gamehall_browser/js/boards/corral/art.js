// The barn and the knights of Corral.

import { svg } from "../../dom.js";
import { lettering } from "../shared/grid.js";
import { drawPiece } from "../shared/pieces.js";

const BARN = {
  yard: "M0 0h200v200H0z",
  ground: "M0 176q100-12 200 0v24H0z",
  wall: "M28 182V92l22-46 50-26 50 26 22 46v90z",
  planks: "M46 58v124M64 42v140M82 32v78M100 22v88M118 32v78M136 42v140M154 58v124",
  opening: "M88 58h24v28H88z",
  doors: "M62 110h76v72H62z",
  trim: "M62 110h76v72H62zM100 110v72M62 110l38 72 38-72M62 182l38-72 38 72M88 58h24v28H88z",
  eaves: "M22 102l28-54 50-26 50 26 28 54",
  roof: "M17 100l29-57 54-28 54 28 29 57",
};

/** The barn, on the four cells at the top left. */
export function drawBarn() {
  const parts = Object.entries(BARN).map(([name, d]) => svg("path", { class: name, d }));
  return svg("g", { transform: "scale(0.01)" }, parts);
}

/** The knights on one square, around the origin: one horse, or a pair of them with the count. */
export function drawHerd(count, letter) {
  if (count === 1) return drawPiece(letter);
  const digits = String(count).length;
  return [
    svg("g", { transform: "translate(0.09 -0.05) scale(0.84)" }, drawPiece(letter)),
    svg("g", { transform: "translate(-0.07 0.04) scale(0.88)" }, drawPiece(letter)),
    svg(
      "g",
      { class: "count" },
      svg("rect", { x: 0.2 - 0.16 * digits, y: 0.04, width: 0.28 + 0.16 * digits, height: 0.44, rx: 0.22 }),
      lettering(count, { x: 0.34 - 0.08 * digits, y: 0.26 }, 0.31),
    ),
  ];
}

/** The track of a jump between two points. */
export function drawTrack(from, to) {
  return svg(
    "g",
    {},
    svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y }),
    svg("circle", { cx: from.x, cy: from.y, r: 0.11 }),
  );
}
