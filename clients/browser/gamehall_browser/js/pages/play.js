// The way into a game: log in, and then challenge at once or choose how to find an opponent.

import { get, hall, poll } from "../api.js";
import { h, stylesheet } from "../dom.js";
import { emblem } from "../emblems.js";
import { title } from "../format.js";
import { summaryOf } from "../front/invitations.js";
import { WATCH_ONLY } from "../front/welcome.js";
import { connectionNotice } from "../game/connection-notice.js";
import { showOpponents } from "../game/opponents.js";
import { fromJson, humanTime } from "../game/options.js";
import { enter, isNameInUse, playing, session, walkAway } from "../game/session.js";
import { rulesCard } from "../game/stage.js";
import { trouble } from "../game/words.js";
import { identity } from "../identity.js";
import { kindOptions } from "../kinds.js";
import { plainName, playerLink } from "../names.js";
import { go, setTitle } from "../router.js";
import { withNames } from "../sentences.js";

await stylesheet("/static/css/play.css");

const STATUS_POLL_MS = 10_000;
const MAX_KIND_BUTTONS = 8;
const { socket } = session;

export default async function show(main, { params: { kind }, query, signal }) {
  const { games, other_games: otherGames, registered_only, watch_only } = await hall();
  const game = Object.hasOwn(games, kind) && games[kind];
  if (playing() && session.seat.hasForfeited) walkAway();
  const inUse = game && !watch_only && socket.status.state === "closed" && (await isNameInUse());
  if (signal.aborted) return;
  setTitle(`Play ${title(kind)}`);
  const kinds = kindLinks(Object.keys(games), kind);
  const who = h("p.muted");
  const body = h("div.stack");
  const refusal = Object.hasOwn(otherGames, kind) ? `does not host ${title(kind)}` : `has no game called ${kind}`;
  const headline = h("h1", game ? `Play ${title(kind)}` : `This hall ${refusal}`);
  const heading = h("header", game && emblem(kind), h("div", headline, game && h("p", summaryOf(game)), who));
  const isOnlyGame = game && Object.keys(games).length === 1;
  const choice = h("nav.kinds.row", { "aria-label": "Kinds of game" }, kinds);
  const page = h("div.play.stack", heading, isOnlyGame ? null : choice);
  main.replaceChildren(page);
  if (!game) return;
  if (watch_only) return page.append(h("p.notice", WATCH_ONLY), h("div", rulesCard(game.rules)));

  const enterButton = (text, how) => h("button.button", { onclick: () => enter(how).catch(() => {}) }, text);
  const asGuest = () => identity().name && !registered_only && enterButton("Play as a guest", { asGuest: true });
  const signIn = () => h("a.button", { href: "/account" }, "Sign in");
  const notice = connectionNotice(socket, signal, enterButton("Connect again"), asGuest(), signIn());
  page.append(notice, drainingNotice(signal), body, rulesCard(game.rules));
  const say = (text, ...choices) => body.replaceChildren(h("div.notice.row", h("span", text), choices));

  if (registered_only && !identity().token) return say("Only registered players can play in this hall.", signIn());

  const asked = new URLSearchParams(query);
  let visit = null;

  /** A new connection is in no queue and at no table, so each one starts the choice afresh. */
  async function onStatus({ state }) {
    visit?.abort();
    who.replaceChildren();
    if (state !== "online") return body.replaceChildren(state === "connecting" ? h("p.empty", "Connecting…") : "");
    visit = new AbortController();
    who.append("You are here as ", h("strong", playerLink(session.name)), ". ", h("a", { href: "/account" }, "Change"));
    if (playing()) {
      socket.on("end", () => onStatus(socket.status), AbortSignal.any([signal, visit.signal]));
      return say("Finish your game first.", h("a.button.primary", { href: `/games/${playing()}` }, "Go to it"));
    }
    await offerGames(body, { kind, game, asked, signal: AbortSignal.any([signal, visit.signal]) });
  }

  signal.addEventListener("abort", () => playing() || socket.request("unseek").catch(() => {}));
  if (inUse) {
    const { name } = identity();
    const warning = [playerLink(name), " is connected already, perhaps as your bot. Playing here disconnects it."];
    say(warning, enterButton(["Play here as ", plainName(name)]), asGuest());
  } else {
    enter().catch(() => {}); // The notice says why.
    onStatus(socket.status);
  }
  socket.on("status", onStatus, signal);
}

/** A button for each kind of game, or a menu if they are many. */
function kindLinks(kinds, current) {
  const address = (kind) => `/play/${encodeURIComponent(kind)}`;
  const link = (kind) =>
    h("a.button", { href: address(kind), "aria-current": kind === current && "page" }, title(kind));
  if (kinds.length <= MAX_KIND_BUTTONS) return kinds.map(link);
  const menu = h("select", { "aria-label": "Kind of game" }, kindOptions(kinds, current));
  return [menu, h("button.button", { onclick: () => go(address(menu.value)) }, "Change game")];
}

function drainingNotice(signal) {
  const notice = h("p.notice", { role: "status" });
  poll(signal, STATUS_POLL_MS, async () => {
    const { draining } = await get("/api/health", {}, { signal });
    notice.textContent = draining ? "The hall is being drained for upkeep, so no new game starts for now." : "";
  });
  return notice;
}

async function offerGames(body, { kind, game, asked, signal }) {
  const opponent = asked.get("opponent");
  const options = asked.has("options") ? fromJson(asked.get("options")) : humanTime(game);
  const choices = h("div");
  let refusal = "";
  if (opponent) {
    body.replaceChildren(h("p.empty", "Challenging ", plainName(opponent), "…"));
    try {
      return await socket.request("play", { opponent, game: kind, options });
    } catch (error) {
      const why = withNames(trouble(error), [opponent]);
      refusal = h("p.notice.bad", { role: "alert" }, "You cannot play ", playerLink(opponent), " now. ", why);
    }
  }
  const showTable = game.max_seats > game.min_seats && (await import("../game/table.js")).default;
  if (signal.aborted) return;
  body.replaceChildren(refusal, choices);
  const request = (command, args) => socket.request(command, args);
  const on = (event, listener) => socket.on(event, listener, signal);
  (showTable || showOpponents)(choices, { kind, game, request, on, signal });
}
