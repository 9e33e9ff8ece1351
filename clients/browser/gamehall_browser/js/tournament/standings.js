/** Who is in a tournament, and how they stand. */
import { h } from "../dom.js";
import { count, figure as inFigures, ordinal } from "../format.js";
import { label } from "../game/words.js";
import { entrantLink, entrantLinks, inPoints, score, scroller, section } from "./marks.js";

const TIE_BREAKS = {
  buchholz: ["Buch.", "Buchholz: the points of the opponents"],
  sonneborn_berger: ["S-B", "Sonneborn-Berger: the points of the opponents, weighted by the score against each"],
  last_table: ["Last table", "How well it did at its last table: the seats, less those who did better"],
};
/** More than so many in first place are a crowd, and are not picked out. */
const MAX_LEADERS = 3;

/** The standings. */
export function standings(books) {
  return section("standings", "Standings", null, scroller("Places", table(books, books.standings)));
}

/** Whoever came first in a finished tournament. */
export function winners(books) {
  const first = books.standings.filter((row) => row.rank === 1 && !row.cheated && !row.no_show);
  if (books.head.status !== "finished" || !first.length) return null;
  const record = first.length > 1 ? "" : ` · ${recordOf(first[0])}`;
  return h(
    `section.card.winner${first.length > MAX_LEADERS ? ".many" : ""}`,
    { "data-key": "winner", "aria-label": "Winner" },
    h("h2", first.length > 1 ? "Joint winners" : "Winner"),
    h("p.champion", entrantLinks(books, first.map((row) => row.entrant))),
    h("p.muted", `${inPoints(first[0].points)}${record}`),
  );
}

function recordOf({ wins, draws, losses, places, mean_score: mean }) {
  const games = places
    ? `first ${draws ? "or level first " : ""}in ${places[0]} of ${count(wins + draws + losses, "game")}`
    : `won ${wins}, drew ${draws}, lost ${losses}`;
  return mean === null ? games : `${games} · mean score ${inFigures(mean)}`;
}

/** Who is logged in, who has been, and who has yet to show. */
export function checkIn(books) {
  const groups = { "Here now": [], "Seen earlier": [], "Never seen": [], Withdrawn: [] };
  const [here, earlier, never, withdrawn] = Object.values(groups);
  books.entrants.forEach((entrant, index) => {
    const group = entrant.withdrawn ? withdrawn : books.here.has(index) ? here : entrant.seen ? earlier : never;
    if (!entrant.house) group.push(entrantLink(books, index, books.inFull(entrant.name)));
  });
  const expected = books.spec.size ?? here.length + earlier.length + never.length;
  const isOpen = books.head.status === "open";
  const list = ([heading, names]) =>
    h(
      "div",
      { "data-key": heading },
      h("h3", `${heading} (${names.length})`),
      h(`ul.names${names === here ? ".here" : ""}`, { "aria-label": heading }, names.map((name) => h("li", name))),
    );
  return section(
    "check-in",
    "Check-in",
    h("span.turnout", `${here.length} of ${expected} here`),
    h("progress", { value: here.length, max: expected || 1, "aria-label": "Entrants who are here" }),
    Object.entries(groups).filter(([, names]) => names.length).map(list),
    isOpen && h("p.muted", { "data-key": "advice" }, advice(books.spec)),
    isOpen && books.hasTables && h("p.muted", { "data-key": "tables" }, seating(books.spec, expected)),
  );
}

function advice({ size, game }) {
  return size === null
    ? "An entrant checks in by logging in under its name, on any port, and waiting."
    : `The next ${size} to queue for ${game} are entered, and then it starts by itself.`;
}

function seating({ seats }, entrants) {
  const tables = Math.ceil(entrants / seats);
  const spare = tables * seats - entrants;
  const filled = spare ? `, with ${count(spare, "house player")} to fill it. House players are not ranked` : "";
  return `The field is ${count(tables, "table")} of ${seats}${filled}.`;
}

function table(books, rows) {
  const ties = Object.keys(TIE_BREAKS).filter((tie) => tie in rows[0].tie_breaks);
  const hasLeaders = books.standings.slice(0, MAX_LEADERS + 1).some((row) => row.rank > 1);
  const figure = (kind, [short, long]) => h(`th.${kind}`, { scope: "col" }, h("abbr", { title: long }, short));
  const merit = books.ranked_by === "points" ? null : label(books.ranked_by);
  const hasScores = books.standings.some((row) => row.mean_score !== null);
  const tallies = books.hasTables
    ? Array.from({ length: books.spec.seats }, (_, i) => [ordinal(i + 1), `Games in ${ordinal(i + 1)} place`])
    : [["W", "Won"], ["D", "Drawn"], ["L", "Lost"]];
  const headings = [
    figure("rank", ["#", "Rank"]),
    h("th.who", { scope: "col" }, "Entrant"),
    merit && h("th.figure.merit", { scope: "col" }, merit),
    figure("figure", ["Pts", "Points"]),
    tallies.map((each) => figure("figure.tally", each)),
    hasScores && figure("figure.mean", ["Mean", "Mean score"]),
    ties.map((tie) => figure("figure.tie-break", TIE_BREAKS[tie])),
  ];
  const line = (row) =>
    h(
      hasLeaders && row.rank === 1 ? "tr.leader" : "tr",
      h("td.rank", row.rank),
      h("th.who", { scope: "row" }, who(books, row), remark(books, row)),
      merit && h("td.figure.merit", Number(row.merit.toFixed(3))),
      h("td.figure.points", score(row.points)),
      (row.places ?? [row.wins, row.draws, row.losses]).map((games) => h("td.figure.tally", games)),
      hasScores && h("td.figure.mean", row.mean_score === null ? "–" : inFigures(row.mean_score)),
      ties.map((tie) => h("td.figure.tie-break", row.tie_breaks[tie].toFixed(tie === "last_table" ? 0 : 2))),
    );
  return h("table", h("thead", h("tr", headings)), h("tbody", rows.map(line)));
}

function who(books, { entrant, name }) {
  const fullName = books.fullNames.get(name);
  return [entrantLink(books, entrant, fullName ?? name), fullName ? [" ", h("bdi.login.short-name", name)] : null];
}

function remark(books, row) {
  if (row.cheated) return [h("span.badge.bad", "cheated"), h("small.muted", row.cheated)];
  if (row.withdrawn) return h("span.badge", "withdrawn");
  if (row.no_show && books.isOver) return h("span.badge", "did not play");
  const isAway = !books.isOver && !books.here.has(row.entrant) && !books.entrants[row.entrant].house;
  return isAway ? h("span.badge", "away") : null;
}
