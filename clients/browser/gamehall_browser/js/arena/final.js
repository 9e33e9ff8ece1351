/** The question that starts an arena's final. */
import { hall } from "../api.js";
import { h } from "../dom.js";
import { optionsForm } from "../game/options.js";
import { allGames } from "../hosted.js";
import { go } from "../router.js";
import { field, menu, number, offer } from "../tournament/forms.js";
import { defaultPlayers, refill, seatChoices } from "../tournament/spec-fields.js";
import { tick } from "./sign-in.js";

const EARLY = "Start it all the same";
const MAX_FINALISTS = 256;
const MAX_GAMES_PER_PAIRING = 100;

/** A question for `askOrganiser`. */
export async function final(arena) {
  const { spec } = arena.report;
  const [about, { why_not_final: whyNot }] = await Promise.all([hall(), arena.get("export", {}, { admin: true })]);
  const game = allGames(about)[spec.game];
  const controls = {
    title: h("input", { maxlength: 100 }),
    format: menu([]),
    rounds: number(1, MAX_FINALISTS),
    games_per_pairing: number(1, MAX_GAMES_PER_PAIRING, { required: true }),
    seats: menu(seatChoices(game)),
    rules: menu([]),
    default_player: menu(defaultPlayers(game)),
    seed: number(0, Number.MAX_SAFE_INTEGER),
  };
  const [top, early] = [number(2, MAX_FINALISTS), tick(EARLY, whyNot)];
  const options = optionsForm({ ...game, options: { ...game.options, ...spec.options } });
  const further = [
    field("Seats", controls.seats),
    field("Rules", controls.rules),
    field("Default player", controls.default_player, "It fills the field, and stands in for cheaters."),
    field("Seed", controls.seed, "For the coin. If empty, the hall picks one."),
    options.element,
  ];
  const fields = [
    field("Title", controls.title),
    field("Finalists", top, "The best so many. If empty, all who have a rank."),
    field("Format", controls.format),
    field("Rounds", controls.rounds, "If empty, enough to find a winner."),
    field("Games a pairing", controls.games_per_pairing, "Seats rotate."),
    h("details", h("summary", "Rules and options"), h("div.stack", further)),
    whyNot && early.element,
  ];
  const hasTables = () => controls.seats.value > 2;
  const formats = () => (hasTables() ? about.table_formats : about.formats);

  function chooseSeats() {
    const rules = Object.entries(about.rules).filter(([, each]) => each.suits_tables || !hasTables());
    refill(controls.format, formats());
    refill(controls.rules, Object.fromEntries(rules));
    controls.games_per_pairing.value = controls.seats.value;
    showWhatApplies();
  }

  function showWhatApplies() {
    offer(controls.seats, controls.seats.length > 1);
    offer(controls.rounds, formats()[controls.format.value].takes_rounds);
    offer(controls.default_player, hasTables() || about.rules[controls.rules.value].has_default_players);
  }

  async function send(nonce) {
    const given = Object.entries(controls)
      .filter(([, control]) => !control.disabled && control.value.trim())
      .map(([name, { type, value }]) => [name, type === "number" || name === "seats" ? Number(value) : value.trim()]);
    const body = { top: top.valueAsNumber || null, early: early.input.checked, nonce };
    const spec = { ...Object.fromEntries(given), options: options.values() };
    try {
      go(`/tournaments/${(await arena.post("final", { ...body, spec }, { admin: true })).id}`);
    } catch (error) {
      // The hall's advice names the command's flags.
      error.message = error.message.replace(/--top (\d+)/g, "$1 finalists").replace("give --early", `tick "${EARLY}"`);
      throw error;
    }
  }

  controls.seats.value = spec.seats;
  controls.seats.onchange = chooseSeats;
  for (const each of [controls.format, controls.rules]) each.onchange = showWhatApplies;
  chooseSeats();
  const effect = "The versions that stood at the deadline play a tournament on the runners. It starts at once.";
  return { heading: "Hold a final", effect, verb: "Start the final", fields, send };
}
