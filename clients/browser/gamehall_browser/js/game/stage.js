// What a game's page shows all through the game's life: the board, the players, and how things stand.

import { get } from "../api.js";
import { describeKind, isBuiltIn, loadBoard, refuseToAct } from "../boards/index.js";
import { seatColour, seatVariables } from "../boards/seat-colours.js";
import { h, toast, update } from "../dom.js";
import { title } from "../format.js";
import { linkInGame } from "../names.js";
import { setTitle } from "../router.js";
import { withNames } from "../sentences.js";
import { boardFrame, followTop } from "./board-frame.js";
import { moveList } from "./moves.js";
import { linker, withLinks } from "./naming.js";
import { playersPanel } from "./players.js";
import { pause } from "./record.js";
import { resultOf, verdict } from "./result.js";
import { termsOf } from "./terms.js";
import { capital, names } from "./words.js";

const ASK_IF_RATED_MS = [0, 2000];

/**
 * Fill `main` with a stage. The seat, the spectator and the replay put their own parts in its `notices`, `actions`,
 * `below` and `side`, and fill its list of `moves`, which a game in real time does not have.
 * @param info `game`, `kind` and `players`, and where they are known `seat`, `options`, `tournament` and `act`.
 */
export async function openStage(main, info, signal) {
  const { game, kind, players, seat = null, act = refuseToAct } = info;
  const about = await describeKind(kind);
  const createBoard = await loadBoard(kind, about.renderer);
  signal.throwIfAborted();

  const isRealTime = (info.tick_ms ?? about.tick_ms) > 0;
  const hasSides = players.length === 2 && !isRealTime;
  const setting = { seat, players, seatNames: about.seat_names.slice(0, players.length), act };
  setting.options = info.options ?? about.options;
  const timeControls = info.time_controls;
  const panel = playersPanel(setting, { about, isRealTime, timeControls, link: linker(info) }, signal);
  const colours = players.map((_, each) => seatColour(about, each, setting.options.slots));
  const moves = isRealTime ? null : moveList(players, colours, linker(info));
  const phase = h("span.badge.live", "live");
  const tournament = h("a", { hidden: true });
  const arena = h("a", { hidden: true });
  const rating = h("span.muted.rating");
  const headline = h("strong");
  const reason = h("span.muted");
  const frame = boardFrame(createBoard, sizeFrame, signal);
  const notices = h("div.notices");
  const actions = h("div.actions");
  const below = h("div.below");
  const side = h("div.side.stack");
  const facts = h("p.row", h("span.muted", `Game ${game}`), phase, tournament, arena, rating);
  const terms = termsOf(info, about).map((text) => h("span", { title: text }, text));
  const termsLine = terms.length > 0 && h("p.row.game-terms", terms);
  const heading = h("header", h("h1", title(kind)), copyLink(), termsLine, facts);
  const status = h("div.status", h("p.verdict", { role: "status" }, headline, reason), actions);
  const element = h(
    `div.stage${hasSides ? ".two-sides" : ""}${isRealTime ? ".real-time" : ""}${isBuiltIn(kind) ? "" : ".any-shape"}`,
    { style: { ...seatVariables(about), "--player-rows": Math.ceil(players.length / 2) } },
    heading,
    notices,
    h("div.arena", hasSides && panel.element, frame.element),
    h("div.standing.card", !hasSides && panel.element, moves?.element, below, status),
    h("div.extras.stack", side, about.rules && rulesCard(about.rules)),
  );
  main.replaceChildren(element);
  followTop(element, signal);

  /** The live game's last state, as the board is to draw it. */
  let latest = null;
  let isLookingBack = false;
  let isFinished = false;
  let announced = "";

  function sizeFrame(width, height) {
    element.style.setProperty("--board-width", `${width}px`);
    element.style.setProperty("--board-height", `${height}px`);
  }

  /** Our own boards stay the same way up in the replay. A renderer can go only by the `seat` that it is given. */
  function setBoard(changes) {
    const next = { ...setting, ...changes };
    const nearSeat = (isBuiltIn(kind) ? seat : next.seat) ?? 0;
    panel.face(nearSeat);
    frame.open({ ...next, nearSeat }, next.seat !== null && !isBuiltIn(kind));
  }

  /** @param write Gives the headline for a list of the players' names. */
  function announce(write) {
    const text = write(players);
    if (text === announced) return;
    announced = text;
    headline.replaceChildren(...withLinks(info, write));
    setTitle(`${text} · ${title(kind)} ${game}`);
  }

  function turnInWords({ to_act }, called) {
    if (!to_act.length) return "The game is over";
    if (isRealTime) return seat === null || to_act.includes(seat) ? "Under way" : "You are out";
    if (to_act.includes(seat)) return "Your move";
    return to_act.length > 2 ? `${to_act.length} players to move` : `${names(to_act, called)} to move`;
  }

  function linkTournament({ tournament: id, match }) {
    const textContent = `${match ? "Match" : "Tournament"} ${id}`;
    if (id) Object.assign(tournament, { href: `/tournaments/${id}`, textContent, hidden: false });
  }

  /** An arena has ratings of its own, so its games lead there instead. */
  function sayIfRated({ rated, why_unrated, arena: id }) {
    if (id) Object.assign(arena, { href: `/arenas/${id}`, textContent: `Arena ${id}`, hidden: false });
    else rating.textContent = rated ? "Rated" : `Not rated: ${why_unrated}`;
  }

  function sayResult(end) {
    const result = resultOf(end);
    const message = end.ruling ? `Overruled. As played: ${end.message}` : end.message;
    panel.finish(result);
    announce((called) => verdict(result, called, seat));
    const beginsWithName = players.some((name) => message.startsWith(`${name} `));
    update(reason, withNames(beginsWithName ? message : capital(message), players, (name) => linkInGame(info, name)));
  }

  /** The players' previous game may be stored only after this one began, and may have been their last rated one. */
  async function askIfRated() {
    for (const waitMs of ASK_IF_RATED_MS) {
      await pause(waitMs, signal);
      if (isFinished) return;
      const live = await get(`/api/live/${game}`, {}, { signal });
      if (isFinished) return;
      sayIfRated(live);
      if (!live.rated) return;
    }
  }

  if (!("ended_at" in info)) askIfRated().catch(() => {}); // The record of a game that has ended meanwhile tells.
  setBoard();
  announce(() => "Joining…");
  linkTournament(info);

  return {
    about,
    isRealTime,
    heading,
    moves,
    colours,
    notices,
    actions,
    below,
    side,
    linkTournament,
    sayIfRated,
    /** Say how the game ended, from its record, which knows more than the `end` event. */
    sayResult,
    hasPosition: () => latest !== null,
    correctClocks: panel.correctClocks,
    /** Draw a state of the live game. `hasForfeited` if it goes on without the viewer. */
    show(state, canAct = false, hasForfeited = false) {
      latest = { ...state, legal: canAct ? state.legal : undefined, can_act: canAct };
      if (!isLookingBack) frame.show(latest);
      panel.show(state, true);
      moves?.observe(state);
      announce((called) => (hasForfeited ? "You have forfeited" : turnInWords(state, called)));
      const offer = "draw_offer" in state && withLinks(info, (called) => `${called[state.draw_offer]} offers a draw`);
      update(reason, hasForfeited ? "The game goes on without you. Your place is shown when it ends." : offer);
    },
    /** Keep the board at an earlier state of the live game, or with null bring it back to the latest. */
    lookAt(state) {
      isLookingBack = state !== null;
      frame.show(isLookingBack ? { ...state, legal: undefined, can_act: false } : latest);
    },
    /** Change to a spectator's board, which `review` draws on. */
    beginReview: (options) => setBoard({ seat: null, options, act: refuseToAct }),
    /** Draw a state of the finished game. */
    review(state) {
      frame.show({ ...state, can_act: false });
      panel.show(state, false);
    },
    /** Say how the game ended, from an `end` event or its record. */
    finish(end) {
      isFinished = true;
      if (end.void) rating.textContent = "";
      Object.assign(phase, { className: "badge", textContent: end.void ? "void" : "finished" });
      sayResult(end);
      notices.replaceChildren();
      actions.replaceChildren();
    },
  };
}

/** The hall's own words, in which `code` is in backticks. */
export const withCode = (text) => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

/** A game's rules, folded away. They are a docstring: paragraphs, with `code` in backticks. */
export function rulesCard(rules, heading = "Rules") {
  const paragraph = (text) => h("p", withCode(text));
  return h("details.rules.card", h("summary", heading), rules.split(/\n\s*\n/).map(paragraph));
}

function copyLink() {
  async function onclick() {
    const link = location.origin + location.pathname + location.search;
    try {
      await navigator.clipboard.writeText(link);
      toast("The link is copied.");
    } catch {
      prompt("Copy this link:", link); // There is no clipboard without TLS.
    }
  }
  return h("button.button.small.copy-link", { onclick }, "Copy link");
}
