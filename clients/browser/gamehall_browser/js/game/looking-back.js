// Lets a spectator or a player go back to the positions that it has seen, while the game goes on.

import { h } from "../dom.js";
import { dress, listenToSteps } from "./step-controls.js";

const MAX_KEPT_POSITIONS = 500;

/**
 * Returns the function that takes each live state. All of it ends when `signal` aborts.
 * @param seat A player's. The keys are then left to its board, and its turn brings the live position back.
 */
export function allowLookingBack(stage, signal, seat = null) {
  /** By step, oldest first. */
  const seen = new Map();
  /** The earlier step that is shown, if any. */
  let shown = null;

  const steps = () => [...seen.keys()];
  const stepBy = (by) => steps()[Math.max(0, (shown === null ? seen.size - 1 : steps().indexOf(shown)) + by)];
  const targets = { first: () => steps()[0], back: () => stepBy(-1), forward: () => stepBy(1), last: () => null };
  const button = (name, icon) => dress(h("button.button", { onclick: () => jump(targets[icon]()) }), name, icon);
  const earlier = [button("Earliest position seen", "first"), button("Earlier position", "back")];
  const later = [button("Later position", "forward"), button("Back to the live position", "last")];

  function jump(step) {
    if (!seen.size) return;
    shown = seen.has(step) && step !== steps().at(-1) ? step : null;
    stage.lookAt(shown === null ? null : seen.get(shown));
    stage.moves.mark(shown ?? Infinity);
    dressButtons();
  }

  // Not `disabled`, which would drop the keyboard's focus.
  function dressButtons() {
    for (const each of earlier) each.ariaDisabled = seen.size < 2 || shown === seen.keys().next().value;
    for (const each of later) each.ariaDisabled = shown === null;
    later[1].classList.toggle("primary", shown !== null);
  }

  stage.below.replaceChildren(h("div.replay", { role: "group", "aria-label": "Earlier positions" }, earlier, later));
  stage.moves.link(jump, (step) => seen.has(step));
  if (seat === null) listenToSteps((key) => jump(targets[key]()), signal);
  signal.addEventListener("abort", () => {
    if (shown !== null) jump(null);
    stage.moves.link(jump, () => false);
    for (const each of [...earlier, ...later]) each.disabled = true;
  });
  dressButtons();

  return (state) => {
    seen.set(state.position - 1, state);
    if (seen.size > MAX_KEPT_POSITIONS) seen.delete(steps().find((step) => step !== shown));
    if (shown !== null && state.to_act.includes(seat)) jump(null);
    dressButtons();
  };
}
