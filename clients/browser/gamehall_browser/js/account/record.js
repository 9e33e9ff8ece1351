/** What the record has on one name. */
import { get } from "../api.js";
import { h } from "../dom.js";
import { ago, count, figure as inFigures, ordinal, title } from "../format.js";
import { isDrawn, resultOf } from "../game/result.js";
import { linkInGame } from "../names.js";
import { leaderboardPath } from "../player/words.js";
import { withNames } from "../sentences.js";

const keyOf = (name) => name.normalize("NFKC").toLowerCase();

/** A table of the name's rating in each game. */
export async function ratings(name, signal) {
  const { ratings: found } = await get("/api/ratings", { player: name }, { signal });
  if (!found.length) return h("p.empty", "No rated game yet.");
  const line = ({ kind, rating, rank, games }) =>
    h("tr",
      h("th", { scope: "row" }, h("a", { href: leaderboardPath(kind, name) }, title(kind))),
      [rating.toFixed(1), count(rank), count(games)].map(figure));
  const headings = ["Rating", "Rank", "Games"].map((text) => h("th.number", { scope: "col" }, text));
  const head = h("thead", h("tr", h("th", { scope: "col" }, "Game"), headings));
  return h("table", head, h("tbody", found.map(line)));
}

/** A list of the name's last games, each with its link. */
export async function recentGames(name, signal) {
  const { games } = await get("/api/games", { player: name, limit: 10 }, { signal });
  return games.length ? h("ol.played", games.map((game) => played(game, name))) : h("p.empty", "No game yet.");
}

const figure = (text) => h("td.number", text);

function played(game, name) {
  const seat = game.players.findIndex((player) => keyOf(player) === keyOf(name));
  const opponents = game.players.filter((_, index) => index !== seat)
    .map((each, index) => [index > 0 ? ", " : " v ", linkInGame(game, each)]);
  const result = resultOf(game);
  const hasForfeited = game.players.length > 2 && result.forfeited.includes(seat);
  const facts = [
    hasForfeited ? "forfeited" : result.scores && `score ${inFigures(result.scores[seat])}`,
    game.ruling?.message ?? game.reason.replaceAll("_", " "),
    ago(game.ended_at),
  ];
  return h(
    "li",
    { "data-key": game.game },
    outcome(result, seat),
    h("span", h("a", { href: `/games/${game.game}` }, title(game.kind)), opponents),
    h("small.muted", withNames(facts.filter(Boolean).join(" · "), game.players, (each) => linkInGame(game, each))),
  );
}

function outcome(result, seat) {
  const { winners, places } = result;
  if (!places) return h("span.badge", "Void");
  if (isDrawn(result)) return h("span.badge", "Drew");
  if (places.length > 2) return h(places[seat] === 1 ? "span.badge.good" : "span.badge", ordinal(places[seat]));
  return winners.includes(seat) ? h("span.badge.good", "Won") : h("span.badge.bad", "Lost");
}
