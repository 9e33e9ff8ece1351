/** Keeps the showing's place: the round and the settings in the address, and each board's step in the history. */

import { SPEEDS } from "./pace.js";
import { BOARDS_AT_ONCE, CLOSING, OPENING } from "./showing.js";

/** Browsers limit how often a page may rewrite its history. */
const STEPS_EVERY_MS = 1000;

/** Takes the showing to the place that the page was left at. Returns a function that notes each newer place. */
export function keepPlace(showing, query) {
  const usual = settingsOf(showing);
  const among = (choices, key) => choices.find((choice) => String(choice) === query.get(key));
  const round = query.get("round") ?? "";
  showing.speed = among(SPEEDS, "speed") ?? showing.speed;
  showing.boardsAtOnce = among(BOARDS_AT_ONCE, "boards") ?? showing.boardsAtOnce;
  showing.isAuto = query.get("auto") !== "no";
  showing.goTo(round === "end" ? CLOSING : /^\d+$/.test(round) ? Number(round) : OPENING);
  if (history.state?.showing) showing.restore(history.state.showing);

  let [noted, notedAt] = ["", -Infinity];
  return (isUrgent) => {
    if (!isUrgent && performance.now() - notedAt < STEPS_EVERY_MS) return;
    const [settings, { progress }] = [settingsOf(showing), showing];
    const place = JSON.stringify([settings, progress]);
    notedAt = performance.now();
    if (place === noted) return;
    const url = new URL(location);
    for (const [key, value] of Object.entries(settings)) {
      if (value === usual[key]) url.searchParams.delete(key);
      else url.searchParams.set(key, value);
    }
    try {
      history.replaceState({ showing: progress }, "", url);
      noted = place;
    } catch {
      // Safari refuses while a key is held down. The next call tries again.
    }
  };
}

const settingsOf = ({ round, speed, isAuto, boardsAtOnce }) => ({
  round: round === CLOSING ? "end" : round,
  speed,
  auto: isAuto ? "yes" : "no",
  boards: boardsAtOnce,
});
