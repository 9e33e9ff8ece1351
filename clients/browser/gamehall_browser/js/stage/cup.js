/** A cup's sheet. A large round is shown as the whole draw, and a small one as its ties above those who are out. */

import { h } from "../dom.js";
import { roundName } from "../tournament/marks.js";
import { bracket } from "./bracket.js";
import { cupTables } from "./cup-tables.js";
import { wholeDraw } from "./draw.js";
import { inColumns } from "./fit.js";
import { byAlphabet, nameOf } from "./names.js";
import { columnStyle } from "./table.js";

/** From the quarter-finals on, each tie has a box. */
const ROUNDS_IN_BOXES = 3;
/** The type of those who are out, against that of the rest. */
const OUT_SCALE = 0.62;
const OUT_HEADING_EMS = 2.2;
const SHARES = [0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5, 0.45, 0.4, 0.35];

/** A sheet, as `panel.js` describes it. */
export function cup(known, setting) {
  const { round, rounds } = known.head;
  if (known.hasTables) {
    const note = round === rounds ? "the best wins" : `top ${Math.floor(known.spec.seats / 2)} of each`;
    return { heading: roundName(known, round), note, ...aboveOut(known, round, cupTables(known, setting), setting) };
  }
  const first = Math.max(1, rounds - ROUNDS_IN_BOXES + 1);
  if (round < first) return { heading: "Bracket", ...wholeDraw(known, setting) };
  const note = first > 1 && "the last eight";
  return { heading: "Bracket", note, ...aboveOut(known, first, bracket(known, first, setting), setting) };
}

/** Adds those who did not reach a round, in the order of the alphabet. */
function aboveOut(known, round, upper, { nameEms }) {
  const reached = new Set(known.rounds[round - 1].flatMap((match) => known.sidesOf(match)));
  const out = byAlphabet(known, known.field.filter((entrant) => !reached.has(entrant)));
  if (out.length === 0) return upper;
  const split = (box, share) => {
    const top = upper.fit({ ...box, height: box.height * share });
    const headingPx = box.largestPx * 0.5 * OUT_HEADING_EMS;
    const below = { ...box, height: box.height - top.height - headingPx, largestPx: box.largestPx * OUT_SCALE };
    const list = inColumns(out.length, nameEms + 0.5, 1.3, below);
    return { top, list, below, headingPx, fontPx: Math.min(top.fontPx, list.fontPx / OUT_SCALE) };
  };
  return {
    fit: (box) => SHARES.map((share) => split(box, share)).reduce((a, b) => (b.fontPx > a.fontPx ? b : a)),
    draw: ({ top, list, below, headingPx }, box) => [
      upper.draw(top, { ...box, height: box.height < Infinity ? top.height : Infinity }),
      h("h3", { style: { height: `${headingPx}px`, fontSize: `${headingPx / OUT_HEADING_EMS}px` } }, "Out earlier"),
      h(
        "ul.showing-columns.gone",
        { style: columnStyle(list, below) },
        out.map((entrant) => h("li", nameOf(known, entrant))),
      ),
    ],
  };
}
