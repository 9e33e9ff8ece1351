/** Who plays a match, and on what terms. */
import { h } from "../dom.js";
import { count } from "../format.js";
import { timeControlText } from "../game/time-control.js";
import { label, spell } from "../game/words.js";
import { entrantLink, section } from "../tournament/marks.js";

/** More of an engine's options than this are folded away. */
const MAX_OPEN_OPTIONS = 4;

export function termsCard(books) {
  const { options, match } = books.spec;
  const limits = match.players.map((player) => limitsText(player.limits));
  const hasOdds = new Set(limits).size > 1;
  const terms = [
    ["Limits", hasOdds ? "At odds: each player has its own" : limits[0]],
    [
      "Games",
      `${match.sprt ? "At most " : ""}${count(match.games)}${match.players.length > 2 ? " for each meeting" : ""}`,
    ],
    ["Test", match.sprt ? testText(match.sprt) : "None"],
    ["Adjudication", adjudicationText(match.adjudication)],
    ...Object.entries(options).map(([key, value]) => [label(key.replace(/_s$/, " (seconds)")), valueText(value)]),
  ];
  const player = ({ house, options: own }, index) =>
    h(
      "li",
      h("strong", entrantLink(books, index)),
      house && [" ", h("span.badge", house === books.nameOf(index) ? "house" : `house: ${house}`)],
      hasOdds && h("div", limits[index]),
      engineOptions(own),
    );
  return section(
    "match-terms",
    "Players and terms",
    null,
    h("ol", { "aria-label": "Players" }, match.players.map(player)),
    h(
      "dl",
      terms.map(([name, value]) => [h("dt", name), h("dd", value)]),
    ),
  );
}

const valueText = (value) => (typeof value === "boolean" ? (value ? "Yes" : "No") : spell(value));

function limitsText({ time_control: control, movetime_s: movetimeS, nodes, depth }) {
  const inMs = control && {
    moves: control.moves,
    base_ms: 1000 * control.base_s,
    increment_ms: 1000 * control.increment_s,
  };
  const limits = [
    control && `${timeControlText(inMs)} s`,
    movetimeS && `${movetimeS} s a move`,
    nodes && count(nodes, "node"),
    depth && `depth ${depth}`,
  ];
  return limits.filter(Boolean).join(", ") || "The game's own time limits";
}

const testText = ({ elo0, elo1, alpha, beta, model }) =>
  `SPRT of ${elo0} against ${elo1} ${model} Elo, α=${alpha}, β=${beta}`;

function adjudicationText(rules) {
  const inARow = (moves) => `for ${count(moves, "move")}`;
  const level = `within ±${rules.draw_cp} centipawns`;
  const sentences = [
    rules.loss_moves && `A loss at a score of ${-rules.loss_cp} centipawns or worse ${inARow(rules.loss_moves)}.`,
    rules.draw_moves && `A draw at scores ${level} ${inARow(rules.draw_moves)}, after move ${rules.draw_after_move}.`,
    rules.max_moves && `A draw after ${count(rules.max_moves, "move")}.`,
  ];
  return sentences.filter(Boolean).join(" ") || "None";
}

function engineOptions(options) {
  const settings = Object.entries(options).map(([name, value]) => `${name}=${value}`);
  const text = settings.length > 0 && h("div.mono.muted", settings.join(", "));
  if (settings.length <= MAX_OPEN_OPTIONS) return text;
  return h("details", h("summary", count(settings.length, "option")), text);
}
