/** The fields of a tournament's `Spec`. Those that do not apply to what is chosen are hidden, and left out. */
import { h } from "../dom.js";
import { title } from "../format.js";
import { optionsForm } from "../game/options.js";
import { field, menu } from "./forms.js";
import { rosterFields } from "./roster.js";

const MAX_ENTRANTS = 256;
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
export function specFields({ games, formats, rules }) {
  const kinds = Object.keys(games).filter((kind) => games[kind].min_seats <= 2 && games[kind].max_seats >= 2);
  const controls = {
    title: h("input", { maxlength: 100, placeholder: "Spring open" }),
    // A browser can show a game in real time, but most entrants' protocols cannot play one.
    game: menu(kinds.sort((a, b) => games[a].tick_ms - games[b].tick_ms).map((kind) => [kind, title(kind)])),
    format: choice(formats),
    rules: choice(rules),
    rounds: number(1, MAX_ENTRANTS),
    games_per_pairing: number(1, 100, { value: 1 }),
    size: number(2, MAX_ENTRANTS, { value: 8, required: true }),
    absent_wait_s: number(0, MAX_WAIT_S, { value: 60, step: "any" }),
    busy_wait_s: number(0, MAX_WAIT_S, { value: 600, step: "any" }),
    default_player: menu([]),
    extra_defaults: number(0, MAX_ENTRANTS, { value: 0 }),
    seed: number(0, Number.MAX_SAFE_INTEGER),
  };
  const entry = menu(ENTRIES);
  const guests = menu(GUESTS);
  const roster = rosterFields();
  const optionsHolder = h("div");
  let options = null;

  const elements = [
    group("The event", [
      field("Title", controls.title),
      field("Game", controls.game),
      field("Format", controls.format),
      field("Rules", controls.rules),
      field("Games a pairing", controls.games_per_pairing, "Seats alternate."),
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
      field("Default player", controls.default_player, "It fills the field, and stands in for cheaters."),
      field("Extra default players", controls.extra_defaults),
      field("Seed", controls.seed, "For the coin. If empty, the hall picks one."),
    ]),
  ];

  function chooseGame() {
    const game = games[controls.game.value];
    options = optionsForm(game);
    optionsHolder.replaceChildren(options.element);
    const players = [["", "The game's random player"], ...game.house.map((name) => [name, name])];
    controls.default_player.replaceChildren(...menu(players).children);
  }

  function showWhatApplies() {
    offer(controls.rounds, formats[controls.format.value].takes_rounds);
    offer(controls.default_player, rules[controls.rules.value].has_default_players);
    offer(controls.extra_defaults, rules[controls.rules.value].has_default_players);
    offer(controls.size, entry.value === "size");
    for (const control of roster.controls) offer(control, entry.value === "roster");
  }

  async function read() {
    const given = Object.entries(controls)
      .filter(([, control]) => !control.disabled && control.value.trim())
      .map(([name, control]) => [name, control.type === "number" ? control.valueAsNumber : control.value.trim()]);
    const spec = { ...Object.fromEntries(given), options: options.values(), allow_guests: Boolean(guests.value) };
    const people = entry.value === "roster" ? await roster.read() : [];
    return { spec: { ...spec, roster: people.map(({ name }) => name) }, people };
  }

  controls.game.addEventListener("change", chooseGame);
  for (const each of [controls.format, controls.rules, entry]) each.addEventListener("change", showWhatApplies);
  chooseGame();
  showWhatApplies();
  return { elements, read };
}

const choice = (choices) =>
  menu(Object.entries(choices).map(([name, { summary }]) => [name, `${title(name)}: ${summary}`]));

const number = (min, max, more) => h("input", { type: "number", min, max, ...more });

const group = (heading, content) =>
  h("section.card.stack", h("h2", heading), Array.isArray(content) ? h("div.fields", content) : content);

function offer(control, applies) {
  control.disabled = control.parentElement.hidden = !applies;
}
