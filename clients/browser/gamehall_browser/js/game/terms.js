// The terms of one game: its time, and the options in which it differs from the hall's.

import { label, spell } from "./words.js";

const TIME_OPTIONS = ["clock_s", "increment_s", "move_timeout_s"];
const UNITS_S = [["d", 86400], ["h", 3600], ["min", 60]];

/** The `[key, value]` of each option that is not the hall's own. @param about The kind's entry in /api/hall. */
export const chosenOptions = (options, about) =>
  Object.entries(options).filter(
    ([key, value]) => key !== "slots" && JSON.stringify(value) !== JSON.stringify(about.options[key]),
  );

/** "Size: 19". */
export const optionText = ([key, value]) =>
  `${label(key)}: ${typeof value === "boolean" ? (value ? "on" : "off") : spell(value)}`;

/** Short phrases, such as "15 min + 10 s". The times that a match sets are left out: they are beside its players. */
export function termsOf({ options = {}, time_controls: timeControls, untimed }, about) {
  const { clock_s: clockS, increment_s: incrementS, move_timeout_s: moveS } = options;
  const times = [
    clockS > 0 && (incrementS > 0 ? `${duration(clockS)} + ${duration(incrementS)}` : duration(clockS)),
    moveS > 0 && `${duration(moveS)} a move`,
  ];
  const others = chosenOptions(options, about).filter(([key]) => !TIME_OPTIONS.includes(key));
  return [...(timeControls || untimed ? [] : times.filter(Boolean)), ...others.map(optionText)];
}

function duration(seconds) {
  const [unit, size] = UNITS_S.find(([, each]) => seconds % each === 0) ?? ["s", 1];
  return `${seconds / size} ${unit}`;
}
