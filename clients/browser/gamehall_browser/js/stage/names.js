/** Entrants' names on the stage, and the room that they need. */

import { plainName, playerLink } from "../names.js";

const MEASURED_AT_PX = 100;
const NARROWEST_EMS = 4;
/** By the most entrants: the room beyond which a name is shortened, so that one name does not shrink all the others. */
const WIDEST_EMS = [[16, 12], [64, 10], [Infinity, 8.5]];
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
  ruler ??= new OffscreenCanvas(1, 1).getContext("2d");
  ruler.font = `600 ${MEASURED_AT_PX}px ${getComputedStyle(document.body).fontFamily}`;
  const widths = known.field.map((entrant) => ruler.measureText(known.nameOf(entrant)).width / MEASURED_AT_PX);
  const usual = widths.sort((a, b) => a - b)[Math.floor(widths.length * 0.9)] ?? 0;
  const [, widest] = WIDEST_EMS.find(([most]) => widths.length <= most);
  return Math.min(widest, Math.max(NARROWEST_EMS, usual + 0.3));
}
