/** Live games and the record. The filters and the page are in the address, so that a list can be linked to. */

import { get, hall } from "../api.js";
import { h, stylesheet } from "../dom.js";
import { emblem } from "../emblems.js";
import { ago, count } from "../format.js";
import { liveBoards } from "../game/live-board.js";
import { withLinks } from "../game/naming.js";
import { reasonInWords, reasonOf } from "../game/reasons.js";
import { isDrawn, isRanked, ranking, resultOf, seatsIn } from "../game/result.js";
import { names } from "../game/words.js";
import { kindOption, kindOptions } from "../kinds.js";
import { caption, panel, versus } from "../listing.js";
import { linkInGame } from "../names.js";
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
  const [kinds, otherKinds] = [Object.keys(games), Object.keys(otherGames)];
  signal.throwIfAborted();
  const filters = Object.fromEntries(FILTERS.map((name) => [name, query.get(name) ?? ""]));
  const recordOnly = query.has("cursor") || FILTERS.some((name) => !LIVE_FILTERS.includes(name) && filters[name]);
  main.append(h("div.games.stack",
    h("h1", "Games"),
    filterForm(filters, kinds, otherKinds),
    !recordOnly && liveCard(filters, Math.max(1, Number.parseInt(query.get("page"), 10) || 1), signal),
    panel("The record", { signal, everyMs: 10000 }, () => record(filters, query.get("cursor")))));
}

function address(parameters) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return query ? `/games?${query}` : "/games";
}

function filterForm(filters, kinds, otherKinds) {
  const field = (label, name, attributes) =>
    h("label.field", label, h("input", { name, value: filters[name], ...attributes }));
  function onsubmit(event) {
    event.preventDefault();
    go(address(Object.fromEntries([...new FormData(event.target)].map(([name, value]) => [name, value.trim()]))));
  }
  const others = [...new Set([...otherKinds, filters.kind])].filter((kind) => kind && !kinds.includes(kind));
  const choices = [kindOptions(kinds, filters.kind),
    others.length > 0 && h("optgroup", { label: "Not hosted" }, others.map((kind) => kindOption(kind, filters.kind)))];
  return h("form.filters", { onsubmit, role: "search" },
    h("label.field", "Game", h("select", { name: "kind" }, h("option", { value: "" }, "Any"), choices)),
    field("Player", "player", { maxlength: 100, autocapitalize: "off" }),
    field("Tournament", "tournament", { type: "number", min: 1 }),
    field("Arena", "arena", { type: "number", min: 1 }),
    field("Ending", "reason", { maxlength: 100, autocapitalize: "off", list: "reasons" }),
    h("datalist", { id: "reasons" }, COMMON_REASONS.map((reason) => h("option", { value: reasonInWords(reason) }))),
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
  const reason = reasonOf(filters.reason);
  const { games, more } = await get("/api/games", { ...filters, reason, cursor, limit: GAMES_PER_PAGE });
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
  return h("li.tile", { "data-key": game },
    emblem(kind),
    h("span",
      h("strong", versus(summary)),
      h("small.muted", h("a.whole", { href: `/games/${game}` }, caption({ game, kind, tournament, match, rated })))),
    h("span.ending",
      h("div", withLinks(summary, (called) => outcome(called, result)), ruling && h("span.badge.bad", "overruled")),
      isRanked(result) && h("small", withLinks(summary, (called) => ranking(result, called))),
      h("small.muted", withNames(ruling?.message ?? message, players, (name) => linkInGame(summary, name)))),
    h("time.muted", { datetime: endedAt, title: new Date(endedAt).toLocaleString() }, ago(endedAt)));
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
