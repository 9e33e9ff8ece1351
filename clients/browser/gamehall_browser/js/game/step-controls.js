// The buttons and keys that step through a game, in a replay and while it is live.

import { svg } from "../dom.js";

const ICONS = {
  first: "M5 5h2v14H5zM19 5v14L8 12z",
  back: "M15.5 5 17 6.5 11.5 12l5.5 5.5-1.5 1.5-7-7z",
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zM13 5h4v14h-4z",
  forward: "M8.5 5 7 6.5l5.5 5.5L7 17.5 8.5 19l7-7z",
  last: "M17 5h2v14h-2zM5 5v14l11-7z",
};
const KEYS = { ArrowLeft: "back", ArrowRight: "forward", Home: "first", End: "last" };

/** Gives a button its name and its icon. */
export function dress(button, name, icon) {
  button.ariaLabel = button.title = name;
  button.replaceChildren(svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[icon] })));
  return button;
}

/** Calls `onStep` with "first", "back", "forward" or "last", and `onSpace`, for keys that nothing else wants. */
export function listenToSteps(onStep, signal, onSpace) {
  function onKey(event) {
    const isTaken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
    if (isTaken || event.target.closest("input, select, textarea")) return;
    if (event.key in KEYS) onStep(KEYS[event.key]);
    else if (onSpace && event.key === " " && !event.target.closest("button, a, summary")) onSpace();
    else return;
    event.preventDefault();
  }
  addEventListener("keydown", onKey, { signal });
}
