// The controls that take a finished game to any step.

import { h, svg, toast } from "../dom.js";
import { clock, count } from "../format.js";
import { moveList } from "./moves.js";
import { areNoted } from "./notes.js";
import { plotCard } from "./plot/card.js";
import { pause } from "./record.js";
import { trouble } from "./words.js";

const SPEEDS = [0.5, 1, 2, 4, 16];
const QUICKEST_MOVE_MS = 600;
const SLOWEST_MOVE_MS = 2000;
const ICONS = {
  first: "M5 5h2v14H5zM19 5v14L8 12z",
  back: "M15.5 5 17 6.5 11.5 12l5.5 5.5-1.5 1.5-7-7z",
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  forward: "M8.5 5 7 6.5l5.5 5.5L7 17.5 8.5 19l7-7z",
  last: "M17 5h2v14h-2zM5 5v14l11-7z",
};

/**
 * @param isAtEnd The stage shows the last position, as it was seen live. It stays until a control is used.
 * @param onStep Called with each step that is drawn.
 * @returns A function that goes to a step.
 */
export function showReplay(stage, record, { isAtEnd, signal, onStep }) {
  const { length, tick_ms, options } = record.details;
  const isNoted = areNoted(record.firstPage, record.details);
  const moves = tick_ms ? null : moveList(record.details, jump, isNoted);
  const slider = h("input", { type: "range", min: 0, max: length, "aria-label": "Position in the game" });
  slider.oninput = () => jump(slider.valueAsNumber);
  const counter = h("span.counter.muted");
  const speed = h("select", { "aria-label": "Speed" }, SPEEDS.map((value) => h("option", { value }, `${value}×`)));
  speed.value = 1;
  const toggle = h("button.button.primary", { onclick: playOrPause });
  const button = (name, icon, target) => dress(h("button.button", { onclick: () => jump(target()) }), name, icon);

  // A battle's end would have to be played out on the server first, so it opens at its start.
  let wanted = isAtEnd || !tick_ms ? length : 0;
  let shown = null;
  let drawing = null;
  let playback = null;
  let plot = null;

  function draw(page, step) {
    if (!shown) stage.beginReview(options);
    const at = step - page[0].step;
    let from = at;
    const isOnward = (index) => shown?.page === page && page[index].step === shown.step + 1;
    while (from > 0 && page[from].state && !("view" in page[from].state) && !isOnward(from)) from--;
    for (const { state } of page.slice(from, at + 1)) if (state) stage.review(state);
    shown = { page, step };
    moves?.show(page, step);
    onStep?.(step);
  }

  /** One page is fetched at a time, however fast the slider is dragged. */
  async function catchUp() {
    try {
      while (shown?.step !== wanted) {
        const step = wanted;
        draw(await record.pageWith(step), step);
      }
    } catch (error) {
      stop();
      if (!signal.aborted) toast(trouble(error), { bad: true });
    }
  }

  function point(step) {
    slider.value = wanted = Math.max(0, Math.min(length, step));
    const spell = tick_ms ? (ticks) => clock(ticks * tick_ms) : count;
    counter.textContent = `${spell(wanted)} / ${spell(length)}`;
    slider.setAttribute("aria-valuetext", `${spell(wanted)} of ${spell(length)}`);
    plot?.show(wanted);
  }

  async function addPlot() {
    try {
      plot = plotCard(await record.allSteps(), record.details, jump);
      plot.show(wanted);
      moves.element.before(plot.element);
    } catch (error) {
      if (!signal.aborted) toast(`The moves cannot be plotted. ${trouble(error)}`, { bad: true });
    }
  }

  function seek(step) {
    point(step);
    return (drawing ??= catchUp().finally(() => (drawing = null)));
  }

  function jump(step) {
    stop();
    seek(step);
  }

  function stop() {
    playback = null;
    dress(toggle, "Play", "play");
  }

  async function playOrPause() {
    if (playback) return stop();
    const mine = (playback = Symbol("playback"));
    dress(toggle, "Pause", "pause");
    await seek(wanted === length ? 0 : wanted);
    while (playback === mine && wanted < length) {
      const stride = tick_ms ? Math.ceil(speed.value) : 1;
      const next = shown.page[wanted + 1 - shown.page[0].step];
      const stepMs = tick_ms ?? Math.min(SLOWEST_MOVE_MS, Math.max(QUICKEST_MOVE_MS, next?.elapsed_ms ?? 0));
      await Promise.all([pause((stepMs * stride) / speed.value, signal).catch(stop), drawing]);
      if (playback === mine) seek(wanted + stride);
    }
    if (playback === mine) stop();
  }

  function onKey(event) {
    const target = { ArrowLeft: wanted - 1, ArrowRight: wanted + 1, Home: 0, End: length }[event.key];
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (isTaken || event.target.closest("input, select, textarea")) return;
    if (target !== undefined) jump(target);
    else if (event.key === " " && !event.target.closest("button, a, summary")) playOrPause();
    else return;
    event.preventDefault();
  }

  const buttons = [
    button("First position", "first", () => 0),
    button("Step back", "back", () => wanted - 1),
    toggle,
    button("Step forward", "forward", () => wanted + 1),
    button("Last position", "last", () => length),
  ];
  const controls = [buttons, slider, counter, speed];
  stage.below.replaceChildren(h("div.replay", { role: "group", "aria-label": "Replay" }, controls));
  if (moves) stage.side.prepend(moves.element);
  addEventListener("keydown", onKey, { signal });
  stop();
  if (isAtEnd) point(length);
  else seek(wanted);
  if (isAtEnd && moves) record.pageWith(length).then((page) => shown ?? moves.show(page, length), stop);
  if (isNoted) addPlot();
  return jump;
}

function dress(button, name, icon) {
  button.ariaLabel = button.title = name;
  button.replaceChildren(svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[icon] })));
  return button;
}
