/** The fields of a new arena. */
import { h } from "../dom.js";
import { optionsForm } from "../game/options.js";
import { kindOptions } from "../kinds.js";
import { field, fill, group, menu, number, offer } from "../tournament/forms.js";
import { entryFields } from "./entries.js";
import { tick } from "./sign-in.js";
import { termFields } from "./term-fields.js";

/** Each is a label, and the least, most and usual values of `ArenaSpec`. Only what is typed is sent. */
const AMOUNTS = {
  games: ["Games for each version", 2, 10000, 100],
  games_per_mark: ["Games against each mark, at the end", 2, 1000, 20],
};
const LIMITS = {
  memory_mb: ["Memory (MB)", 16, 1 << 20, 1024],
  processes: ["Processes", 1, 10000, 128],
  disk_mb: ["Disk (MB)", 1, 1 << 16, 64],
  output_mb: ["Output (MB)", 1, 1 << 16, 16],
  start_up_s: ["Time to start (seconds)", 0, 600, 10],
};

/** For the answer of `/api/hall`. `read()` gives the `ArenaSpec`, and `enter` is that of `entryFields`. */
export function specFields({ games }) {
  const kinds = Object.keys(games).filter((kind) => games[kind].max_seats >= 2);
  const game = h("select", { onchange: chooseGame }, kindOptions(kinds, "tictactoe"));
  const [seats, terms, entries] = [menu([]), termFields(), entryFields()];
  const invitation = tick("Let people join with an invitation link", "They choose a name, and need no roster.");
  const [amounts, limits] = [numbers(AMOUNTS), numbers(LIMITS)];
  const optionsHolder = h("div");
  let options = null;

  const elements = [
    group("The arena", [terms.title, field("Game", game), field("Seats", seats, "In each game."), terms.deadline, terms.rules]),
    group("Entrants", h("div.stack", invitation.element, h("div.fields", entries.people))),
    group(
      "Fixed marks",
      h("div.stack", h("p.muted", "They stand on the ladder, and the grade sheet has each entrant's score against each."), entries.marks),
    ),
    h(
      "details.card",
      h("summary", "The game's options"),
      h("p.muted", "They never change afterwards. If they set no time limit, a program has 10 seconds for a move."),
      optionsHolder,
    ),
    h("details.card", h("summary", "Limits"), h("div.fields", limits.elements, amounts.elements)),
  ];

  function chooseGame() {
    const about = games[game.value];
    const fewest = Math.max(2, about.min_seats);
    options = optionsForm(about);
    optionsHolder.replaceChildren(options.element);
    fill(seats, Array.from({ length: about.max_seats - fewest + 1 }, (_, i) => [fewest + i, fewest + i]));
    offer(seats, seats.length > 1);
    entries.offerHouse(about.house);
  }

  function read() {
    const chosen = { game: game.value, seats: Number(seats.value), by_invitation: invitation.input.checked };
    return { ...chosen, ...terms.read(), ...amounts.read(), options: options.values(), limits: limits.read() };
  }

  // A browser cannot point at a wrong value that is folded away.
  for (const each of elements) each.addEventListener("invalid", () => each.setAttribute("open", ""), { capture: true });
  chooseGame();
  return { elements, read, enter: entries.enter };
}

function numbers(table) {
  const inputs = Object.entries(table).map(([key, [, least, most, placeholder]]) => [
    key,
    number(least, most, { placeholder, step: key.endsWith("_s") ? "any" : 1 }),
  ]);
  return {
    elements: inputs.map(([key, input]) => field(table[key][0], input)),
    read: () => Object.fromEntries(inputs.filter(([, { value }]) => value).map(([key, input]) => [key, input.valueAsNumber])),
  };
}
