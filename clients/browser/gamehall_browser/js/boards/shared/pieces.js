// The chess set, whose knight also plays Corral. Each piece is drawn on a square of 100, as solid parts from back to
// front, then engraved lines and dots.

import { svg } from "../../dom.js";

const ball = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const ring = (y, half, height) => {
  const r = height / 2;
  const end = (rise) => `a${r} ${r} 0 0 1 0 ${rise}`;
  return `M${50 - half + r} ${y}H${50 + half - r}${end(height)}H${50 - half + r}${end(-height)}z`;
};
const foot = (half) => `M${50 - half} 89v-4c0-4 3-7 8-7H${42 + half}c5 0 8 3 8 7v4z`;

const SET = {
  p: {
    name: "pawn",
    parts: ["M43 48c0 13-3 22-11 30h36c-8-8-11-17-11-30z", ball(50, 32, 12), ring(42, 15, 7), foot(24)],
  },
  r: {
    name: "rook",
    parts: [
      "M36 40c0 12-1 22-4 32h36c-3-10-4-20-4-32z",
      "M27 16h11v8h7v-8h10v8h7v-8h11v17l-8 8H35l-8-8z",
      ring(71, 22, 7),
      foot(28),
    ],
    lines: "M33 33h34",
  },
  n: {
    name: "knight",
    parts: [
      "M46 21l5-11 6 12z",
      "M31 78c-1-13 14-17 17-31-4 4-9 5-13 7-3 2-4 7-9 7-5 0-11-4-11-9 0-4 8-12 11-20 2-5 6-8 10-10l1-11 10 8" +
        "c23 1 33 26 26 59z",
      foot(28),
    ],
    lines: "M54 27c12 6 16 24 12 44M47.5 47.5c2-3 3-6 3-9M23 58l3-3",
    dots: `M32 36c0-4 3-6 7-5 0 4-3 6-7 5z${ball(21.5, 50.5, 1.6)}`,
  },
  b: {
    name: "bishop",
    parts: [
      "M42 62c0 7-3 12-9 16h34c-6-4-9-9-9-16z",
      "M50 18c-10 7-18 17-18 27 0 6 3 10 7 13h22c4-3 7-7 7-13 0-10-8-20-18-27z",
      ball(50, 14, 4.5),
      ring(57, 17, 7),
      foot(27),
    ],
    lines: "M57 32l-9 12",
  },
  q: {
    name: "queen",
    parts: [
      "M30 70L15 30l18 19-2-29 13 26 6-31 6 31 13-26-2 29 18-19-15 40z",
      ball(14, 28, 4.5) + ball(30.5, 18, 4.5) + ball(50, 13, 4.5) + ball(69.5, 18, 4.5) + ball(86, 28, 4.5),
      ring(70, 24, 8),
      foot(29),
    ],
    lines: "M33 63c10-4 24-4 34 0",
  },
  k: {
    name: "king",
    parts: [
      "M46.5 7h7v6.5h7v7h-7V32h-7V20.5h-7v-7h7z",
      "M50 28c-6 0-9 4-9 9l9 20 9-20c0-5-3-9-9-9z",
      "M30 70c-2-9-14-13-14-24 0-7 6-12 14-12 10 0 17 8 20 17 3-9 10-17 20-17 8 0 14 5 14 12 0 11-12 15-14 24z",
      ring(70, 24, 8),
      foot(29),
    ],
    lines: "M33 63c10-4 24-4 34 0M43 52c-3-8-8-12-13-12-5 0-8 3-8 7M57 52c3-8 8-12 13-12 5 0 8 3 8 7",
  },
};

const SHADES = { white: ["#fffdf6", "#faf3e1", "#d9c9a5"], black: ["#66605c", "#3a3634", "#242120"] };

/** The light that falls on the pieces. A drawing with pieces must `define` it. */
export function pieceShading() {
  const gradient = ([side, shades]) =>
    svg(
      "linearGradient",
      { id: `piece-${side}` },
      shades.map((shade, index) => svg("stop", { offset: index / 2, "stop-color": shade })),
    );
  return Object.entries(SHADES).map(gradient);
}

/** A piece's side, from its letter in FEN. */
export const sideOf = (letter) => (letter in SET ? "black" : "white");

/** A piece's kind in words, from its letter in FEN. */
export const kindOf = (letter) => SET[letter.toLowerCase()].name;

/** A piece, by its letter in FEN, drawn in a square of 1 around the origin. */
export function drawPiece(letter) {
  const { parts, lines, dots } = SET[letter.toLowerCase()];
  return svg(
    "g",
    { class: `piece ${sideOf(letter)}`, transform: "translate(-0.5 -0.5) scale(0.01)" },
    svg("path", { class: "piece-outline", d: parts.join("") }),
    parts.map((d) => svg("path", { class: "piece-part", d, fill: `url(#piece-${sideOf(letter)})` })),
    lines && svg("path", { class: "piece-lines", d: lines }),
    dots && svg("path", { class: "piece-dots", d: dots }),
  );
}
