/** The front page: a way into each game, and what goes on in the hall. */

import { get, hall } from "../api.js";
import { openArenas } from "../arena/announcement.js";
import { h, stylesheet } from "../dom.js";
import { count, title } from "../format.js";
import { connections } from "../front/connect.js";
import { directories } from "../front/directory.js";
import { demonstrationButton, featured, hasTables, invitations, kindsOf, playLink } from "../front/invitations.js";
import { identity, loadSession } from "../identity.js";
import { liveGames, panel, tile } from "../listing.js";
import { gamesSoFar } from "../match/words.js";

await stylesheet("/static/css/pages/front.css");

const MAX_GAMES = 10;
const MAX_TOURNAMENTS = 4;
const MAX_LEADERS = 5;
const ENOUGH_VISITORS = 30;
const MAX_PLAYER_PAGES = 4;
const MAX_CHALLENGES = 6;
/** Each is a request of its own, and a hall may have a hundred kinds. */
const MAX_FURTHER_BOARDS = 8;
const UNDER_WAY = ["running", "paused", "open"];

/** Shows the front page. */
export default async function show(main, { signal }) {
  const description = await hall();
  signal.throwIfAborted();
  const { games } = description;
  const kinds = kindsOf(games);
  main.append(h("div.front.stack",
    h("header",
      h("h1", "Take a seat"),
      h("p.muted", description.registered_only
        ? [h("a", { href: "/account" }, "Sign in"), " with your registered name to play. Anyone can watch."]
        : "Pick a game and play at once. You need no account.")),
    openArenas(signal),
    invitations(games),
    directories(kinds.filter((kind) => !featured(games).includes(kind)), games),
    h("div.columns",
      panel("Live games", { signal, everyMs: 2000 }, () => live(games)),
      panel("Who is here", { signal, everyMs: 3000 }, () => present(games)),
      panel("Leaderboards", { signal, everyMs: 15000 }, () => leaderboards(kinds)),
      panel("Tournaments", { signal, everyMs: 5000 }, tournaments)),
    h("div", connections(description, kinds[0]))));
}

async function live(offered) {
  const { games, total } = await get("/api/live");
  return {
    aside: [total > 0 && h("span.badge.live", `${count(total)} live`), h("a", { href: "/games" }, "All games")],
    body: total > 0 ? liveGames(games.slice(0, MAX_GAMES)) : quiet(offered),
  };
}

function quiet(games) {
  const kind = ["chess", ...kindsOf(games)].find((each) => games[each]?.house.length);
  return h("div.empty.quiet",
    h("h3", "The hall is quiet"),
    h("p", kind ? "Play a house player above, or let two of them show you a game." : "Start a game, or connect a bot."),
    kind && demonstrationButton(kind, "Start a demonstration"));
}

async function present(games) {
  const [{ players, total }, session] = await Promise.all([somePlayers(), loadSession()]);
  const isVisitor = ({ name }) => name === identity().name || name === session?.name;
  const houseLast = players.toSorted((one, other) => one.house - other.house);
  const rows = houseLast.map((player) => h("li", { "data-key": player.name },
    h("bdi", player.name),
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
  const kinds = kindsOf(games).filter((kind) => accepted.includes(kind) && !hasTables(games[kind]));
  const link = (kind, label) => h("a", {
    href: playLink(kind, name),
    "aria-label": `Challenge ${name} to ${title(kind)}`,
  }, label);
  if (kinds.length === 0) return h("small.muted", "at tables");
  if (kinds.length === 1) return h("small", link(kinds[0], "Challenge"));
  const links = kinds.slice(0, MAX_CHALLENGES).map((kind) => link(kind, title(kind)));
  const rest = kinds.length > MAX_CHALLENGES && h("span.muted", `and ${kinds.length - MAX_CHALLENGES} more`);
  return h("small.choices", h("span.muted", "Challenge to"), links, rest);
}

async function tournaments() {
  const all = (await get("/api/tournaments")).tournaments;
  const underWayFirst = all.toSorted((one, other) => UNDER_WAY.includes(other.status) - UNDER_WAY.includes(one.status));
  const tiles = underWayFirst.slice(0, MAX_TOURNAMENTS).map((each) => {
    if (each.match) {
      const detail = `${each.status === "running" ? "Match" : `${title(each.status)} match`} · ${gamesSoFar(each)}`;
      return tile(`/tournaments/${each.id}`, each.game, each.title || `${title(each.game)} match`, detail);
    }
    const stage = each.status === "running" ? `Round ${each.round} of ${each.rounds}` : title(each.status);
    const name = each.title || `${title(each.game)} ${each.format}`;
    return tile(`/tournaments/${each.id}`, each.game, name, `${stage} · ${count(each.entrants, "entrant")}`);
  });
  return {
    aside: h("a", { href: "/tournaments" }, "See all"),
    body: tiles.length > 0
      ? h("ul.tiles", tiles)
      : h("p.empty", "None yet. ", h("a", { href: "/tournaments/new" }, "Organise one")),
  };
}

async function leaderboards(kinds) {
  const { ratings, more } = await get("/api/ratings");
  const boards = [];
  // The first page is in order of kind, so it may stop short of some.
  const further = more ? kinds.filter((kind) => kind >= ratings.at(-1).kind).slice(0, MAX_FURTHER_BOARDS) : [];
  for (const kind of kinds) {
    let leaders = ratings.filter((rating) => rating.kind === kind);
    if (further.includes(kind) && leaders.length < MAX_LEADERS) leaders = (await get("/api/ratings", { kind })).ratings;
    if (leaders.length > 0) boards.push(leaderboard(kind, leaders.slice(0, MAX_LEADERS)));
  }
  return {
    body: boards.length > 0
      ? h("div.leaderboards", boards)
      : h("p.empty", "Ratings appear here once registered players have met."),
  };
}

function leaderboard(kind, leaders) {
  return h("table", { "data-key": kind },
    h("thead", h("tr", h("th", { colspan: 2 }, title(kind)), h("th.number", "Rating"))),
    h("tbody", leaders.map(({ rank, name, rating, games }) => h("tr", { "data-key": name },
      h("td.rank", rank),
      h("td", h("a", { href: `/games?${new URLSearchParams({ kind, player: name })}` }, name)),
      h("td.number", { title: count(games, "game") }, rating.toFixed(1))))));
}
