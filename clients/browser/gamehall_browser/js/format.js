/** Numbers, times and names as people read them. */

import { about } from "./hosted.js";

const UNITS_S = [["year", 31536000], ["month", 2592000], ["day", 86400], ["hour", 3600], ["minute", 60]];
const relative = new Intl.RelativeTimeFormat("en");
const grouped = new Intl.NumberFormat("en");
const rounded = new Intl.NumberFormat("en", {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
  signDisplay: "negative",
});
const ORDINALS = ["1st", "2nd", "3rd"];
const FAMILIES = new Map([["openspiel", "OpenSpiel"]]);

/** A chess clock's face: "1:02:03", "4:05", and tenths below ten seconds, "0:09.4". */
export function clock(ms) {
  const tenths = Math.floor(Math.max(0, ms) / 100);
  if (tenths < 100) return `0:0${(tenths / 10).toFixed(1)}`;
  const [hours, minutes, seconds] = [tenths / 36000, (tenths / 600) % 60, (tenths / 10) % 60].map(Math.floor);
  const pad = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${pad(minutes)}:${pad(seconds)}` : `${minutes}:${pad(seconds)}`;
}

/** "5 minutes ago", "in 2 hours" or "just now". */
export function ago(iso) {
  const seconds = (new Date(iso) - Date.now()) / 1000;
  const [unit, length] = UNITS_S.find(([, length]) => Math.abs(seconds) >= length) ?? [];
  return unit ? relative.format(Math.trunc(seconds / length), unit) : "just now";
}

/** "10,000"; or with a noun, "1 game" and "2 games". */
export function count(number, noun) {
  return noun ? `${grouped.format(number)} ${noun}${number === 1 ? "" : "s"}` : grouped.format(number);
}

/** A game's score, which may be any finite number, in a few characters: "1,250", "0.333" or "1.50e+12". */
export function figure(score) {
  const size = Math.abs(score);
  return size >= 1e9 || (size > 0 && size < 1e-4) ? score.toExponential(2) : rounded.format(score);
}

/** A place in a game: "1st" to "6th". */
export function ordinal(place) {
  return ORDINALS[place - 1] ?? `${place}th`;
}

/** A kind of game as a heading: "Sealed bids", or "Connect four (OpenSpiel)". */
export function title(kind) {
  return familyOf(kind) ? `${shortTitle(kind)} (${familyOf(kind)})` : shortTitle(kind);
}

/** The same without the family, for where that is said already. */
export function shortTitle(kind) {
  return about(kind)?.title || asWords(kind.slice(kind.indexOf(".") + 1));
}

/** What comes before the dot in the name of a kind, as a heading. It is empty if there is no dot. */
export function familyOf(kind) {
  const family = kind.slice(0, Math.max(0, kind.indexOf(".")));
  return FAMILIES.get(family) ?? asWords(family);
}

const asWords = (name) => name.charAt(0).toUpperCase() + name.slice(1).replace(/[-_]/g, " ");
