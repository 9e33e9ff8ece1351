/** The stylesheet's colours in a form that a canvas takes, since it knows neither variables nor themes. */

import { h } from "../../dom.js";

/** The colours that apply inside `element` now. A seat has that of its slot, and `levels` begins with deep sea. */
export function readPalette(element, slots) {
  const probe = element.appendChild(h("span", { hidden: true }));
  const read = (name) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const palette = {
    seats: slots.map((slot) => read(`seat-${slot}`)),
    levels: Array.from({ length: 7 }, (_, level) => read(`level-${level}`)),
    font: getComputedStyle(element).fontFamily,
  };
  for (const name of ["ink", "surface", "brass", "fog", "seam", "relief"]) palette[name] = read(name);
  probe.remove();
  return palette;
}

/** Calls `changed` when the system or the page's switch changes the theme, until `signal` aborts. */
export function watchTheme(changed, signal) {
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", changed, { signal });
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  signal.addEventListener("abort", () => observer.disconnect());
}
