// Who sits where, whose turn it is, and their clocks.

import { seatColour, seatSwatch } from "../boards/seat-colours.js";
import { h, update } from "../dom.js";
import { clock, figure, ordinal } from "../format.js";
import { Clocks, SHORT_OF_TIME_MS } from "./clocks.js";
import { timeControlText } from "./time-control.js";
import { capital } from "./words.js";

const REDRAW_MS = 100;

/**
 * `show(state, isLive)` follows a state, and `finish(result)` stops the clocks and shows places and scores.
 * `face(seat)` says whose side of the board is the near one.
 */
export function playersPanel(setting, { about, isRealTime, timeControls, link }, signal) {
  const { players, seatNames, seat: mine, options } = setting;
  const rows = players.map((name, seat) => {
    const dot = seatSwatch(seatColour(about, seat, options.slots));
    // A game that does not name its seats numbers them, which tells a person nothing.
    const side = /\D/.test(seatNames[seat] ?? "") && capital(seatNames[seat]);
    const control = timeControls && timeControlText(timeControls[seat]);
    const note = [side, control, seat === mine && "you"].filter(Boolean).join(" · ");
    const badges = h("span.badges");
    const score = h("span.score", { hidden: true });
    const time = h("span.clock", { role: "timer", "aria-label": `${name}'s clock`, hidden: true });
    const who = h("span.who", link(seat), h("small.muted", h("span.side-name", note), " ", badges));
    const element = h("li", dot, who, score, time);
    return { element, dot, badges, score, time };
  });
  const clocks = new Clocks(mine, options);
  let running = false;

  function drawClocks() {
    rows.forEach(({ time }, seat) => {
      const ms = clocks.leftMs(seat, running);
      time.hidden = ms === undefined;
      const text = time.hidden ? "" : clock(Math.max(0, ms));
      if (text !== time.textContent) time.textContent = text;
      time.classList.toggle("short", running ? ms < SHORT_OF_TIME_MS : ms <= 0);
    });
  }

  function paint(slots) {
    rows.forEach(({ dot }, seat) => dot.style.setProperty("--seat", seatColour(about, seat, slots)));
  }

  if (!isRealTime) {
    const timer = setInterval(() => running && drawClocks(), REDRAW_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  return {
    element: h("ol.players", { "aria-label": "Players" }, rows.map(({ element }) => element)),
    face: (near) => rows.forEach(({ element }, seat) => element.classList.toggle("near", seat === near)),
    /** Take in a spectator's state as it arrives. */
    correctClocks: (state) => clocks.correct(state),
    show(state, isLive) {
      running = isLive;
      if (isRealTime && state.view?.slots) paint(state.view.slots);
      const hasForfeited = (seat) => Boolean(state.forfeits?.some((forfeit) => forfeit.seat === seat));
      rows.forEach(({ element, badges }, seat) => {
        const acts = state.to_act.includes(seat);
        element.classList.toggle("to-act", acts && !isRealTime);
        element.classList.toggle("out", isRealTime ? !acts && state.to_act.length > 0 : hasForfeited(seat));
        if (isLive) update(badges, hasForfeited(seat) && forfeitBadge());
      });
      if (isRealTime) return;
      clocks.show(state);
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
        time.hidden = clocks.leftMs(seat, false) === undefined;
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
