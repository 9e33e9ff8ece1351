/** The players of a small board: each one's colour, name and clock, and at the end its result. */

import { seatColour, seatSwatch } from "../../boards/seat-colours.js";
import { h } from "../../dom.js";
import { clock, ordinal } from "../../format.js";
import { about } from "../../hosted.js";
import { nameLink } from "../../names.js";
import { SHORT_OF_TIME_MS } from "../clocks.js";
import { isDrawn } from "../result.js";

const MOST_IN_A_COLUMN = 4;

/**
 * Returns the elements for `above` and `below` the board, with the first seat below, as boards are drawn.
 * `show(state, sinceMs)` takes any new state and the latest one's age, and `finish(result)` a Result.
 */
export function seatLines(entry, { nameOf, pathOf }) {
  const { kind, players, options } = entry;
  const game = about(kind) ?? {};
  const lines = players.map((name) => {
    const link = nameLink(pathOf(name, entry), nameOf(name));
    const figure = h("span.figure");
    return { element: h("div.seat", seatSwatch(), link, figure), figure };
  });
  const side = (some) =>
    h(players.length > MOST_IN_A_COLUMN ? "div.seats.crowded" : "div.seats", some.map(({ element }) => element));
  const half = Math.ceil(players.length / 2);
  let latest = { to_act: [] };

  function paint(slots) {
    for (const [seat, { element }] of lines.entries()) {
      element.style.setProperty("--seat", seatColour(game, seat, slots));
    }
  }

  function write(figure, text) {
    if (figure.textContent !== text) figure.textContent = text;
  }

  paint(options?.slots);
  return {
    above: side(lines.slice(half)),
    below: side(lines.slice(0, half)),
    show(state, sinceMs) {
      latest = state ?? latest;
      if (game.tick_ms && state?.view?.slots) paint(state.view.slots);
      if (game.tick_ms) return;
      lines.forEach(({ element, figure }, seat) => {
        const acts = latest.to_act.includes(seat);
        const hasClock = typeof latest.clocks_ms?.[seat] === "number";
        const leftMs = hasClock && latest.clocks_ms[seat] - (acts ? sinceMs : 0);
        element.classList.toggle("to-act", acts);
        element.classList.toggle("short", hasClock && acts && leftMs < SHORT_OF_TIME_MS);
        write(figure, hasClock ? clock(leftMs) : "");
      });
    },
    finish(result) {
      lines.forEach(({ element, figure }, seat) => {
        element.classList.remove("to-act", "short");
        element.classList.toggle("won", Boolean(result.places) && result.winners.includes(seat));
        write(figure, mark(result, seat));
      });
    },
  };
}

/** As on a score sheet: points for two players, and otherwise places. */
function mark(result, seat) {
  const { places } = result;
  if (!places || places.length === 1) return "";
  if (places.length > 2) return ordinal(places[seat]);
  if (isDrawn(result)) return "½";
  return places[seat] === 1 ? "1" : "0";
}
