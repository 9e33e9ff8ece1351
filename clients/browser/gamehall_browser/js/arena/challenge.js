/** Asking for a few unrated games against anyone. */
import { h, toast } from "../dom.js";
import { count } from "../format.js";
import { askFirst } from "../tournament/dialogs.js";
import { field, menu, number } from "../tournament/forms.js";
import { section } from "../tournament/marks.js";
import { asOwner } from "./arena.js";
import { action } from "./words.js";

const MAX_GAMES = 12;

/** For an `OwnReport`. `page` has the `main`, `arena` and `onChange`. */
export function challengeCard(page, { row, withdrawn, challenge_games_waiting: waiting, challenge_games_left: left }) {
  if (!row.version || withdrawn || row.kind === "house") return null;
  const button = action(".small", "challenge", "Challenge", () => askForChallenge(page, row.name));
  const toCome = waiting ? `, and ${count(waiting)} to be played` : "";
  const state = `Unrated games against anyone. ${count(left)} left today${toCome}.`;
  return section("challenges", "Challenges", button, h("p.muted", state));
}

/** `name` is the challenger. */
export function askForChallenge({ main, arena, onChange }, name, chosen) {
  const { ladder, spec } = arena.report;
  const seats = spec.seats ?? 2;
  const label = ({ name: each, rating }) => (rating === null ? each : `${each} (${Math.round(rating)})`);
  const opponent = menu(ladder.filter((row) => row.version && row.name !== name).map((row) => [row.name, label(row)]));
  const games = number(seats, MAX_GAMES, { value: seats, step: seats, required: true });
  opponent.required = true;
  if (chosen) opponent.value = chosen;
  const question = {
    heading: "Ask for a challenge",
    effect: `The versions that stand play, and no rating changes. The games then appear on the page of ${name}.`,
    verb: "Ask for the games",
    fields: [field("Opponent", opponent), field("Games", games)],
    send: (nonce) =>
      arena.post("challenge", { name, opponent: opponent.value, games: games.valueAsNumber, nonce }, asOwner(name)),
  };
  askFirst(main, question, (answer) => {
    toast(`${count(answer.games, "game")} will be played.`);
    onChange();
  });
}
