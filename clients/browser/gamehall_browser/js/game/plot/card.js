/** A replay's plots of score, depth and time. Together they are one more slider through the game. */
import { legible, seatSwatch } from "../../boards/seat-colours.js";
import { h, stylesheet, update } from "../../dom.js";
import { count } from "../../format.js";
import { linker, withLinks } from "../naming.js";
import { inFull, pointOfView, thoughtOf } from "../notes.js";
import { measurePlot } from "./lines.js";
import { MEASURES } from "./measures.js";

await stylesheet("/static/css/move-plot.css");

const HEADING = "Move by move";
/** With more steps than this, the lines are thinner. */
const CROWDED_STEPS = 300;

/**
 * `show(step)` marks the replay's position.
 * @param steps All of the game's.
 * @param colours By seat.
 * @param {(step: number) => void} jump Takes the replay to a step.
 */
export function plotCard(steps, details, colours, jump) {
  const { players, length } = details;
  const thoughts = steps.filter(({ type }) => type === "move").map((step) => thoughtOf(step, details));
  const bySeat = players.map((_, seat) => thoughts.filter((thought) => thought.seat === seat));
  const measures = MEASURES.filter(({ key }) => thoughts.some((thought) => thought[key] !== null));
  let position = 0;

  const cursor = h("div.cursor");
  const track = h("div.track", { style: { gridRow: `1 / span ${2 * measures.length}` } }, cursor);
  const range = { "aria-valuemin": 0, "aria-valuemax": length };
  const slider = h(
    length > CROWDED_STEPS ? "div.plot.crowded" : "div.plot",
    { role: "slider", tabindex: 0, "aria-label": "Position in the plots", ...range, onkeydown },
    measures.map((measure) => measurePlot(measure, bySeat, colours.map(legible), length)),
    h("div.times", h("span", 0), h("span", count(length))),
    track,
  );
  const readings = h("tbody");
  const headings = measures.map(({ heading }) => h("th.number", { scope: "col" }, heading));
  const element = h(
    "section.card.chart.move-plot",
    { "aria-label": HEADING, hidden: !thoughts.length },
    h("h2", HEADING),
    slider,
    h("table", h("thead", h("tr", h("th", { scope: "col" }, "Latest move of"), headings)), readings),
    thoughts.some(({ score }) => score !== null) &&
      h(
        "p.muted",
        withLinks(details, (called) => pointOfView({ ...details, players: called })),
        thoughts.some(({ mate }) => mate !== null) && " A dot beyond the scale is a mate.",
      ),
  );

  function follow({ clientX }) {
    const { left, width } = track.getBoundingClientRect();
    jump(Math.round((length * (clientX - left)) / width));
  }

  // A finger that comes down may mean to scroll the page, so it counts only once it has tapped or moved sideways.
  track.addEventListener("click", follow);
  track.addEventListener("pointerdown", ({ pointerId }) => track.setPointerCapture(pointerId));
  track.addEventListener("pointermove", (event) => {
    if (track.hasPointerCapture(event.pointerId) && Math.abs(event.movementX) > Math.abs(event.movementY))
      follow(event);
  });

  /** Left, Right, Home and End are the replay's own. */
  function onkeydown(event) {
    const leap = Math.ceil(length / 10);
    const stride = { ArrowUp: 1, ArrowDown: -1, PageUp: leap, PageDown: -leap }[event.key];
    if (!stride || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    jump(position + stride);
  }

  function reading(own, seat) {
    const latest = own.findLast(({ step }) => step <= position);
    return h(
      "tr",
      { class: latest?.step === position && "current" },
      h("th", { scope: "row" }, h("span.player", seatSwatch(colours[seat]), linker(details)(seat))),
      measures.map(({ key, text }) => h("td.number", (latest?.[key] ?? null) === null ? "–" : text(latest))),
    );
  }

  return {
    element,
    show(step) {
      position = step;
      const thought = thoughts.find((each) => each.step === step);
      const move = thought ? `, ${players[thought.seat]}: ${inFull(thought)}` : "";
      slider.setAttribute("aria-valuenow", step);
      slider.setAttribute("aria-valuetext", `${count(step)} of ${count(length)}${move}`);
      cursor.style.left = `${(100 * step) / length}%`;
      update(readings, bySeat.map(reading));
    },
  };
}
