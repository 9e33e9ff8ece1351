/** One measure of a game's moves, with a line for each seat. It stretches to its place, and its labels do not. */
import { h, svg } from "../../dom.js";

const SIDE = 1000;

/**
 * @param {import("../notes.js").Thought[][]} bySeat
 * @param {string[]} colours By seat.
 * @param {number} length The game's last step, which is at the right edge.
 */
export function measurePlot({ key, heading, scale }, bySeat, colours, length) {
  const values = bySeat.flat().map((thought) => thought[key]);
  const { labels, height } = scale(values.filter((value) => value !== null));
  const point = (thought) =>
    `${((SIDE * thought.step) / length).toFixed(1)} ${(SIDE * (1 - height(thought[key]))).toFixed(1)}`;
  const rules = labels.map((_, index) => `M0 ${(SIDE * index) / (labels.length - 1)}H${SIDE}`);
  return [
    h("h3", heading),
    h(
      "div.scale",
      labels.map((label) => h("span", label)),
    ),
    svg(
      `svg.${key}`,
      { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none" },
      svg("path.rules", { d: rules.join("") }),
      key === "score" && svg("path.level", { d: `M0 ${SIDE / 2}H${SIDE}` }),
      bySeat.map((thoughts, seat) => line(thoughts, colours[seat], key, point)),
    ),
  ];
}

/** A move without the figure breaks the line. A mate has a dot, and so has a figure between two gaps. */
function line(thoughts, colour, key, point) {
  const has = (index) => (thoughts[index]?.[key] ?? null) !== null;
  const [edge, dots] = [[], []];
  thoughts.forEach((thought, index) => {
    if (!has(index)) return;
    edge.push(`${has(index - 1) ? "L" : "M"}${point(thought)}`);
    if (!Number.isFinite(thought[key]) || !(has(index - 1) || has(index + 1))) dots.push(`M${point(thought)}h0`);
  });
  return svg(
    "g",
    { style: { color: colour } },
    svg("path.edge", { d: edge.join("") }),
    svg("path.edge.dots", { d: dots.join("") }),
  );
}
