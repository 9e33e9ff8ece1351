/** The colours of a game's seats. */

import { h } from "../dom.js";

/**
 * A seat's colour in CSS: the game's own, or else the site's.
 * @param about An entry of /api/hall's `games`.
 * @param slots Each seat's slot at its table, if the game had one. A colour goes with the slot.
 */
export function seatColour(about, seat, slots) {
  const slot = slots?.[seat] ?? seat;
  return about.seat_colours?.[slot] ?? `var(--seat-${slot})`;
}

/** A dot of a seat's colour. Without one, it takes the `--seat` of an element around it. */
export const seatSwatch = (colour) => h("span.seat-swatch", { style: colour && { "--seat": colour } });

/** A `style` that gives the game's own colours to everything inside an element, as `--seat-0` and so on. */
export const seatVariables = (about) =>
  Object.fromEntries((about.seat_colours ?? []).map((colour, slot) => [`--seat-${slot}`, colour]));

/** A seat's colour for a thin line or for text: not too light for the light theme, nor too dark for the dark. */
export const legible = (colour) =>
  `light-dark(oklch(from ${colour} min(l, 0.68) c h), oklch(from ${colour} max(l, 0.58) c h))`;
