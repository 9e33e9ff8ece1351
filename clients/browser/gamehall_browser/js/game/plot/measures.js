/** What is plotted of each move, and on what scale. A few extreme values must not flatten all the others. */
import { roundUp } from "../../charts.js";
import { count } from "../../format.js";
import { scoreText, timeText } from "../notes.js";

/** With this curve, a fifth of the greatest score is drawn half as high. */
const BEND = 2 * Math.acosh(2.5);
/** A mate is drawn beyond the greatest score, by this much of its height. */
const MATE_HEIGHT = 1.2;
const signed = new Intl.NumberFormat("en", { notation: "compact", signDisplay: "exceptZero" });

/**
 * @typedef {object} Scale
 * @property {string[]} labels At equal distances, from the top.
 * @property {(value: number) => number} height From 0 to 1. A value beyond the scale is at its edge.
 */

/** `key` is that of a Thought, `text(thought)` gives its figure, and `scale(values)` a {@link Scale}. */
export const MEASURES = [
  { key: "score", heading: "Score", text: scoreText, scale: scoreScale },
  { key: "depth", heading: "Depth", text: ({ depth }) => count(depth), scale: (all) => evenScale(all, 3, count) },
  { key: "ms", heading: "Time", text: ({ ms }) => timeText(ms), scale: (all) => evenScale(all, 10, timeText) },
];

function scoreScale(scores) {
  const sizes = scores.filter(Number.isFinite).map(Math.abs);
  const reach = Math.max(1, reachOf(sizes, 10, 10));
  const power = 10 ** Math.floor(Math.log10(reach));
  const top = power * [1, 2, 5, 10].find((step) => step * power >= reach);
  const bent = (score) => Math.asinh((Math.sinh(BEND) * score) / top) / BEND;
  const within = (score) =>
    Number.isFinite(score) ? Math.max(-1, Math.min(1, bent(score))) : Math.sign(score) * MATE_HEIGHT;
  return {
    labels: [top, top / 5, 0, -top / 5, -top].map((score) => signed.format(score)),
    height: (score) => (1 + within(score)) / 2,
  };
}

function evenScale(values, medians, text) {
  const top = roundUp(reachOf(values, medians, 20));
  return { labels: [text(top), text(top / 2), "0"], height: (value) => Math.min(1, value / top) };
}

/** The greatest of some sizes, leaving out those that are above both so many times their median and `alwaysShown`. */
function reachOf(sizes, medians, alwaysShown) {
  const sorted = Float64Array.from(sizes).sort();
  const most = Math.max(alwaysShown, medians * sorted[sorted.length >> 1]);
  return sorted.findLast((size) => size <= most) ?? 0;
}
