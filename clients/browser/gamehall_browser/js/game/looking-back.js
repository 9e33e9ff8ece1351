// Lets a spectator go back to the positions that it has seen, while the game goes on.

import { h } from "../dom.js";
import { dress, listenToSteps } from "./step-controls.js";

const MAX_KEPT_POSITIONS = 500;

/** Returns the function that takes each live state. All of it ends when `signal` aborts. */
export function allowLookingBack(stage, signal) {
  /** By step, oldest first. */
  const seen = new Map();
  /** The earlier step that is shown, if any. */
  let shown = null;

  const steps = () => [...seen.keys()];
  const stepBy = (by) => steps()[Math.max(0, (shown === null ? seen.size - 1 : steps().indexOf(shown)) + by)];
  const targets = { first: () => steps()[0], back: () => stepBy(-1), forward: () => stepBy(1), last: () => null };
  const button = (name, icon) => dress(h("button.button", { onclick: () => jump(targets[icon]()) }), name, icon);
  const earlier = [button("First position seen", "first"), button("Step back", "back")];
  const later = [button("Step forward", "forward"), button("Back to the live position", "last")];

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
  listenToSteps((key) => jump(targets[key]()), signal);
  signal.addEventListener("abort", () => shown !== null && jump(null));
  dressButtons();

  return (state) => {
    seen.set(state.position - 1, state);
    if (seen.size > MAX_KEPT_POSITIONS) seen.delete(steps().find((step) => step !== shown));
    dressButtons();
  };
}
