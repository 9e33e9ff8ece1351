// What a game's page shows all through the game's life: the board, the players, and how things stand.

import { get, hall } from "../api.js";
import { loadBoard } from "../boards/index.js";
import { h, toast } from "../dom.js";
import { title } from "../format.js";
import { setTitle } from "../router.js";
import { playersPanel } from "./players.js";
import { pause } from "./record.js";
import { resultOf, verdict } from "./result.js";
import { capital, names } from "./words.js";

const ASK_IF_RATED_MS = [0, 2000];

/**
 * Fill `main` with a stage. The seat, the spectator and the replay put their own parts in its `notices`, `actions`,
 * `below` and `side`.
 * @param info `game`, `kind` and `players`, and where they are known `seat`, `options`, `tournament` and `act`.
 */
export async function openStage(main, info, signal) {
  const { game, kind, players, seat = null, act } = info;
  // A stored game may be of a kind that is no longer installed.
  const about = (await hall()).games[kind] ?? { seat_names: [], options: {} };
  const createBoard = await loadBoard(kind, about.renderer);
  signal.throwIfAborted();

  const isRealTime = about.tick_ms > 0;
  const setting = { seat, players, seatNames: about.seat_names.slice(0, players.length), act };
  setting.options = info.options ?? about.options;
  const panel = playersPanel({ ...setting, isRealTime, timeControls: info.time_controls }, signal);
  const phase = h("span.badge.live", "live");
  const tournament = h("a", { hidden: true });
  const arena = h("a", { hidden: true });
  const rating = h("span.muted.rating");
  const headline = h("strong");
  const reason = h("span.muted");
  const frame = h("div.board-frame");
  const notices = h("div.notices");
  const actions = h("div.actions.row");
  const below = h("div.below");
  const side = h("div.side.stack");
  const number = h("span.muted", `Game ${game}`);
  const heading = h("header.row", h("h1", title(kind)), number, phase, tournament, arena, rating, copyLink());
  main.replaceChildren(
    h(
      "div.stage",
      heading,
      notices,
      h("div.arena", frame, below),
      h("section.standing.card", panel.element, h("p.verdict", { role: "status" }, headline, reason), actions),
      h("div.extras.stack", side, about.rules && rulesCard(about.rules)),
    ),
  );

  let board;
  let hasPosition = false;
  let isFinished = false;
  function setBoard(changes) {
    board?.destroy?.();
    const container = h("div");
    frame.replaceChildren(container);
    board = createBoard(container, { ...setting, ...changes });
  }

  function announce(text) {
    if (text === headline.textContent) return;
    headline.textContent = text;
    setTitle(`${text} · ${title(kind)} ${game}`);
  }

  function turnInWords({ to_act }) {
    if (!to_act.length) return "The game is over";
    if (isRealTime) return seat === null || to_act.includes(seat) ? "Under way" : "You are out";
    return to_act.includes(seat) ? "Your move" : `${names(to_act, players)} to move`;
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
    announce(verdict(result, players, seat));
    const beginsWithName = players.some((name) => message.startsWith(`${name} `));
    reason.textContent = beginsWithName ? message : capital(message);
  }

  /** The players' previous game may be stored only after this one began, and may have been their last rated one. */
  async function askIfRated() {
    for (const waitMs of ASK_IF_RATED_MS) {
      await pause(waitMs, signal);
      const live = await get(`/api/live/${game}`, {}, { signal });
      if (isFinished) return;
      sayIfRated(live);
      if (!live.rated) return;
    }
  }

  if (!("ended_at" in info)) askIfRated().catch(() => {}); // The record of a game that has ended meanwhile tells.
  setBoard();
  announce("Joining…");
  linkTournament(info);
  signal.addEventListener("abort", () => board.destroy?.());

  return {
    about,
    isRealTime,
    notices,
    actions,
    below,
    side,
    linkTournament,
    sayIfRated,
    /** Say how the game ended, from its record, which knows more than the `end` event. */
    sayResult,
    hasPosition: () => hasPosition,
    /** Draw a state of the live game. `hasForfeited` if it goes on without the viewer. */
    show(state, canAct = false, hasForfeited = false) {
      hasPosition = true;
      board.show({ ...state, legal: canAct ? state.legal : undefined, can_act: canAct });
      panel.show(state, true);
      announce(hasForfeited ? "You have forfeited" : turnInWords(state));
      const offer = "draw_offer" in state ? `${players[state.draw_offer]} offers a draw` : "";
      reason.textContent = hasForfeited ? "The game goes on without you. Your place is shown when it ends." : offer;
    },
    /** Change to a spectator's board, which `review` draws on. */
    beginReview: (options) => setBoard({ seat: null, options }),
    /** Draw a state of the finished game. */
    review(state) {
      board.show({ ...state, can_act: false });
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
