/** Numbers, times and names as people read them. */

const TITLES = new Map([["tictactoe", "Tic-tac-toe"]]);
const UNITS_S = [["year", 31536000], ["month", 2592000], ["day", 86400], ["hour", 3600], ["minute", 60]];
const relative = new Intl.RelativeTimeFormat("en");
const grouped = new Intl.NumberFormat("en");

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

/** A kind of game, or any other identifier, as a heading: "sealed_bids" is "Sealed bids". */
export function title(kind) {
  return TITLES.get(kind) ?? kind.charAt(0).toUpperCase() + kind.slice(1).replace(/[-_]/g, " ");
}
