/** The ways from a match to its games. However long it is, the hall reports only the live ones and the latest. */
import { h } from "../dom.js";
import { count } from "../format.js";
import { entrantLink, gameMark, section } from "../tournament/marks.js";
import { NO_FIGURE } from "./words.js";

const MAX_LIVE_LINKS = 24;

export function gamesCard(books) {
  const { playing = [], matches: pairs } = books;
  const all = h("a", { href: `/games?tournament=${books.head.id}` }, "All games");
  return section(
    "match-games",
    "Games",
    all,
    (playing.length > 0 || books.head.status === "running") && liveGames(playing),
    pairs.length > 0 ? latestPairs(books, pairs) : h("p.muted", "No pair has been counted yet."),
  );
}

function liveGames(games) {
  const link = (game) =>
    h("a.mark.playing", { "data-key": game, href: `/games/${game}`, "aria-label": `Watch game ${game}` }, game);
  const more = games.length - MAX_LIVE_LINKS;
  return h(
    "p.row.live-now",
    { "data-key": "live" },
    h("span.muted", "Live now"),
    games.slice(0, MAX_LIVE_LINKS).map(link),
    games.length === 0 && h("span.muted", NO_FIGURE),
    more > 0 && h("span.muted", `and ${count(more)} more`),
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
