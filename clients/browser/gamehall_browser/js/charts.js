/** Charts of the last minutes. The plot stretches to its card; the labels are HTML, so they keep their shape. */

import { h, stylesheet, svg } from "./dom.js";
import { count } from "./format.js";

await stylesheet("/static/css/chart.css");

const SIDE = 100;
const MAX_GAP_MS = 5000;

/**
 * A chart of `samples`, each with a time `at` in ms, over the `spanMs` up to the last of them.
 * Each of `series` is `{label, colour, value(sample)}`; a null value leaves a gap. `stacked` piles them up.
 */
export function chart({ heading, unit, samples, spanMs, series, stacked = false }) {
  const now = samples.at(-1);
  const below = (index, sample) => (stacked ? sum(series.slice(0, index).map((each) => each.value(sample))) : 0);
  const height = (index, sample) => below(index, sample) + series[index].value(sample);
  const top = roundUp(Math.max(0, ...series.flatMap((_, index) => samples.map((sample) => height(index, sample)))));
  const point = ({ at }, value) =>
    `${(SIDE * (1 - (now.at - at) / spanMs)).toFixed(2)},${(SIDE * (1 - value / top)).toFixed(2)}`;

  const plots = series.map(({ colour, value }, index) => {
    const [edges, areas] = [[], []];
    for (const run of runs(samples, value)) {
      const edge = run.map((sample) => point(sample, height(index, sample)));
      edges.push(`M${edge.join(" ")}`);
      areas.push(`${edges.at(-1)} ${run.map((sample) => point(sample, below(index, sample))).reverse().join(" ")}z`);
    }
    return svg("g", { color: colour },
      svg("path.area", { d: areas.join("") }),
      !stacked && svg("path.edge", { d: edges.join("") }));
  });

  return h("figure.card.chart", { class: stacked && "stacked", "aria-label": heading },
    h("h2", heading),
    h("div.plot", { "aria-hidden": true },
      h("div.scale", [top, top / 2, 0].map((value) => h("span", count(value)))),
      svg("svg", { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none" },
        svg("path.rules", { d: [0, SIDE / 2, SIDE].map((y) => `M0 ${y}H${SIDE}`).join("") }),
        plots.reverse()),
      h("div.times", h("span", `${spanMs / 1000} s ago`), h("span", "now"))),
    h("figcaption.row", series.map(({ label, colour, value }) =>
      h("span", swatch(colour), `${label} `, h("strong", reading(value(now), unit))))));
}

/** A dot in a series' colour. */
export function swatch(colour) {
  return h("span.swatch", { style: { background: colour } });
}

/** The total of some numbers. */
export function sum(numbers) {
  return numbers.reduce((total, number) => total + number, 0);
}

function reading(value, unit = "") {
  return value === null ? "–" : `${count(Number(value.toFixed(value < 10 ? 1 : 0)))} ${unit}`.trim();
}

/** A round number that is at least `value`, and whose half is whole. */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(Math.max(value, 1)));
  return power * [2, 3, 4, 6, 8, 10].find((step) => step * power >= value && (step * power) % 2 === 0);
}

/** The unbroken stretches of a series: a hidden tab or an absent hall leaves gaps. */
function runs(samples, value) {
  const found = [];
  samples.forEach((sample, index) => {
    if (value(sample) === null) return;
    const before = samples[index - 1];
    if (!before || value(before) === null || sample.at - before.at > MAX_GAP_MS) found.push([]);
    found.at(-1).push(sample);
  });
  return found;
}
