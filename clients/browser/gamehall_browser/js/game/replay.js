// The controls that take a finished game to any step.

import { h, toast } from "../dom.js";
import { clock, count } from "../format.js";
import { replayedMoves } from "./move-rows.js";
import { areNoted, inBrief, thoughtOf } from "./notes.js";
import { plotCard } from "./plot/card.js";
import { pause } from "./record.js";
import { dress, listenToSteps } from "./step-controls.js";
import { trouble } from "./words.js";

const SPEEDS = [0.5, 1, 2, 4, 16];
const QUICKEST_MOVE_MS = 600;
const SLOWEST_MOVE_MS = 2000;

/**
 * @param isAtEnd The stage shows the last position, as it was seen live. It stays until a control is used.
 * @param onStep Called with each step that is drawn.
 * @returns A function that goes to a step.
 */
export function showReplay(stage, record, { isAtEnd, signal, onStep }) {
  const { length, tick_ms, options } = record.details;
  const isNoted = areNoted(record.firstPage, record.details);
  const { moves } = stage;
  const slider = h("input", { type: "range", min: 0, max: length, "aria-label": "Position in the game" });
  slider.oninput = () => jump(slider.valueAsNumber);
  const counter = h("span.counter.muted");
  const speed = h("select", { "aria-label": "Speed" }, SPEEDS.map((value) => h("option", { value }, `${value}×`)));
  speed.value = 1;
  const toggle = h("button.button.primary", { onclick: playOrPause });
  const targets = { first: () => 0, back: () => wanted - 1, forward: () => wanted + 1, last: () => length };
  const button = (name, icon) => dress(h("button.button", { onclick: () => jump(targets[icon]()) }), name, icon);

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
    moves?.mark(step);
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

  function listMoves(steps) {
    const noteOf = isNoted && ((step) => inBrief(thoughtOf(step, record.details)));
    moves.show(replayedMoves(steps, length, noteOf || undefined));
  }

  /** A list that was seen live stays until there is a whole one to take its place. */
  async function addMovesAndPlot() {
    for (const { state } of record.firstPage) if (state) moves.observe(state);
    if (moves.isEmpty()) listMoves(record.firstPage);
    moves.link(jump);
    try {
      const steps = await record.allSteps();
      listMoves(steps);
      if (!isNoted) return;
      plot = plotCard(steps, record.details, stage.colours, jump);
      plot.show(wanted);
      stage.side.append(plot.element);
    } catch (error) {
      if (!signal.aborted) toast(`Not all the moves can be listed. ${trouble(error)}`, { bad: true });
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

  const buttons = [
    button("First position", "first"),
    button("Step back", "back"),
    toggle,
    button("Step forward", "forward"),
    button("Last position", "last"),
  ];
  const controls = [buttons, h("div.position", slider, counter, speed)];
  stage.below.replaceChildren(h("div.replay", { role: "group", "aria-label": "Replay" }, controls));
  listenToSteps((key) => jump(targets[key]()), signal, playOrPause);
  stop();
  if (isAtEnd) point(length);
  else seek(wanted);
  if (moves) addMovesAndPlot();
  return jump;
}
