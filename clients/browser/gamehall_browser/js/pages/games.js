/** Live games and the record. The filters and the page are in the address, so that a list can be linked to. */

import { get, hall } from "../api.js";
import { h, stylesheet } from "../dom.js";
import { emblem } from "../emblems.js";
import { ago, count } from "../format.js";
import { liveBoards } from "../game/live-board.js";
import { isDrawn, isRanked, ranking, resultOf, seatsIn } from "../game/result.js";
import { names } from "../game/words.js";
import { kindOptions } from "../kinds.js";
import { caption, panel, playerOf, versus } from "../listing.js";
import { go, setTitle } from "../router.js";
import { withNames } from "../sentences.js";

await stylesheet("/static/css/pages/games.css");

const FILTERS = ["kind", "player", "tournament", "arena", "reason", "since"];
const LIVE_FILTERS = ["kind", "player", "tournament"];
const COMMON_REASONS = ["resigned", "timeout", "disconnected", "quit", "protocol_error", "agreement", "checkmate",
  "adjudication"];
const GAMES_PER_PAGE = 25;
const BOARDS_PER_PAGE = 10;
/** Of /api/live. */
const LIVE_PER_ANSWER = 100;

/** Shows the lists of games. */
export default async function show(main, { query, signal }) {
  setTitle("Games");
  const { games, other_games: otherGames } = await hall();
  const kinds = Object.keys({ ...games, ...otherGames });
  signal.throwIfAborted();
  const filters = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) ?? ""]));
  const recordOnly = query.has("cursor") || FILTERS.some((name) => !LIVE_FILTERS.includes(name) && filters[name]);
  main.append(h("div.games.stack",
    h("h1", "Games"),
    filterForm(filters, kinds),
    !recordOnly && liveCard(filters, Math.max(1, Number.parseInt(query.get("page"), 10) || 1), signal),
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

function liveCard(filters, page, signal) {
  const boards = liveBoards(signal, { most: BOARDS_PER_PAGE });
  const skipped = (page - 1) * BOARDS_PER_PAGE;
  const card = panel("Live now", { signal, everyMs: 3000 }, async () => {
    const { games, total } = await get("/api/live", { ...filters, page: Math.floor(skipped / LIVE_PER_ANSWER) + 1 });
    const here = games.slice(skipped % LIVE_PER_ANSWER).slice(0, BOARDS_PER_PAGE);
    const none = Object.values(filters).some(Boolean) ? "No live game fits these filters." : "No game is live now.";
    const nothing = total > 0 ? "No live game is this far back." : none;
    boards.show(here);
    return {
      aside: total > 0 && h("span.badge.live", `${count(total)} live`),
      body: [
        h("p.empty.without-boards", here.length > 0 ? "Fetching the boards…" : nothing),
        pager("Live games",
          page > 1 && ["Newer", { ...filters, page: page - 1 }],
          total > skipped + BOARDS_PER_PAGE && ["Older", { ...filters, page: page + 1 }]),
      ],
    };
  });
  card.querySelector("header").after(boards.element);
  return card;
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
  const linked = (text) => withNames(text, players, (name) => playerOf(summary, name));
  return h("li.tile", { "data-key": game },
    emblem(kind),
    h("span",
      h("strong", versus(summary)),
      h("small.muted", h("a.whole", { href: `/games/${game}` }, caption({ game, kind, tournament, match, rated })))),
    h("span.ending",
      h("div", outcome(players, result, linked), ruling && h("span.badge.bad", "overruled")),
      isRanked(result) && h("small", withNames(ranking(result, players), players)),
      h("small.muted", withNames(ruling?.message ?? message, players))),
    h("time.muted", { datetime: endedAt, title: new Date(endedAt).toLocaleString() }, ago(endedAt)));
}

function outcome(players, result, linked) {
  const { winners, places } = result;
  if (!places) return "Does not count";
  if (isDrawn(result)) return "Drawn";
  return winners.length > 0
    ? [linked(names(winners, players)), " won"]
    : [linked(names(seatsIn(1, places), players)), " drew"];
}

function pager(list, ...steps) {
  const links = steps.filter(Boolean).map(([label, to]) => h("a.button.small", { href: address(to) }, label));
  return links.length > 0 && h("nav.row.pager", { "aria-label": `${list}: pages` }, links);
}
