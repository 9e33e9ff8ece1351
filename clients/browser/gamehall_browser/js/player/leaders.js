/** The best few of every game, each card leading to the game's whole leaderboard. */

import { poll } from "../api.js";
import { h, update } from "../dom.js";
import { emblem } from "../emblems.js";
import { count, title } from "../format.js";
import { playerLink } from "../names.js";
import { setTitle } from "../router.js";
import { howToBeRated, leadersByKind, rankMark } from "./rated.js";
import { leaderboardPath, ratingText } from "./words.js";

const LEADERS = 10;
const EVERY_MS = 30000;

/** `hosted` has the hall's kinds in its order. Others that have ratings come after them. */
export async function showLeaders(main, hosted, signal) {
  setTitle("Leaderboards");
  const element = h("div.leaderboard.stack");
  const refresh = async () => update(element, page(hosted, await leadersByKind(LEADERS, signal)));
  await refresh();
  main.append(element);
  setTimeout(() => poll(signal, EVERY_MS, refresh), EVERY_MS);
}

function page(hosted, leaders) {
  const rated = [...new Set([...hosted, ...leaders.keys()])].filter((kind) => leaders.has(kind));
  const unrated = hosted.filter((kind) => !leaders.has(kind));
  const cards = rated.map((kind) => card(kind, leaders.get(kind)));
  const link = (kind) => h("li", h("a", { href: leaderboardPath(kind) }, emblem(kind), title(kind)));
  return [
    h("header.row.spread", h("h1", "Leaderboards"), h("a", { href: "/players" }, "Find a player")),
    cards.length > 0 ? h("div.leaders", cards) : h("div.card", howToBeRated("Nobody is rated yet")),
    unrated.length > 0 &&
      h(
        "section.card",
        { "aria-label": "Games without ratings" },
        h("h2", "Games without ratings"),
        h("ul.others", unrated.map(link)),
      ),
  ];
}

function card(kind, rows) {
  const [href, { total }] = [leaderboardPath(kind), rows[0]];
  const row = ({ rank, name, rating }) =>
    h("li", { "data-key": name }, rankMark(rank), playerLink(name), h("strong", ratingText(rating)));
  return h(
    "section.card",
    { "aria-label": title(kind), "data-key": kind },
    h("h2", h("a", { href }, emblem(kind), title(kind))),
    h("ol", rows.map(row)),
    h("a.all", { href }, total > rows.length ? `All ${count(total, "player")}` : "Full leaderboard"),
  );
}
