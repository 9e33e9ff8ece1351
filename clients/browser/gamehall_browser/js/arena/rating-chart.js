/** Ratings over time: a line of steps for each entrant, with a step for each version that has stood. */
import { h, stylesheet, svg } from "../dom.js";
import { playerLink } from "../names.js";
import { ticksFor } from "./scale.js";

await stylesheet("/static/css/chart.css");

const SIDE = 100;
const COLOURS = [1, 0, 4, 3, 5, 2].map((seat) => `var(--seat-${seat})`);
/** Of the plot's height. */
const LABEL_GAP = 7.5;
const MAX_LABELS = 14;
/** Each suits a period of at least so many ms. */
const TIME_FORMATS = [
  [3 * 86400000, { day: "numeric", month: "short" }],
  [600000, { weekday: "short", hour: "2-digit", minute: "2-digit" }],
  [0, { timeStyle: "medium" }],
].map(([fromMs, style]) => [fromMs, new Intl.DateTimeFormat("en-GB", style)]);

export const CHARTED_ENTRANTS = COLOURS.length;

/** A card for the `lines` of a `RatingHistory`, or null if none has a rating. That of `chosen` has its error drawn. */
export function ratingChart(arena, lines, chosen) {
  const people = lines.filter((line) => line.steps.some(isRated) && (line.kind === "person" || line.name === chosen));
  if (!people.length) return null;
  const marks = lines.filter((line) => !people.includes(line) && line.steps.length && isRated(line.steps.at(-1)));
  const steps = people.flatMap((line) => line.steps).filter(isRated);
  const fixed = marks.map((line) => line.steps.at(-1).rating);
  const margin = people.length === 1 ? Math.max(...steps.map(({ error }) => error)) : 20;
  const bounds = steps.flatMap(({ rating }) => [rating - margin, rating + margin]);
  const ticks = ticksFor(Math.min(...bounds, ...fixed), Math.max(...bounds, ...fixed), 6);
  const [start, end] = period(arena, steps);
  const x = (ms) => within((ms - start) / (end - start));
  const y = (rating) => within((ticks.at(-1) - rating) / (ticks.at(-1) - ticks[0]));

  const others = people
    .map(({ name }) => name)
    .filter((name) => name !== chosen)
    .sort();
  const series = [...people, ...marks].map((line) => ({
    ...line,
    isMark: marks.includes(line),
    isChosen: line.name === chosen,
    rating: line.steps.findLast(isRated).rating,
    colour: line.name === chosen ? "var(--accent)" : (COLOURS[others.indexOf(line.name)] ?? "var(--muted)"),
  }));
  const labelled = spaced(series.slice(0, MAX_LABELS), y);
  const [, times] = TIME_FORMATS.find(([fromMs]) => end - start >= fromMs);
  return h(
    "figure.card.chart.ratings",
    { "aria-label": "Ratings over time" },
    h("h2", "Ratings over time"),
    h(
      "div.plot",
      h(
        "div.scale",
        { "aria-hidden": true },
        ticks.toReversed().map((tick) => h("span", tick)),
      ),
      svg(
        "svg",
        { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none", "aria-hidden": true },
        svg("path.rules", { d: ticks.map((tick) => `M0 ${y(tick)}H${SIDE}`).join("") }),
        series.toReversed().map((each) => plot(each, x, y)),
        labelled.map(({ colour, rating, top }) =>
          svg("path.leader", { color: colour, d: `M${SIDE} ${y(rating)}L${SIDE + 3} ${top}` }),
        ),
      ),
      h("ol.labels", labelled.map(label)),
      h(
        "div.times",
        { "aria-hidden": true },
        [start, (start + end) / 2, end].map((ms) => h("span", times.format(ms))),
      ),
    ),
    h("figcaption.muted", "Each step is a version, at the rating that it has today. Dashed lines are fixed marks."),
  );
}

const isRated = ({ rating }) => rating !== null;

const within = (fraction) => Number((SIDE * Math.min(1, Math.max(0, fraction))).toFixed(2));

/** It ends at the deadline once that has passed, but leaves room to see the last step. */
function period({ now, report }, steps) {
  const times = steps.map(({ since }) => Date.parse(since));
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const end = report.is_closed ? Date.parse(report.deadline) : now;
  return [first, Math.max(end, last + (last - first) / 25 + 1)];
}

function plot({ name, steps, colour, rating, isMark, isChosen }, x, y) {
  if (isMark) return svg("path.edge.fixed", { "data-key": name, color: colour, d: `M0 ${y(rating)}H${SIDE}` });
  const [edge, dots, band] = [[], [], []];
  steps.forEach((step, index) => {
    if (!isRated(step)) return;
    const [left, level] = [x(Date.parse(step.since)), y(step.rating)];
    const right = index + 1 < steps.length ? x(Date.parse(steps[index + 1].since)) : SIDE;
    edge.push(`${index && isRated(steps[index - 1]) ? "L" : "M"}${left} ${level}H${right}`);
    dots.push(`M${left} ${level}h0`);
    band.push(`M${left} ${y(step.rating + step.error)}H${right}V${y(step.rating - step.error)}H${left}z`);
  });
  return svg(
    "g",
    { "data-key": name, color: colour, class: isChosen && "chosen" },
    isChosen && svg("path.area", { d: band.join("") }),
    svg("path.edge", { d: edge.join("") }),
    svg("path.edge.dots", { d: dots.join("") }),
  );
}

/** Each name stands at its line's end, or as near to it as the others leave room. */
function spaced(series, y) {
  const ordered = series.toSorted((one, other) => other.rating - one.rating);
  const tops = ordered.map(({ rating }) => y(rating));
  for (let i = 1; i < tops.length; i++) tops[i] = Math.max(tops[i], tops[i - 1] + LABEL_GAP);
  for (let i = tops.length - 1; i >= 0; i--) tops[i] = Math.min(tops[i], (tops[i + 1] ?? SIDE + LABEL_GAP) - LABEL_GAP);
  return ordered.map((each, i) => ({ ...each, top: tops[i] }));
}

const label = ({ name, rating, colour, top }) =>
  h("li", { style: { top: `${top}%`, "--colour": colour } }, playerLink(name), " ", h("span", Math.round(rating)));
