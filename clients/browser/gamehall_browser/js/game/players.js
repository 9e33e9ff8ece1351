// Who sits where, whose turn it is, and their clocks.

import { h, update } from "../dom.js";
import { clock, figure, ordinal } from "../format.js";
import { timeControlText } from "./time-control.js";
import { capital } from "./words.js";

const REDRAW_MS = 100;
const SHORT_OF_TIME_MS = 20_000;

/** `show(state, isLive)` follows a state, and `finish(result)` stops the clocks and shows places and scores. */
export function playersPanel({ players, seatNames, seat: mine, options, isRealTime, timeControls }, signal) {
  const rows = players.map((name, seat) => {
    const swatch = h("span.swatch", { "data-side": seatNames[seat] });
    // A game that does not name its seats numbers them, which tells a person nothing.
    const side = /\D/.test(seatNames[seat] ?? "") && capital(seatNames[seat]);
    const control = timeControls && timeControlText(timeControls[seat]);
    const note = [side, control, seat === mine && "you"].filter(Boolean).join(" · ");
    const badges = h("span.badges");
    const score = h("span.score", { hidden: true });
    const time = h("span.clock", { role: "timer", "aria-label": `${name}'s clock`, hidden: true });
    const element = h("li", swatch, h("span.who", h("bdi", name), h("small.muted", note, " ", badges)), score, time);
    return { element, swatch, badges, score, time };
  });
  let state = { to_act: [] };
  let running = false;
  let turn = "";
  let turnBegan = 0;
  let heardAt = 0;
  const hasClock = (seat) => typeof state.clocks_ms?.[seat] === "number";

  function leftMs(seat) {
    const runs = running && state.to_act.includes(seat);
    const now = performance.now();
    const gameMs = hasClock(seat) ? state.clocks_ms[seat] - (runs ? now - turnBegan : 0) : undefined;
    if (!runs || seat !== mine || !state.time_ms) return gameMs;
    const moveMs = state.time_ms - (now - heardAt);
    return gameMs === undefined || moveMs < SHORT_OF_TIME_MS ? Math.min(moveMs, gameMs ?? Infinity) : gameMs;
  }

  function drawClocks() {
    rows.forEach(({ time }, seat) => {
      const ms = leftMs(seat);
      time.hidden = ms === undefined;
      const text = time.hidden ? "" : clock(Math.max(0, ms));
      if (text !== time.textContent) time.textContent = text;
      time.classList.toggle("short", running && ms < SHORT_OF_TIME_MS);
    });
  }

  /** `clocks_ms` is as of the start of the turn, which after a draw offer or a resume was some time ago. */
  function noteTurn() {
    heardAt = performance.now();
    if (turn !== (turn = JSON.stringify([state.to_act, state.clocks_ms]))) turnBegan = heardAt;
    if (!state.time_ms || !hasClock(mine)) return;
    const allowedMs = Math.min(options.move_timeout_s * 1000 || Infinity, state.clocks_ms[mine]);
    turnBegan = heardAt - Math.max(0, allowedMs - state.time_ms);
  }

  function paint(slots) {
    rows.forEach(({ swatch }, seat) => swatch.style.setProperty("--seat", `var(--seat-${slots?.[seat] ?? seat})`));
  }

  paint(options.slots);
  if (!isRealTime) {
    const timer = setInterval(() => running && drawClocks(), REDRAW_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  return {
    element: h("ol.players", { "aria-label": "Players" }, rows.map(({ element }) => element)),
    show(next, isLive) {
      [state, running] = [next, isLive];
      if (isRealTime && state.view?.slots) paint(state.view.slots);
      const hasForfeited = (seat) => Boolean(state.forfeits?.some((forfeit) => forfeit.seat === seat));
      rows.forEach(({ element, badges }, seat) => {
        const acts = state.to_act.includes(seat);
        element.classList.toggle("to-act", acts && !isRealTime);
        element.classList.toggle("out", isRealTime ? !acts && state.to_act.length > 0 : hasForfeited(seat));
        if (isLive) update(badges, hasForfeited(seat) && forfeitBadge());
      });
      if (isRealTime) return;
      noteTurn();
      drawClocks();
    },
    finish(result) {
      running = false;
      rows.forEach(({ element, badges, score, time }, seat) => {
        element.classList.remove("to-act");
        badges.replaceChildren(...badgesFor(result, seat));
        score.hidden = !result.scores;
        if (result.scores) score.replaceChildren(h("small.muted", "score "), figure(result.scores[seat]));
        score.title = result.scores?.[seat] ?? "";
        time.hidden = !hasClock(seat);
      });
    },
  };
}

const forfeitBadge = () => h("span.badge.bad", "forfeited");

function badgesFor({ winners, places, forfeited }, seat) {
  if (!places || places.length <= 2) return winners.includes(seat) ? [h("span.badge.good", "won")] : [];
  const place = h(places[seat] === 1 ? "span.badge.good" : "span.badge", ordinal(places[seat]));
  return forfeited.includes(seat) ? [place, " ", forfeitBadge()] : [place];
}
