/** A cup at tables: its rounds side by side, with who went on from each table. */
import { h } from "../dom.js";
import { isDecided, isLive } from "./books.js";
import { chooser, entrantName, roundName, score, scroller, section } from "./marks.js";
import { seatingOf } from "./seating.js";

/** A larger round that is over is left out unless it is asked for. */
const TABLES_AT_A_GLANCE = 8;

/** The rounds, from the chosen one to the next that is to be paired. */
export function tableCup(books, choices) {
  const rounds = Array.from({ length: Math.min(books.head.rounds, books.head.round + 1) }, (_, i) => i + 1);
  const large = books.rounds.filter((matches) => matches.length > TABLES_AT_A_GLANCE).length;
  const first = choices.first ?? Math.min(books.currentRound, large + 1);
  const options = rounds.slice(0, large + 1).map((round) => [round, `From round ${round}`]);
  const column = (round) => {
    const tables = books.rounds[round - 1]?.map((match) => h("li", table(books, match)));
    const toCome = h("li", h("div.tie.to-come", h("div.contender", h("span.muted", "To be decided"))));
    const tag = tables?.length > TABLES_AT_A_GLANCE ? "div.tier.large" : "div.tier";
    return h(tag, { "data-key": `round-${round}` }, h("h3", roundName(books, round)), h("ol", tables ?? toCome));
  };
  return section(
    "bracket",
    "Bracket",
    large > 0 ? chooser("first", "First round of the bracket", options, first) : null,
    scroller("Tables", h("div.tiers", rounds.slice(first - 1).map(column))),
  );
}

function table(books, match) {
  const contender = ({ entrant, goesOn, points }) =>
    h(
      `div.contender${!isDecided(match) ? "" : goesOn ? ".through" : ".out"}`,
      entrantName(books, entrant),
      goesOn && h("span.visually-hidden", match.round < books.head.rounds ? " goes through" : " wins"),
      h("span.marks", score(points)),
    );
  const opening = { "data-command": "table", "data-round": match.round, "data-board": match.board };
  return h(
    "div.tie",
    h(
      "header.row.spread",
      h("button", { ...opening, "aria-label": `Round ${match.round}, table ${match.board}` }, `Table ${match.board}`),
      match.bouts.some(isLive) && !books.isOver && h("span.badge.live", "live"),
    ),
    seatingOf(books, match).map(contender),
  );
}
