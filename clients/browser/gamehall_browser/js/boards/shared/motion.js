// Brief movements that lead the eye to a move. Each ends on what is already drawn, so any may be skipped.

const TIMING = { duration: 220, easing: "cubic-bezier(0.2, 0.7, 0.3, 1)" };
const reduced = matchMedia("(prefers-reduced-motion: reduce)");

function play(element, keyframes) {
  if (!reduced.matches) element.animate(keyframes, TIMING);
}

/** Slide an element that stands at `to` in from `from`. */
export function glide(element, from, to) {
  play(element, { translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] });
}

/** Set down an element that is drawn around its own origin. */
export function settle(element) {
  play(element, { scale: [1.25, 1], opacity: [0, 1] });
}

/** Show an invisible element once more as it fades. */
export function fade(element) {
  play(element, { opacity: [1, 0] });
}
