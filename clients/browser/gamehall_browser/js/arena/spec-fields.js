/** The fields of a new arena. */
import { h } from "../dom.js";
import { optionsForm } from "../game/options.js";
import { kindOptions } from "../kinds.js";
import { field, fill, group, menu, number, offer } from "../tournament/forms.js";
import { seatChoices } from "../tournament/spec-fields.js";
import { entryFields } from "./entries.js";
import { tick } from "./sign-in.js";
import { termFields } from "./term-fields.js";

/** A game that sets no time of its own has the first, and the hall gives an arena the second in its place. */
const [ANY_GAMES_MOVE_S, PROGRAMS_MOVE_S] = [300, 10];
/** Each is a label, and the least, most and usual values of `ArenaSpec`. Only what is typed is sent. */
const AMOUNTS = {
  games: ["Games for each version", 2, 10000, 100],
  games_per_mark: ["Closing games against each mark", 2, 1000, 20],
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
  let [options, usual] = [null, {}];

  const folded = h("details.card", h("summary", "Limits"), h("div.fields", limits.elements, amounts.elements));
  const elements = [
    group("The arena", [
      terms.title,
      field("Game", game),
      field("Seats", seats, "In each game."),
      terms.deadline,
      terms.rules,
    ]),
    group("Entrants", h("div.stack", invitation.element, h("div.fields", entries.people))),
    group(
      "Fixed marks",
      h(
        "div.stack",
        h("p.muted", "They stand on the ladder, and the grade sheet has each entrant's score against each."),
        entries.marks,
      ),
    ),
    group(
      "The game's options",
      h(
        "div.stack",
        h("p.muted", "They never change afterwards. The shorter the games, the sooner a version has its rating."),
        optionsHolder,
      ),
    ),
    folded,
  ];

  function chooseGame() {
    const about = games[game.value];
    const isUnchosen = about.options.move_timeout_s === ANY_GAMES_MOVE_S && !about.options.clock_s;
    usual = isUnchosen ? { move_timeout_s: PROGRAMS_MOVE_S } : {};
    options = optionsForm({ ...about, options: { ...about.options, ...usual } });
    optionsHolder.replaceChildren(options.element);
    fill(seats, seatChoices(about));
    offer(seats, seats.length > 1);
    entries.offerHouse(about.house);
  }

  function read() {
    const chosen = { game: game.value, seats: Number(seats.value), by_invitation: invitation.input.checked };
    return {
      ...chosen,
      ...terms.read(),
      ...amounts.read(),
      options: { ...usual, ...options.values() },
      limits: limits.read(),
    };
  }

  // A browser cannot point at a wrong value that is folded away.
  folded.addEventListener("invalid", () => folded.setAttribute("open", ""), { capture: true });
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
    read: () =>
      Object.fromEntries(inputs.filter(([, { value }]) => value).map(([key, input]) => [key, input.valueAsNumber])),
  };
}
