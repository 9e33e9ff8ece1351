/** What each entrant scored in each round of a league or a Swiss at tables, in one grid. */
import { h } from "../dom.js";
import { ordinal } from "../format.js";
import { isDecided, pointsOf } from "./books.js";
import { MAX_CELLS } from "./cross-table.js";
import { blockOf, entrantLink, inPoints, score, scroller, section } from "./marks.js";
import { placeAmong, toneOf } from "./seating.js";

const KEY = "Each round has the points from the entrant's table, and opens that table. One in italics is not over.";

export function resultsByRound(books, choices) {
  const block = blockOf(books.standings, Math.floor(MAX_CELLS / books.rounds.length), "block", choices, "Places");
  const tablesBySlot = books.rounds.map(
    (matches) => new Map(matches.flatMap((match) => match.slots.map((slot) => [slot, match]))),
  );
  const line = ({ rank, entrant, points }) => {
    const { slot } = books.entrants[entrant];
    return h(
      "tr",
      h("th.who", { scope: "row" }, h("span.place", rank), entrantLink(books, entrant)),
      h("td.points", score(points)),
      tablesBySlot.map((tables) => h("td", tables.has(slot) && mark(tables.get(slot), slot))),
    );
  };
  const headings = [
    h("th.who", { scope: "col" }, "Entrant"),
    h("th", { scope: "col" }, "Pts"),
    books.rounds.map((_, i) => h("th", { scope: "col" }, h("abbr", { title: `Round ${i + 1}` }, `R${i + 1}`))),
  ];
  return section(
    "cross-table",
    "Results by round",
    block.chooser,
    scroller("Results", h("table", h("thead", h("tr", headings)), h("tbody", block.items.map(line)))),
    h("p.muted", KEY),
  );
}

function mark(match, slot) {
  const all = pointsOf(match);
  const points = all[match.slots.indexOf(slot)];
  const place = placeAmong(points, all);
  const isOver = isDecided(match);
  const outcome = isOver ? `${ordinal(place)} with ${inPoints(points)}` : `${inPoints(points)} so far`;
  const title = `Round ${match.round}, table ${match.board}: ${outcome}`;
  return h(
    `button.mark.${isOver ? toneOf(place, all.length) : "due.unplayed"}`,
    { "data-command": "table", "data-round": match.round, "data-board": match.board, title, "aria-label": title },
    match.bouts.some((bout) => bout.points) ? score(points) : "·",
  );
}
