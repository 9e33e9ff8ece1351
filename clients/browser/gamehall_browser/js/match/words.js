/** A match and its figures, in words. */
import { count } from "../format.js";
import { label } from "../game/words.js";
import { withNames } from "../sentences.js";

const signedFormat = (digits) =>
  new Intl.NumberFormat("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
    signDisplay: "exceptZero",
  });
const [tenths, hundredths] = [signedFormat(1), signedFormat(2)];
const percent = new Intl.NumberFormat("en", { style: "percent", minimumFractionDigits: 1 });

const NO_FIGURE = "–";

/** "Match", or with more than two players "League match of 4". */
export const kindOfMatch = (format, players) => (players > 2 ? `${label(format)} match of ${players}` : "Match");

/** `gamehall match` calls a match "ann vs bob". This keeps those names whole, each as `show` gives it. */
export const matchTitle = (title, show) => withNames(title, title.includes(" vs ") ? title.split(" vs ") : [], show);

/** "120 of 400 games". A match's rounds are its pairs. */
export function gamesSoFar({ round, rounds, status }) {
  const isOver = ["finished", "cancelled"].includes(status);
  return isOver || !rounds ? count(2 * round, "game") : `${count(2 * round)} of ${count(2 * rounds, "game")}`;
}

export const eloText = (elo) => (elo === null ? NO_FIGURE : tenths.format(elo));

export const errorText = (error) => (error === null ? "" : ` ± ${error.toFixed(1)}`);

export const llrText = (llr) => hundredths.format(llr);

export const percentText = (share) => (Number.isFinite(share) ? percent.format(share) : NO_FIGURE);
