/** The colours of a game's seats. */

/**
 * A seat's colour in CSS: the game's own, or else the site's.
 * @param about An entry of /api/hall's `games`.
 * @param slots Each seat's slot at its table, if the game had one. A colour goes with the slot.
 */
export function seatColour(about, seat, slots) {
  const slot = slots?.[seat] ?? seat;
  return about.seat_colours?.[slot] ?? `var(--seat-${slot})`;
}
