/** Entrants' names on the stage, and the room that they need. */

import { plainName, playerLink } from "../names.js";

const MEASURED_AT_PX = 100;
const NARROWEST_EMS = 4;
/** By the most entrants: the room beyond which a name is shortened, so that one name does not shrink all the others. */
const WIDEST_EMS = [[16, 12], [64, 10], [Infinity, 8.5]];
/** Names get more than that where the type can then stay legible, and so much of its size. */
const ROOMIER_EMS = [12, 14, 17, 20, 24];
const KEPT_TYPE = 0.7;
const alphabet = new Intl.Collator("en", { numeric: true });
let ruler = null;

/** A default player has no page. */
export function nameOf(known, entrant) {
  const { name, house } = known.entrants[entrant];
  return house ? plainName(known.nameOf(entrant)) : playerLink(name, known.nameOf(entrant));
}

export const byAlphabet = (known, entrants) =>
  entrants.toSorted((one, other) => alphabet.compare(known.nameOf(one), known.nameOf(other)));

/** The width in ems that suits nearly all of the field's names. */
export function nameEms(known) {
  const widths = widthsOf(known);
  const [, widest] = WIDEST_EMS.find(([most]) => widths.length <= most);
  return Math.min(widest, Math.max(NARROWEST_EMS, widths[Math.floor(widths.length * 0.9)] ?? 0));
}

/** The width in ems that shortens the fewest names. `fontPxWith(ems)` gives the type that a width allows. */
export function roomiestNameEms(known, legiblePx, fontPxWith) {
  const [usual, longest] = [nameEms(known), widthsOf(known).at(-1)];
  const usualPx = fontPxWith(usual);
  const leastPx = Math.min(usualPx, Math.max(legiblePx, KEPT_TYPE * usualPx));
  const wider = new Set(ROOMIER_EMS.map((ems) => Math.min(ems, longest)).filter((ems) => ems > usual));
  return [...wider].findLast((ems) => fontPxWith(ems) >= leastPx) ?? usual;
}

/** In ems, from the narrowest. */
function widthsOf(known) {
  ruler ??= new OffscreenCanvas(1, 1).getContext("2d");
  ruler.font = `600 ${MEASURED_AT_PX}px ${getComputedStyle(document.body).fontFamily}`;
  const widthOf = (entrant) => ruler.measureText(known.nameOf(entrant)).width / MEASURED_AT_PX + 0.3;
  return known.field.map(widthOf).sort((a, b) => a - b);
}
