/** The tables of a cup's round, with who goes on from each. */

import { h } from "../dom.js";
import { isDecided } from "../tournament/books.js";
import { score } from "../tournament/marks.js";
import { seatingOf } from "../tournament/seating.js";
import { inColumns } from "./fit.js";
import { nameOf } from "./names.js";
import { columnStyle } from "./table.js";

const LINE_EMS = 1.4;
const BETWEEN_TABLES_EMS = 0.6;
const SCORE_EMS = 3.4;

export function cupTables(known, { nameEms, playing }) {
  const matches = known.rounds.at(-1);
  const isFinal = known.head.round === known.head.rounds;
  const table = (match) => {
    const contestant = ({ entrant, goesOn, points }) =>
      h(
        `div.contestant${isDecided(match) ? (goesOn ? ".won" : ".lost") : playing.has(entrant) ? ".playing" : ""}`,
        { "data-key": `${match.round} ${entrant}` },
        nameOf(known, entrant),
        goesOn && h("span.visually-hidden", isFinal ? " wins" : " goes through"),
        match.bouts[0].points && h("span.points", score(points)),
      );
    const tag = isFinal ? "li.tie-box.final" : "li.tie-box";
    return h(tag, { "aria-label": `Table ${match.board}` }, seatingOf(known, match).map(contestant));
  };
  return {
    fit: (box) => inColumns(matches.length, nameEms + SCORE_EMS, known.spec.seats * LINE_EMS + BETWEEN_TABLES_EMS, box),
    draw: (layout, box) => h("ol.showing-columns.cup-tables", { style: columnStyle(layout, box) }, matches.map(table)),
  };
}
