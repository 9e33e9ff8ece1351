/** The top of a player's page: what the name stands for, and its figures. */

import { h } from "../dom.js";
import { ago, count } from "../format.js";
import { capital } from "../game/words.js";
import { playerPath } from "../names.js";
import { OUTCOMES, played, resultBar } from "./results.js";
import { eventTitle } from "./words.js";

/** By status: its badge, and what a visitor should know about it. */
const STATUSES = {
  registered: ["Registered"],
  removed: ["Removed", "This player is no longer registered and has no rating, but the games stay on record."],
  guest: ["Guest", "This name is not registered, so anybody may have used it, and its games are not rated."],
  house: ["House player", "The hall runs this player itself. Its games are not rated."],
  mark: ["Fixed mark", "An arena measures its entrants against this program. Its games are not rated."],
  engine: ["Engine", "This name belongs to the match alone, and to no account. Its games are not rated."],
  unknown: [null, "This name is not registered."],
};
const day = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });

/** For an answer of /api/player and the player's `Results`. */
export function heading(player, results, isPlaying) {
  const { name, tournament } = player;
  const status = player.status === "unknown" && isPlaying ? "guest" : player.status;
  const [badge, meaning] = STATUSES[status];
  const isStranger = status === "unknown" && tournament;
  const notes = [
    isStranger ? "Nobody of this name plays in it." : meaning,
    player.pruned &&
      status !== "unknown" &&
      "The hall has deleted its oldest games without a registered player, so some may be missing here.",
    ["registered", "removed"].includes(status) &&
      results.asGuest > 0 &&
      `The results include ${count(results.asGuest, "game")} that a guest played under this name.`,
  ].filter(Boolean);
  return [
    h(
      "div.who",
      h(
        "div.row",
        h("h1", { title: name, style: { "--letters": name.length } }, h("bdi", name)),
        badge && h(status === "registered" ? "span.badge.good" : "span.badge", badge),
        isPlaying && h("span.badge.live", "Playing"),
      ),
      tournament && scope(player),
      player.last_played && dates(player),
      notes.length > 0 && h("p.muted", notes.join(" ")),
    ),
    player.kinds.length > 0 && figures(player, results),
  ];
}

function scope({ name, tournament }) {
  return h(
    "p",
    tournament.match ? "In the match " : "Only the games in ",
    h("a", { href: `/tournaments/${tournament.id}` }, eventTitle(tournament)),
    !tournament.match && [" · ", h("a", { href: playerPath(name) }, "All games")],
  );
}

function dates({ first_played: first, last_played: last }) {
  const time = (iso, text) => h("time", { datetime: iso, title: new Date(iso).toLocaleString() }, text);
  return h("p.muted", "First game ", time(first, day.format(new Date(first))), " · last game ", time(last, ago(last)));
}

function figures({ kinds }, results) {
  const { total, isLoaded } = results;
  const games = kinds.reduce((sum, each) => sum + each.games, 0);
  const uncounted = results.games - played(total);
  const figure = (look, label, value) => h(`div${look}`, h("dt", label), h("dd", value));
  const outcome = (key) => figure(`.${key}`, capital(key), isLoaded ? count(total[key]) : "–");
  const limits = [
    results.isPartial && `Results of the latest ${count(results.games, "game")}.`,
    uncounted > 0 && `${count(uncounted, "game")} ${uncounted === 1 ? "does" : "do"} not count.`,
  ].filter(Boolean);
  return h(
    "div.totals",
    h("dl", figure("", "Games", count(games)), OUTCOMES.map(outcome)),
    resultBar(total),
    limits.length > 0 && h("small.muted", limits.join(" ")),
  );
}
