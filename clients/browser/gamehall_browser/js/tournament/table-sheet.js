/** One table's score sheet, with a row for each entrant and a column for each game. */
import { h } from "../dom.js";
import { figure, ordinal } from "../format.js";
import { isLive } from "./books.js";
import { entrantLinks, entrantName, inPoints, roundName, score, scroller } from "./marks.js";
import { seatingOf, toneOf } from "./seating.js";

/** The `id` of a table's sheet. */
export const sheetId = ({ round, board }) => `table-${round}-${board}`;

/** @param {boolean} namesRound It stands among the sheets of other rounds. */
export function tableSheet(books, match, { mayRepair, namesRound }) {
  const name = namesRound ? `${roundName(books, match.round)}, table ${match.board}` : `Table ${match.board}`;
  const rows = seatingOf(books, match);
  const line = ({ entrant, goesOn, points, games }) =>
    h(
      goesOn ? "tr.through" : "tr",
      h("th.who", { scope: "row" }, entrantName(books, entrant)),
      h("td.points", score(points)),
      games.map((showing, leg) => h("td", showing && mark(showing, match.bouts[leg], books.spec.seats))),
    );
  const headings = [
    h("th.who", { scope: "col" }, "Entrant"),
    h("th", { scope: "col" }, h("abbr", { title: "Points" }, "Pts")),
    match.bouts.map((bout, leg) => h("th", { scope: "col" }, gameHeading(books, bout, leg))),
  ];
  const repair = { "data-round": match.round, "data-board": match.board, "aria-label": `Repair ${name.toLowerCase()}` };
  return h(
    "li.sheet",
    { id: sheetId(match), "data-key": sheetId(match), "aria-label": name, tabindex: -1 },
    h("header.row.spread", h("h3", name), mayRepair && h("button.button.small", repair, "Repair")),
    scroller(`Games of ${name.toLowerCase()}`, h("table", h("thead", h("tr", headings)), h("tbody", rows.map(line)))),
    notes(books, match, rows).map((note) => h("small.muted", note)),
  );
}

function gameHeading(books, bout, leg) {
  const href = `/games/${bout.game}`;
  if (isLive(bout) && !books.isOver) {
    return h("a.mark.playing", { href, "aria-label": `Watch game ${leg + 1}` }, "Live");
  }
  const title = bout.reason.replaceAll("_", " ") || "No result";
  return bout.game && bout.points
    ? h("a", { href, title, "aria-label": `Game ${leg + 1}: ${title}` }, `G${leg + 1}`)
    : h("abbr", { title }, `G${leg + 1}`);
}

function mark({ place, points, score: itsScore, isMissing, forfeit }, bout, seats) {
  if (isMissing) return h(bout.game ? "span.mark.lost" : "span.mark.lost.unplayed", h("small", "absent"));
  const href = bout.game ? `/games/${bout.game}` : null;
  const detail = forfeit ? "forfeit" : itsScore !== null && figure(itsScore);
  const cause = forfeit ? `forfeited: ${forfeit.replaceAll("_", " ")}` : itsScore !== null && `score ${itsScore}`;
  const title = [ordinal(place), inPoints(points), cause].filter(Boolean).join(", ");
  return h(
    `${href ? "a.mark" : "span.mark.unplayed"}.${toneOf(place, seats)}`,
    // The heading of its column has the same link, so this one is no further stop for Tab.
    { href, title, tabindex: href && -1 },
    ordinal(place),
    detail && h("small", detail),
  );
}

/** What the marks cannot show: who went on, and why a game was not played. */
function notes(books, match, rows) {
  const goingOn = rows.filter(({ goesOn }) => goesOn).map(({ entrant }) => entrant);
  // The marks say who was absent, and each game's own reason would name them again in another order.
  const why = ({ missing, reason }) => (missing ? "too few came" : reason);
  const unplayed = new Set(match.bouts.filter((bout) => bout.points && !bout.game).map(why));
  const hasStandIns = match.bouts.some((bout) => bout.game && bout.missing);
  return [
    goingOn.length > 0 && [match.round < books.head.rounds ? "Through: " : "Winner: ", entrantLinks(books, goingOn)],
    books.tieAt(match)?.text,
    unplayed.size > 0 && `Games in italics were not played: ${[...unplayed].join("; ")}.`,
    hasStandIns && "A house player sits in for whoever is absent.",
  ].filter(Boolean);
}
