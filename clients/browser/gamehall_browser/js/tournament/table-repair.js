/** The organiser's question for repairing a table of three or more. */
import { h } from "../dom.js";
import { ordinal } from "../format.js";
import { field, menu, offer } from "./forms.js";
import { legMenu, repairEffect } from "./powers.js";
import { seatingOf } from "./seating.js";

const FORFEIT = 0;
const RULINGS = [
  ["replay", "Play it again"],
  ["result", "Set the places"],
];

/** Replay a table or one of its games, or set the places of one game. @returns {import("./powers.js").Question} */
export function repairTable(books, match) {
  const rows = seatingOf(books, match);
  const entrants = rows.map(({ entrant }) => books.entrants[entrant]);
  const ruling = menu(RULINGS);
  const leg = legMenu(match);
  const choices = [["", "Choose…"], ...rows.map((_, i) => [i + 1, ordinal(i + 1)]), [FORFEIT, "Forfeit"]];
  const places = rows.map(() => Object.assign(menu(choices), { required: true }));
  const fields = [
    field("Ruling", ruling),
    field("Game", leg),
    h("div.places", rows.map(({ entrant }, i) => field(`Place of ${books.nameOf(entrant)}`, places[i]))),
  ];

  /** Places are set for one game, and begin as those that it has. */
  function showWhatApplies() {
    const setsPlaces = ruling.value === "result";
    leg.options[0].disabled = setsPlaces;
    if (setsPlaces && !leg.value) leg.selectedIndex = 1;
    places.forEach((place, i) => {
      const showing = rows[i].games[leg.value - 1];
      const hasForfeited = showing && !showing.points && (showing.isMissing || showing.forfeit);
      place.value = hasForfeited ? FORFEIT : (showing?.place ?? "");
      offer(place, setsPlaces);
    });
  }

  function request() {
    const game = { round: match.round, leg: Number(leg.value) || null };
    const namesOf = (some) => some.map(({ name }) => name);
    if (ruling.value === "result") {
      return ["result", { ...game, names: namesOf(entrants), places: places.map(({ value }) => Number(value)) }];
    }
    // The hall refuses a replay that names a withdrawn entrant, and any two names identify the table.
    const remaining = entrants.filter(({ withdrawn }) => !withdrawn);
    return ["replay", { ...game, names: namesOf(remaining.length > 1 ? remaining : entrants) }];
  }

  for (const control of [ruling, leg]) control.addEventListener("change", showWhatApplies);
  showWhatApplies();
  const heading = `Repair table ${match.board} of round ${match.round}`;
  return { heading, effect: repairEffect(books), verb: "Overrule", destroys: true, fields, request };
}
