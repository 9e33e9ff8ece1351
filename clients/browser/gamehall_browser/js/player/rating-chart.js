/** A player's rating in one game over time. The pointer or the arrow keys read any point of it. */

import { get, HallError } from "../api.js";
import { ticksFor } from "../arena/scale.js";
import { h, stylesheet, svg, update } from "../dom.js";
import { count, title } from "../format.js";
import { trouble } from "../game/words.js";
import { ratingText, skillText } from "./words.js";

await stylesheet("/static/css/chart.css");

const SIDE = 100;
const MAX_PARTS = 5;
const STEPS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500];
/** Each suits a period of at least so many ms. */
const TIME_FORMATS = [
  [300 * 86400000, { month: "short", year: "numeric" }],
  [3 * 86400000, { day: "numeric", month: "short" }],
  [600000, { weekday: "short", hour: "2-digit", minute: "2-digit" }],
  [0, { timeStyle: "medium" }],
].map(([fromMs, style]) => [fromMs, new Intl.DateTimeFormat("en-GB", style)]);
const moment = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** Returns an `element` and `show(player, kind)`. Without a kind, it has the one with the most rated games. */
export function ratingChart(name, signal) {
  const element = h("figure.card.chart.history", { "aria-label": "Rating over time", hidden: true });
  let wanted = null;
  let history = null;
  let isByDate = true;
  /** The index of the point that is read, or null for the last. */
  let chosen = null;

  async function show({ ratings }, kind) {
    const busiest = ratings.toSorted((one, other) => other.games - one.games)[0];
    const rating = kind ? ratings.find((each) => each.kind === kind) : busiest;
    const version = rating ? `${rating.kind} ${rating.games} ${rating.mu}` : null;
    element.hidden = !rating;
    if (version === wanted) return;
    wanted = version;
    if (!rating) return;
    try {
      const answer = await get("/api/player/ratings", { name, kind: rating.kind }, { signal });
      if (version !== wanted || answer.points.length === 0) return;
      [history, chosen] = [{ kind: rating.kind, ...answer }, null];
      draw();
    } catch (error) {
      if (signal.aborted || version !== wanted) return;
      if (!(error instanceof HallError)) throw error;
      wanted = null;
      update(element, h("p.notice.bad", trouble(error)));
    }
  }

  function choose(index) {
    chosen = index === null ? null : Math.max(0, Math.min(history.points.length - 1, index));
    draw();
  }

  function onpointermove({ clientX, currentTarget }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    const distances = axis(history.points, isByDate).xs.map((x) => Math.abs(x - (SIDE * (clientX - left)) / width));
    choose(distances.lastIndexOf(Math.min(...distances)));
  }

  function onkeydown(event) {
    const [last, at] = [history.points.length - 1, chosen ?? history.points.length - 1];
    const moves = { ArrowLeft: at - 1, ArrowDown: at - 1, ArrowRight: at + 1, ArrowUp: at + 1, Home: 0, End: last };
    if (!(event.key in moves) || event.altKey || event.metaKey) return;
    event.preventDefault();
    choose(moves[event.key]);
  }

  function axisButton(text, value) {
    const onclick = () => {
      isByDate = value;
      draw();
    };
    return h("button.button.small", { "data-key": text, "aria-pressed": String(isByDate === value), onclick }, text);
  }

  function draw() {
    const { kind, points, every } = history;
    const index = chosen ?? points.length - 1;
    const point = points[index];
    const ratings = points.map(({ rating }) => rating);
    const [low, high] = [Math.min(...ratings) - STEPS[0], Math.max(...ratings) + STEPS[0]];
    const ticks = ticksFor(low, high, MAX_PARTS, STEPS).reverse();
    const y = (rating) => Number(((SIDE * (ticks[0] - rating)) / (ticks[0] - ticks.at(-1))).toFixed(2));
    const { xs, labels } = axis(points, isByDate);
    const line = `M${points.map(({ rating }, i) => `${xs[i]} ${y(rating)}`).join(" ")}`;
    const when = `after ${count(point.games, "rated game")}, on ${moment.format(new Date(point.ended_at))}`;
    const slider = {
      role: "slider",
      tabindex: 0,
      "aria-label": `${title(kind)} rating over time`,
      "aria-valuemin": 1,
      "aria-valuemax": points.at(-1).games,
      "aria-valuenow": point.games,
      "aria-valuetext": `${ratingText(point.rating)} ${when}`,
    };
    update(
      element,
      h(
        "header.row.spread",
        h("h2", `${title(kind)} rating`),
        h("div.choice", axisButton("By date", true), axisButton("By game", false)),
      ),
      h(
        "div.plot",
        h(
          "div.scale",
          { "aria-hidden": true },
          ticks.map((tick) => h("span", ratingText(tick).replace(/\.0$/, ""))),
        ),
        h(
          "div.reach",
          { ...slider, onpointermove, onpointerdown: onpointermove, onkeydown },
          svg(
            "svg",
            { viewBox: `0 0 ${SIDE} ${SIDE}`, preserveAspectRatio: "none", "aria-hidden": true },
            svg("path.rules", { d: ticks.map((tick) => `M0 ${y(tick)}H${SIDE}`).join("") }),
            svg("path.area", { d: `${line}V${SIDE}H${xs[0]}z` }),
            svg("path.edge", { d: line }),
            chosen !== null && svg("path.marker", { d: `M${xs[index]} 0V${SIDE}` }),
            svg("path.edge.dot", { "data-key": "dot", d: `M${xs[index]} ${y(point.rating)}h0` }),
          ),
        ),
        h(
          "div.times",
          { "aria-hidden": true },
          labels.map((text) => h("span", text)),
        ),
      ),
      h(
        "figcaption.row.spread",
        h("span", h("strong", ratingText(point.rating)), " ", h("a", { href: `/games/${point.game}` }, when)),
        h("span.muted", `Skill ${skillText(point)}`, every > 1 && ` · one point for every ${count(every, "game")}`),
      ),
    );
  }

  return { element, show };
}

/** Where each point stands, and the words under the plot. A clock that was set back never turns the line round. */
function axis(points, isByDate) {
  let latest = -Infinity;
  const values = points.map(({ games, ended_at: endedAt }) => {
    latest = Math.max(latest, isByDate ? Date.parse(endedAt) : games);
    return latest;
  });
  const [first, span] = [values[0], latest - values[0]];
  const [, times] = TIME_FORMATS.find(([fromMs]) => span >= fromMs);
  const label = (value) => (isByDate ? times.format(value) : `Game ${count(value)}`);
  const middle = first + span / 2;
  const hasMiddle = isByDate ? new Set([first, middle, latest].map(label)).size === 3 : span > 50 || span % 2 === 0;
  return {
    xs: values.map((value) => (span ? Number(((SIDE * (value - first)) / span).toFixed(2)) : SIDE / 2)),
    labels: span ? [label(first), hasMiddle ? label(Math.round(middle)) : "", label(latest)] : ["", label(first), ""],
  };
}
