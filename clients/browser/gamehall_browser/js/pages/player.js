/** A player's page. With `tournament`, it has only that tournament's games; a match's engines have no other page. */

import { get, hall, poll } from "../api.js";
import { h, stylesheet, update } from "../dom.js";
import { liveBoards } from "../game/live-board.js";
import { playerPath } from "../names.js";
import { Filters } from "../player/filters.js";
import { gameList } from "../player/games.js";
import { headToHead } from "../player/head-to-head.js";
import { heading } from "../player/heading.js";
import { ratingChart } from "../player/rating-chart.js";
import { Results } from "../player/results.js";
import { competitions, kindList, ladderRows } from "../player/sidebar.js";
import { go, setTitle } from "../router.js";

await stylesheet("/static/css/pages/player.css");

const RECORD_EVERY_MS = 10000;
const LIVE_EVERY_MS = 3000;
const MAX_BOARDS = 4;

export default async function show(main, { query, signal }) {
  const who = { name: query.get("name")?.trim(), tournament: query.get("tournament") };
  if (!who.name) {
    setTitle("Find a player");
    return main.append(h("div.player-page.stack", h("h1", "Find a player"), finder()));
  }
  const [first, { games: offered }] = await Promise.all([get("/api/player", who, { signal }), hall()]);
  signal.throwIfAborted();
  let player = withHouse(first, offered);
  let ladders = new Map();
  let isPlaying = false;
  const match = player.tournament?.match ? player.tournament.id : null;
  const element = h("div.player-page.stack");
  const filters = new Filters(element, who, query);
  const results = new Results(who, signal, draw);
  const chart = ratingChart(player.name, signal);
  const games = gameList(who, match, filters, signal);
  const opponents = headToHead(results, match, filters);
  const boards = liveBoards(signal, { most: MAX_BOARDS, pathOf: (name) => playerPath(name, match) });
  const [top, kinds, events] = [h("header.card"), h("div.kinds"), h("div.events.stack")];
  const live = h("section.card.playing", { "aria-label": "Playing now" }, h("h2", "Playing now"), boards.element);
  const lists = h("div.lists", games.element, opponents.element);
  const nothing = h("div.card.empty.stack", h("p", "No finished game is on record under this name."), finder());

  function draw() {
    const hasGames = player.kinds.length > 0;
    update(top, heading(player, results, isPlaying));
    update(kinds, hasGames && kindList(player, filters));
    update(events, competitions(player, ladders));
    lists.hidden = !hasGames;
    nothing.hidden = hasGames || isPlaying || events.hasChildNodes();
    chart.show(player, filters.kind);
    opponents.draw();
  }

  setTitle(player.name);
  const middle = h("div.middle", live, chart.element, lists, nothing);
  element.append(top, h("div.columns", h("div.side", kinds, events), middle));
  main.append(element);
  filters.onChange = () => {
    draw();
    games.load();
  };
  draw();

  let isFresh = true;
  poll(signal, RECORD_EVERY_MS, async () => {
    if (!isFresh) player = withHouse(await get("/api/player", who, { signal }), offered);
    isFresh = false;
    draw();
    if (player.kinds.length > 0) await Promise.all([games.load(), results.follow(player)]);
  });
  poll(signal, LIVE_EVERY_MS, async () => {
    const answer = await get("/api/live", { player: who.name, tournament: who.tournament }, { signal });
    boards.show(answer.games);
    if (isPlaying === answer.total > 0) return;
    isPlaying = answer.total > 0;
    draw();
  });
  ladders = await ladderRows(player, signal);
  draw();
}

/** The record knows a house player only by its games. */
function withHouse(player, offered) {
  if (player.tournament?.match || player.status !== "unknown") return player;
  const isIt = (name) => name.toLowerCase() === player.name.toLowerCase();
  const name = Object.values(offered)
    .flatMap(({ house }) => house)
    .find(isIt);
  return name ? { ...player, name, status: "house" } : player;
}

function finder() {
  function onsubmit(event) {
    event.preventDefault();
    go(playerPath(event.target.elements.name.value.trim()));
  }
  const attributes = { name: "name", required: true, maxlength: 100, autocapitalize: "off", spellcheck: "false" };
  return h(
    "form.row.finder",
    { onsubmit, role: "search" },
    h("input", { ...attributes, placeholder: "A player's name", "aria-label": "A player's name" }),
    h("button.button", "Find"),
    h("a", { href: "/leaderboards" }, "Leaderboards"),
  );
}
