/** The ways from a match to its games. However long it is, the hall reports only the latest. */
import { h } from "../dom.js";
import { count } from "../format.js";
import { entrantLink, gameMark, section } from "../tournament/marks.js";

export function gamesCard(books) {
  const { matches: pairs } = books;
  const all = h("a", { href: `/games?tournament=${books.head.id}` }, "All games");
  return section(
    "match-games",
    "Games",
    all,
    pairs.length > 0 ? latestPairs(books, pairs) : h("p.muted", "No pair has been counted yet."),
  );
}

function latestPairs(books, pairs) {
  const isOfTwo = books.entrants.length === 2;
  function row({ round, slots: [first, second], bouts }) {
    const mark = (bout) => gameMark(books, bout, bout.entrants.indexOf(first), 0);
    const game = (bout) => h("td", h("div.ending", mark(bout), isOfTwo && h("small.muted", bout.reason)));
    return h(
      "tr",
      { "data-key": round },
      h("th.number", { scope: "row" }, count(round)),
      !isOfTwo && h("td.player", entrantLink(books, first), h("span.muted", " v "), entrantLink(books, second)),
      bouts.map(game),
    );
  }
  const headings = [!isOfTwo && "Players", "First game", "Second game"].map(
    (text) => text && h("th", { scope: "col" }, text),
  );
  return h(
    "table",
    h(
      "caption",
      "The latest pairs, with the points of ",
      isOfTwo ? entrantLink(books, 0) : "the first player named",
    ),
    h("thead", h("tr", h("th.number", { scope: "col" }, "Pair"), headings)),
    h("tbody", pairs.toReversed().map(row)),
  );
}
