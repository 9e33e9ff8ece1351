/** A match's ranking, and how its games ended other than by the rules. */
import { h } from "../dom.js";
import { count } from "../format.js";
import { entrantLink, scroller, section } from "../tournament/marks.js";
import { eloText, errorText, percentText } from "./words.js";

const CAUSES = {
  timeout: "Out of time",
  crash: "Crash",
  illegal_move: "Illegal move",
  limit: "Broke a limit",
  disconnected: "Disconnected",
};

const column = (text) => h("th.number", { scope: "col" }, text);
const playerColumn = () => h("th", { scope: "col" }, "Player");
const playerCell = (books, player) => h("th.player", { scope: "row" }, entrantLink(books, player));

/** Of more than two players. */
export function rankingCard(books) {
  const row = ({ player, games, points, elo, elo_error: error }, index) =>
    h(
      "tr",
      { "data-key": player },
      h("td.number.muted", index + 1),
      playerCell(books, player),
      h("td.number", h("strong", eloText(elo)), h("small.muted", errorText(error))),
      h("td.number", percentText(points / games)),
      h("td.number", count(games)),
    );
  const headings = [column("Rank"), playerColumn(), ["Elo", "Points", "Games"].map(column)];
  return section(
    "ranking",
    "Ranking",
    null,
    scroller("Places", h("table", h("thead", h("tr", headings)), h("tbody", books.ranking.map(row)))),
    h("p.muted.legend", "The ratings are fitted to all the meetings, and their mean is 0."),
  );
}

/** Each player's forfeits by cause, over all its meetings. */
export function forfeitsCard(books) {
  const { meetings } = books.head.tally;
  const byPlayer = new Map();
  for (const { players, forfeits } of meetings) {
    players.forEach((player, side) => {
      for (const [cause, games] of Object.entries(forfeits[side])) {
        const own = byPlayer.get(player);
        byPlayer.set(player, { ...own, [cause]: (own?.[cause] ?? 0) + games });
      }
    });
  }
  const causes = Object.keys(CAUSES).filter((cause) => [...byPlayer.values()].some((own) => own[cause]));
  const row = ([player, own]) =>
    h(
      "tr",
      playerCell(books, player),
      causes.map((cause) => h("td.number", count(own[cause] ?? 0))),
    );
  const headings = h(
    "tr",
    playerColumn(),
    causes.map((cause) => column(CAUSES[cause])),
  );
  const adjudicated = meetings.reduce((total, meeting) => total + meeting.adjudicated, 0);
  return section(
    "forfeits",
    "Forfeits",
    null,
    byPlayer.size > 0
      ? scroller("By cause", h("table", h("thead", headings), h("tbody", [...byPlayer].map(row))))
      : h("p.muted", "No game was forfeited."),
    adjudicated > 0 && h("p.muted", `${count(adjudicated, "game")} ended by adjudication.`),
  );
}
