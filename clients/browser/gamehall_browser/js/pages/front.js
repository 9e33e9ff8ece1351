/** The front page: a way into each game, and what goes on in the hall. */

import { get, hall } from "../api.js";
import { openArenas } from "../arena/announcement.js";
import { h, stylesheet } from "../dom.js";
import { count, title } from "../format.js";
import { connections } from "../front/connect.js";
import { directories } from "../front/directory.js";
import { featured, hasTables, invitations, playLink } from "../front/invitations.js";
import { leaders } from "../front/leaders.js";
import { liveCard } from "../front/live.js";
import { welcome } from "../front/welcome.js";
import { label } from "../game/words.js";
import { identity, loadSession } from "../identity.js";
import { panel, tile } from "../listing.js";
import { gamesSoFar } from "../match/words.js";
import { playerLink } from "../names.js";

await stylesheet("/static/css/pages/front.css");

const MAX_TOURNAMENTS = 4;
const ENOUGH_VISITORS = 30;
const MAX_PLAYER_PAGES = 4;
const MAX_CHALLENGES = 4;
const UNDER_WAY = ["running", "paused", "open"];

/** Shows the front page. */
export default async function show(main, { signal }) {
  const description = await hall();
  signal.throwIfAborted();
  const { games } = description;
  const kinds = Object.keys(games);
  const mayPlay = !description.watch_only;
  const offered = mayPlay ? games : {};
  main.append(h("div.front.stack",
    welcome(description),
    openArenas(signal),
    mayPlay && [invitations(games), directories(kinds.filter((kind) => !featured(games).includes(kind)), games)],
    h("div.columns",
      liveCard(offered, signal),
      panel("Who is here", { signal, everyMs: 3000 }, () => present(offered)),
      panel("Leaderboards", { signal, everyMs: 15000 }, () => leaders(kinds, signal)),
      panel("Tournaments", { signal, everyMs: 5000 }, () => tournaments(mayPlay))),
    mayPlay && h("div", connections(description, kinds[0]))));
}

async function present(games) {
  const [{ players, total }, session] = await Promise.all([somePlayers(), loadSession()]);
  const isVisitor = ({ name }) => name === identity().name || name === session?.name;
  const houseLast = players.toSorted((one, other) => one.house - other.house);
  const rows = houseLast.map((player) => h("li", { "data-key": player.name },
    playerLink(player.name),
    player.house && h("span.badge", "house"),
    player.registered && !player.house && h("span.badge.good", "registered"),
    isVisitor(player) ? h("small.muted", "you") : challenge(player, games)));
  return {
    aside: h("span.muted", total > players.length ? `${players.length} of ${count(total)}` : count(total, "player")),
    body: total > 0 ? h("ul.present", { tabindex: 0 }, rows) : h("p.empty", "Nobody is logged in."),
  };
}

/** Each kind of game has house players, so they alone may fill a page. */
async function somePlayers() {
  const players = [];
  for (let page = 1; ; page++) {
    const answer = await get("/api/players", { page });
    players.push(...answer.players);
    const isEnough = players.filter(({ house }) => !house).length >= ENOUGH_VISITORS;
    if (isEnough || !answer.more || page === MAX_PLAYER_PAGES) return { players, total: answer.total };
  }
}

function challenge({ name, available, games: accepted }, games) {
  if (!available) return h("small.muted", "busy");
  const kinds = Object.keys(games).filter((kind) => accepted.includes(kind) && !hasTables(games[kind]));
  const link = (kind, text) => h("a", {
    href: playLink(kind, name),
    "aria-label": `Challenge ${name} to ${title(kind)}`,
  }, text);
  if (kinds.length === 0) return Object.keys(games).length > 0 && h("small.muted", "at tables");
  if (kinds.length === 1) return h("small", link(kinds[0], "Challenge"));
  const links = kinds.slice(0, MAX_CHALLENGES).map((kind) => link(kind, title(kind)));
  const rest = kinds.length > MAX_CHALLENGES && h("span.muted", `and ${kinds.length - MAX_CHALLENGES} more`);
  return h("small.choices", h("span.muted", "Challenge to"), links, rest);
}

async function tournaments(mayOrganise) {
  const all = (await get("/api/tournaments")).tournaments;
  const underWayFirst = all.toSorted((one, other) => UNDER_WAY.includes(other.status) - UNDER_WAY.includes(one.status));
  const tiles = underWayFirst.slice(0, MAX_TOURNAMENTS).map((each) => {
    if (each.match) {
      const detail = `${each.status === "running" ? "Match" : `${label(each.status)} match`} · ${gamesSoFar(each)}`;
      return tile(`/tournaments/${each.id}`, each.game, each.title || `${title(each.game)} match`, detail);
    }
    const progress = each.status === "running" ? `Round ${each.round} of ${each.rounds}` : label(each.status);
    const name = each.title || `${title(each.game)} ${each.format}`;
    const href = `/tournaments/${each.id}`;
    const stage = h("a.button.small", { href: `${href}/stage`, "aria-label": `The stage of ${name}` }, "Stage");
    return tile(href, each.game, name, `${progress} · ${count(each.entrants, "entrant")}`, stage);
  });
  return {
    aside: h("a", { href: "/tournaments" }, "See all"),
    body: tiles.length > 0
      ? h("ul.tiles", tiles)
      : h("p.empty", "None yet. ", mayOrganise && h("a", { href: "/tournaments/new" }, "Organise one")),
  };
}
