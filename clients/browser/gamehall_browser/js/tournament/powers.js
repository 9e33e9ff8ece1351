/** What an organiser can do to a tournament. Each power is a question to ask, and the request that its answer makes. */
import { h } from "../dom.js";
import { field, menu } from "./forms.js";

const STATUSES = {
  start: ["open"],
  pause: ["running"],
  resume: ["paused"],
  admit: ["open", "running", "paused", "finished"],
  withdraw: ["open", "running", "paused"],
  cancel: ["open", "running", "paused"],
  result: ["running", "paused", "finished"],
};

/** Whether the tournament's status allows an action. */
export const mayUse = (books, action) => STATUSES[action].includes(books.head.status);

/**
 * @typedef {object} Question
 * @property {string} heading
 * @property {string} effect What will follow.
 * @property {string} verb On the button that does it.
 * @property {boolean} [destroys]
 * @property {boolean} [isNoted] False if the hall keeps no note of it.
 * @property {Node[]} [fields]
 * @property {() => [string, object]} request The action and its arguments.
 */

/** The powers over a whole tournament, in the order of their buttons. `ask(books)` gives a {@link Question}. */
export const POWERS = {
  start: { label: "Start", ask: start },
  pause: {
    label: "Pause",
    ask: () => ({
      heading: "Pause the tournament",
      effect: "Games under way finish and count, and no other starts.",
      verb: "Pause",
      request: () => ["pause", {}],
    }),
  },
  resume: {
    label: "Resume",
    ask: (books) => ({
      heading: "Resume the tournament",
      effect: `Every wait begins again. ${absentees(books)}`,
      verb: "Resume",
      request: () => ["resume", {}],
    }),
  },
  admit: { label: "Admit", ask: admit },
  withdraw: { label: "Withdraw", ask: withdraw },
  cancel: {
    label: "Cancel tournament",
    ask: () => ({
      heading: "Cancel the tournament?",
      effect: "It ends now, with no winner, and cannot be taken up again.",
      verb: "Cancel the tournament",
      destroys: true,
      request: () => ["cancel", {}],
    }),
  },
};

/** Replay a pairing, or set the result of one of its games. @returns {Question} */
export function repair(books, match) {
  const sides = books.sidesOf(match);
  const [first, second] = sides.map((entrant) => books.nameOf(entrant));
  const level = [...(books.has_draws ? [["0.5 0.5", "A draw"]] : []), ["0 0", "Neither scores"]];
  const results = [["1 0", `${first} wins`], ["0 1", `${second} wins`], ...level];
  const ruling = menu([["replay", "Play it again"], ...results]);
  const leg = legMenu(match);
  return {
    heading: `Repair ${first} v ${second}`,
    effect: repairEffect(books),
    verb: "Overrule",
    destroys: true,
    fields: [field("Ruling", ruling), match.bouts.length > 1 && field("Game", leg)],
    request() {
      const names = sides.map((entrant) => books.entrants[entrant].name);
      const pairing = { names, round: match.round, leg: Number(leg.value) || null };
      if (ruling.value === "replay") return ["replay", pairing];
      if (!pairing.leg) throw new Error("A result is for one game: choose which.");
      return ["result", { ...pairing, points: ruling.value.split(" ").map(Number) }];
    },
  };
}

/** A menu of a pairing's games. If there are several, its first choice is all of them. */
export function legMenu(match) {
  const legs = match.bouts.map((_, i) => [i + 1, `Game ${i + 1}`]);
  return menu(legs.length > 1 ? [["", "All games"], ...legs] : legs);
}

/** What follows from overruling a result. */
export function repairEffect(books) {
  const ties = books.hasTables ? "tables" : "ties";
  return [
    "The result that stands, or a game under way, no longer counts.",
    books.layout === "bracket" && `If another entrant goes through, the later ${ties} that it reaches are set aside.`,
    books.head.status === "finished" && "With games to play again, the tournament is paused until you resume it.",
  ].filter(Boolean).join(" ");
}

function start(books) {
  const effect = `The first round is paired at once. ${absentees(books)}`;
  return { heading: "Start the tournament?", effect, verb: "Start", isNoted: false, request: () => ["start", {}] };
}

function admit(books) {
  const name = h("input", { required: true, maxlength: 32, autocapitalize: "off", spellcheck: "false" });
  return {
    heading: "Admit an entrant",
    effect: books.hasTables
      ? "This enters a newcomer, or takes back one who was withdrawn. If a newcomer takes a house player's place, " +
        "that player's tables may be played again."
      : "This enters a newcomer, takes back one who was withdrawn, or clears one who cheated.",
    verb: "Admit",
    fields: [field("Name", name)],
    request: () => ["admit", { name: name.value.trim() }],
  };
}

function withdraw(books) {
  const choices = books.entrants.filter(isInPlay).map((entrant) => [entrant.name, books.inFull(entrant.name)]);
  const name = menu([["", "Choose…"], ...choices.sort((one, other) => one[1].localeCompare(other[1]))]);
  name.required = true;
  const sequel = books.hasTables
    ? "Its results stand. At its further tables a house player sits in, and it scores nothing."
    : "Its results stand, and it loses without play each further game for which it is paired.";
  return {
    heading: "Withdraw an entrant?",
    effect: books.head.status === "open" ? "It leaves the field." : sequel,
    verb: "Withdraw",
    destroys: true,
    fields: [field("Entrant", name)],
    request: () => ["withdraw", { name: name.value }],
  };
}

const isInPlay = (entrant) => !(entrant.house || entrant.withdrawn || entrant.cheated);

function absentees(books) {
  const away = books.entrants.filter((entrant, i) => isInPlay(entrant) && !books.here.has(i));
  if (!away.length) return "Every entrant is here.";
  const names = away.map(({ name }) => books.inFull(name));
  const named = names.length > 10 ? [...names.slice(0, 8), `and ${names.length - 8} more`] : names;
  const fate = books.hasTables ? "forfeits, and a house player sits in" : "forfeits";
  return `Not here: ${named.join(", ")}. Whoever is away for ${books.spec.absent_wait_s} s ${fate}.`;
}
