/** Every result of a tournament that has no bracket, in one grid. */
import { h } from "../dom.js";
import { blockOf, entrantLink, gameMark, score, scroller, section } from "./marks.js";

/** A league of 256 has 65,536 cells, so a larger grid than this is shown a block of rows at a time. */
export const MAX_CELLS = 64 * 64;

/** A league has a column for each opponent. In a Swiss most never meet, so it has one for each round. */
export function crossTable(books, choices) {
  const rows = books.standings;
  const isByRound = books.layout === "by_round";
  const columns = isByRound ? books.rounds.map((_, i) => `Round ${i + 1}`) : rows.map((row) => books.nameOf(row.entrant));
  const { items, first, chooser } = blockOf(rows, Math.floor(MAX_CELLS / columns.length), "block", choices, "Places");
  const cells = cellsOf(books, items, columns.length, isByRound);
  const prefix = isByRound ? "R" : "";
  const heading = (name, i) => h("th", { scope: "col" }, h("abbr", { title: name }, `${prefix}${i + 1}`));
  const line = ([entrant, marks], i) =>
    h(
      "tr",
      h("th.who", { scope: "row" }, h("span.place", first + i + 1), entrantLink(books, entrant)),
      h("td.points", score(rows[first + i].points)),
      marks.map((cell, column) => h(!isByRound && column === first + i ? "td.self" : "td", cell)),
    );
  const corner = [h("th.who", { scope: "col" }, "Entrant"), h("th", { scope: "col" }, "Pts")];
  const table = h(
    "table",
    h("thead", h("tr", corner, columns.map(heading))),
    h("tbody", [...cells].map(line)),
  );
  const key = isByRound
    ? "Each round has the opponent's row, and the points scored against it."
    : "Column 2 has the points scored against row 2, and so on.";
  return section(
    "cross-table",
    "Cross-table",
    chooser,
    scroller("Results", table),
    h("p.muted", `${key} A result opens its game. One in italics was not played.`),
  );
}

/** The content of each cell, by entrant and then by column. */
function cellsOf(books, rows, width, isByRound) {
  const places = new Map(books.standings.map((row, place) => [row.entrant, place]));
  const cells = new Map(rows.map((row) => [row.entrant, Array.from({ length: width }, () => [])]));
  for (const match of books.matches) {
    if (isByRound && !match.bouts.length) cells.get(books.sidesOf(match)[0])?.[match.round - 1].push("bye");
    match.bouts.forEach((bout, leg) => {
      bout.entrants?.forEach((entrant, seat) => {
        const opponent = bout.entrants[1 - seat];
        const cell = cells.get(entrant)?.[isByRound ? match.round - 1 : places.get(opponent)];
        if (isByRound && cell?.length === 0) {
          cell.push(h("span.place", { title: books.nameOf(opponent) }, places.get(opponent) + 1));
        }
        cell?.push(gameMark(books, bout, leg, (seat + leg) % 2));
      });
    });
  }
  return cells;
}
