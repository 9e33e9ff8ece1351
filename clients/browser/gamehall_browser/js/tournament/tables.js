/** The tables of one round, or all those of one entrant, in a tournament of three seats or more. */
import { h } from "../dom.js";
import { blockOf, chooser, roundName, section } from "./marks.js";
import { mayUse } from "./powers.js";
import { progress, roundChooser } from "./rounds.js";
import { tableSheet } from "./table-sheet.js";

/** A round of 256 has up to 86 tables, each of up to 100 games, so they are shown a block at a time. */
const MAX_TABLES = 12;
const KEY =
  "Each game shows the place, and below it any score. " +
  "It gives a point for each seat that is placed lower, and a half for each that is level.";

/** The choices that bring a table into view. */
export const choicesFor = ({ round, board }) => ({ round, entrant: 0, tables: Math.floor((board - 1) / MAX_TABLES) });

/** @param choices `entrant` counts from 1, and 0 is everybody. `tables` is the block. */
export function tables(books, choices) {
  const entrant = choices.entrant ? choices.entrant - 1 : null;
  const round = choices.round || books.currentRound;
  const isOfOne = entrant !== null;
  const matches = isOfOne
    ? books.matches.filter((match) => match.slots.includes(books.entrants[entrant].slot))
    : books.rounds[round - 1];
  const block = blockOf(matches, MAX_TABLES, "tables", choices, isOfOne ? "Rounds" : "Tables");
  const mayRepair = choices.isOrganiser && mayUse(books, "result");
  const sheet = (match) => tableSheet(books, match, { mayRepair, namesRound: isOfOne });
  return section(
    "rounds",
    isOfOne ? `Tables of ${books.nameOf(entrant)}` : roundName(books, round),
    h("div.row", entrantChooser(books, choices), !isOfOne && roundChooser(books, choices), block.chooser),
    progress(books, matches),
    h("ol.sheets", block.items.map(sheet)),
    h("p.key.muted", KEY),
  );
}

function entrantChooser(books, choices) {
  const names = books.standings.map(({ entrant }) => [entrant + 1, books.nameOf(entrant)]);
  names.sort((one, other) => one[1].localeCompare(other[1]));
  return chooser("entrant", "Whose tables to show", [[0, "All entrants"], ...names], choices.entrant ?? 0);
}
