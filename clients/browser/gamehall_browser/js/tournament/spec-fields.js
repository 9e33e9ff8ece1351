/** The fields of a tournament's `Spec`. Those that do not apply to what is chosen are hidden, and left out. */
import { h } from "../dom.js";
import { optionsForm } from "../game/options.js";
import { label } from "../game/words.js";
import { kindOptions } from "../kinds.js";
import { field, fill, group, menu, number, offer } from "./forms.js";
import { rosterFields } from "./roster.js";

const MAX_ENTRANTS = 256;
const MAX_GAMES_PER_PAIRING = 100;
const MAX_WAIT_S = 7 * 24 * 3600;
const ENTRIES = [
  ["roster", "Those on a roster"],
  ["size", "The next to arrive"],
];
const GUESTS = [
  ["", "Only if no other machine can connect"],
  ["allow", "Allow them"],
];

/**
 * @param {object} hall The answer of `/api/hall`.
 * @returns {{elements: Node[], read: () => Promise<{spec: object, people: object[]}>}} `read` throws for a bad roster.
 */
export function specFields({ games, formats, table_formats: tableFormats, rules }) {
  const kinds = Object.keys(games).filter((kind) => games[kind].max_seats >= 2);
  const tableRules = Object.fromEntries(Object.entries(rules).filter(([, each]) => each.suits_tables));
  const controls = {
    title: h("input", { maxlength: 100, placeholder: "Spring open" }),
    // A browser can show a game in real time, but most entrants' protocols cannot play one.
    game: h("select", kindOptions(kinds.sort((a, b) => games[a].tick_ms - games[b].tick_ms))),
    seats: menu([]),
    format: menu([]),
    rules: menu([]),
    rounds: number(1, MAX_ENTRANTS),
    games_per_pairing: number(1, MAX_GAMES_PER_PAIRING, { value: 1 }),
    size: number(2, MAX_ENTRANTS, { value: 8, required: true }),
    absent_wait_s: number(0, MAX_WAIT_S, { value: 60, step: "any" }),
    busy_wait_s: number(0, MAX_WAIT_S, { value: 600, step: "any" }),
    default_player: menu([]),
    extra_defaults: number(0, MAX_ENTRANTS, { value: 0 }),
    seed: number(0, Number.MAX_SAFE_INTEGER),
  };
  const gamesPerTable = number(1, MAX_GAMES_PER_PAIRING, { required: true });
  const entry = menu(ENTRIES);
  const guests = menu(GUESTS);
  const roster = rosterFields();
  const optionsHolder = h("div");
  let options = null;
  const seats = () => Number(controls.seats.value);
  const hasTables = () => seats() > 2;
  const suitableFormats = () => (hasTables() ? tableFormats : formats);

  const elements = [
    group("The event", [
      field("Title", controls.title),
      field("Game", controls.game),
      field("Seats", controls.seats, "In each game. With three or more, points go by place."),
      field("Format", controls.format),
      field("Rules", controls.rules),
      field("Games a pairing", controls.games_per_pairing, "Seats alternate."),
      field("Games a table", gamesPerTable, "A multiple of the seats, so that all have each seat equally often."),
      field("Rounds", controls.rounds, "If empty, enough to find a winner."),
    ]),
    group("Entrants", [
      field("Who plays", entry),
      field("How many", controls.size, "It starts by itself once they have queued for the game."),
      field("Unregistered entrants", guests, "Anybody who can connect could play under their names."),
      roster.elements,
    ]),
    group("The game's options", optionsHolder),
    group("Absences and chance", [
      field("Wait for the absent (seconds)", controls.absent_wait_s, "Then it forfeits each game that falls due."),
      field("Wait for the busy (seconds)", controls.busy_wait_s, "For one who is logged in, but not free."),
      field("Default player", controls.default_player, "It fills the field, and stands in for cheaters or absentees."),
      field("Extra default players", controls.extra_defaults),
      field("Seed", controls.seed, "For the coin. If empty, the hall picks one."),
    ]),
  ];

  function chooseGame() {
    const game = games[controls.game.value];
    options = optionsForm(game);
    optionsHolder.replaceChildren(options.element);
    fill(controls.default_player, defaultPlayers(game));
    fill(controls.seats, seatChoices(game));
    offer(controls.seats, controls.seats.length > 1);
    chooseSeats();
  }

  function chooseSeats() {
    refill(controls.format, suitableFormats());
    refill(controls.rules, hasTables() ? tableRules : rules);
    const rotations = Math.floor(gamesPerTable.value / gamesPerTable.min) || 1;
    Object.assign(gamesPerTable, { min: seats(), step: seats(), value: rotations * seats() });
    showWhatApplies();
  }

  function showWhatApplies() {
    offer(controls.games_per_pairing, !hasTables());
    offer(gamesPerTable, hasTables());
    offer(controls.rounds, suitableFormats()[controls.format.value].takes_rounds);
    offer(controls.default_player, hasTables() || rules[controls.rules.value].has_default_players);
    offer(controls.extra_defaults, rules[controls.rules.value].has_default_players);
    offer(controls.size, entry.value === "size");
    for (const control of roster.controls) offer(control, entry.value === "roster");
  }

  async function read() {
    const given = Object.entries(controls)
      .filter(([, control]) => !control.disabled && control.value.trim())
      .map(([name, control]) => [name, control.type === "number" ? control.valueAsNumber : control.value.trim()]);
    const spec = { ...Object.fromEntries(given), options: options.values(), allow_guests: Boolean(guests.value) };
    spec.seats = seats();
    if (hasTables()) spec.games_per_pairing = gamesPerTable.valueAsNumber;
    const people = entry.value === "roster" ? await roster.read() : [];
    return { spec: { ...spec, roster: people.map(({ name }) => name) }, people };
  }

  controls.game.addEventListener("change", chooseGame);
  controls.seats.addEventListener("change", chooseSeats);
  for (const each of [controls.format, controls.rules, entry]) each.addEventListener("change", showWhatApplies);
  chooseGame();
  return { elements, read };
}

/** The numbers of seats with which a game can be contested, for a menu. */
export function seatChoices(game) {
  const fewest = Math.max(2, game.min_seats);
  return Array.from({ length: game.max_seats - fewest + 1 }, (_, i) => [fewest + i, fewest + i]);
}

/** Who can be its default player, for a menu. */
export const defaultPlayers = (game) => [["", "The game's random player"], ...game.house.map((name) => [name, name])];

/** Give a menu these formats or rules. What was chosen stays so, if it is among them. */
export function refill(select, choices) {
  const chosen = select.value;
  const options = Object.entries(choices).map(([name, { summary }]) => [name, `${label(name)}: ${summary}`]);
  fill(select, options);
  if (chosen in choices) select.value = chosen;
}
