/** Live games and the record. The filters and the page are in the address, so that a list can be linked to. */

import { get, hall } from "../api.js";
import { h, stylesheet } from "../dom.js";
import { emblem } from "../emblems.js";
import { ago, count } from "../format.js";
import { isDrawn, isRanked, ranking, resultOf, seatsIn } from "../game/result.js";
import { names } from "../game/words.js";
import { kindOptions } from "../kinds.js";
import { caption, liveGames, panel, versus } from "../listing.js";
import { go, setTitle } from "../router.js";

await stylesheet("/static/css/pages/games.css");

const FILTERS = ["kind", "player", "tournament", "arena", "reason", "since"];
const COMMON_REASONS = ["resigned", "timeout", "disconnected", "quit", "protocol_error", "agreement", "checkmate",
  "adjudication"];
const GAMES_PER_PAGE = 25;

/** Shows the lists of games. */
export default async function show(main, { query, signal }) {
  setTitle("Games");
  const kinds = Object.keys((await hall()).games);
  signal.throwIfAborted();
  const filters = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) ?? ""]));
  const recordOnly = query.has("cursor") || FILTERS.some((name) => name !== "kind" && filters[name]);
  main.append(h("div.games.stack",
    h("h1", "Games"),
    filterForm(filters, kinds),
    !recordOnly && panel("Live now", { signal, everyMs: 3000 }, () => live(filters, Number(query.get("page")) || 1)),
    panel("The record", { signal, everyMs: 10000 }, () => record(filters, query.get("cursor")))));
}

function address(parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return query ? `/games?${query}` : "/games";
}

function filterForm(filters, kinds) {
  const field = (label, name, attributes) =>
    h("label.field", label, h("input", { name, value: filters[name], ...attributes }));
  function onsubmit(event) {
    event.preventDefault();
    go(address(Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim()]))));
  }
  const choices = kindOptions([...new Set([...kinds, filters.kind])].filter(Boolean), filters.kind);
  return h("form.filters", { onsubmit, role: "search" },
    h("label.field", "Game", h("select", { name: "kind" }, h("option", { value: "" }, "Any"), choices)),
    field("Player", "player", { maxlength: 100, autocapitalize: "off" }),
    field("Tournament", "tournament", { type: "number", min: 1 }),
    field("Arena", "arena", { type: "number", min: 1 }),
    field("Ending", "reason", { maxlength: 100, autocapitalize: "off", list: "reasons" }),
    h("datalist", { id: "reasons" }, COMMON_REASONS.map((value) => h("option", { value }))),
    field("Since (UTC)", "since", { type: "date" }),
    h("div.row",
      h("button.button.primary", "Filter"),
      Object.values(filters).some(Boolean) && h("a", { href: "/games" }, "Clear")));
}

async function live({ kind }, page) {
  const { games, total, more } = await get("/api/live", { kind, page });
  return {
    aside: total > 0 && h("span.badge.live", `${count(total)} live`),
    body: [
      games.length > 0 ? h("div.live-games", liveGames(games)) : h("p.empty", "No game is being played here now."),
      pager("Live games", page > 1 && ["Newer", { kind, page: page - 1 }], more && ["Older", { kind, page: more }]),
    ],
  };
}

async function record(filters, cursor) {
  const { games, more } = await get("/api/games", { ...filters, cursor, limit: GAMES_PER_PAGE });
  const filtered = Object.values(filters).some(Boolean);
  const nothing = filtered ? "No finished game fits these filters." : "No game has finished outside arenas yet.";
  return {
    body: [
      games.length > 0 ? h("ul.record", games.map(recorded)) : h("p.empty", nothing),
      pager("The record", cursor && ["Latest", filters], more && ["Older", { ...filters, cursor: more }]),
    ],
  };
}

function recorded(summary) {
  const { game, kind, players, message, ruling, ended_at: endedAt, tournament, match, rated } = summary;
  const result = resultOf(summary);
  return h("li", { "data-key": game }, h("a.tile", { href: `/games/${game}` },
    emblem(kind),
    h("span", h("strong", versus(players)), h("small.muted", caption({ game, kind, tournament, match, rated }))),
    h("span.ending",
      h("div", outcome(players, result), ruling && h("span.badge.bad", "overruled")),
      isRanked(result) && h("small", ranking(result, players)),
      h("small.muted", ruling?.message ?? message)),
    h("time.muted", { datetime: endedAt, title: new Date(endedAt).toLocaleString() }, ago(endedAt))));
}

function outcome(players, result) {
  const { winners, places } = result;
  if (!places) return "Does not count";
  if (isDrawn(result)) return "Drawn";
  return winners.length > 0 ? `${names(winners, players)} won` : `${names(seatsIn(1, places), players)} drew`;
}

function pager(list, ...steps) {
  const links = steps.filter(Boolean).map(([label, to]) => h("a.button.small", { href: address(to) }, label));
  return links.length > 0 && h("nav.row.pager", { "aria-label": `${list}: pages` }, links);
}
