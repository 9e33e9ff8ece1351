/** How two players of a match stand against each other. Every figure is the hall's, and is the first player's. */
import { figures } from "../arena/words.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { chooser, entrantLink, inPoints, score, section } from "../tournament/marks.js";
import { eloText, errorText, llrText, percentText } from "./words.js";

const sum = (counts) => counts.reduce((total, pairs) => total + pairs);
const pairsOf = ({ pentanomial }) => sum(pentanomial);
const isAllTheSame = ({ distinct }) => distinct !== null && sum(distinct) === 1;

/** The meeting that the visitor has chosen, with a menu if there are others. */
export function scoreCard(books, choices) {
  const { meetings } = books.head.tally;
  const namesOf = ({ players }) => players.map((player) => books.nameOf(player));
  const chosen = choices.meeting ?? 0;
  const [meeting, found] = [meetings[chosen], books.figures[chosen]];
  const link = (side) => entrantLink(books, meeting.players[side]);
  const options = meetings.map((each, index) => [index, namesOf(each).join(" v ")]);
  const hasOthers = meetings.length > 1;
  return section(
    "meeting",
    hasOthers ? "Head to head" : "Score",
    hasOthers && chooser("meeting", "Players to show", options, chosen),
    verdict(books, found, link(0), link(1)),
    mainFigures(meeting, found),
    h("p.muted.legend", "The figures are those of ", link(0), ". ", caveat(meeting)),
    h("div.gauges", pentanomial(meeting), found.llr_bounds && llrGauge(found, books.spec.match.sprt)),
  );
}

/** Says so if the pairs of any two players were one pair over and over. */
export function samenessNotice(books) {
  const { meetings } = books.head.tally;
  const same = meetings.filter(isAllTheSame);
  if (!same.length) return null;
  const names = same[0].players.map((player) => books.nameOf(player)).join(" v ");
  const others = same.length > 1 ? `, and of ${count(same.length - 1, "other meeting")},` : "";
  return h(
    "p.notice",
    { "data-key": "same" },
    h("strong", `The pairs${meetings.length > 1 ? ` of ${names}${others}` : ""} are all the same, move for move. `),
    "They tell no more than one pair does. A book of openings makes them differ.",
  );
}

function caveat(meeting) {
  const { wins, draws, losses } = meeting;
  if (meeting.distinct) return `Elo and LOS are from ${count(sum(meeting.distinct), "pair")}, which the rest repeat.`;
  if (!draws && !wins !== !losses) return "A clean sweep has no finite Elo, so this is as if one game had been drawn.";
  return "An error is half of a 95% interval.";
}

/** A test shows only that its other hypothesis is wrong. */
function grounds(verdict, sprt) {
  if (!sprt) return `It is ${verdict === "stronger" ? "stronger" : "weaker"} with 95% confidence.`;
  return `It gains ${verdict === "stronger" ? `more than ${sprt.elo0}` : `less than ${sprt.elo1}`} ${sprt.model} Elo.`;
}

function verdict({ isOver, spec }, found, first, second) {
  const said = {
    stronger: [first, " is stronger than ", second],
    not_stronger: [first, " is not stronger than ", second],
    undecided: [first, " v ", second, isOver ? ": undecided" : ": undecided so far"],
  };
  const detail = found.verdict !== "undecided" && h("span.muted", grounds(found.verdict, spec.match.sprt));
  return h("p", { role: "status" }, h(`strong.finding.${found.verdict}`, said[found.verdict]), " ", detail);
}

function mainFigures({ wins, draws, losses }, found) {
  const withError = (elo, error) => [eloText(elo), h("small.muted", errorText(error))];
  return figures([
    ["Elo", withError(found.elo, found.elo_error)],
    ["Normalized Elo", withError(found.normalized_elo, found.normalized_elo_error)],
    [h("abbr", { title: "Likelihood of superiority" }, "LOS"), percentText(found.los)],
    ["Points", percentText((wins + draws / 2) / (wins + draws + losses))],
    ["Won", count(wins)],
    ["Drawn", count(draws)],
    ["Lost", count(losses)],
  ]);
}

function pentanomial(meeting) {
  const most = Math.max(1, ...meeting.pentanomial);
  const column = (pairs, halves) =>
    h(
      "li",
      h("span.visually-hidden", `${inPoints(halves / 2)}: ${count(pairs, "pair")}`),
      h("span", { "aria-hidden": true }, count(pairs)),
      h("span.bar", { style: { "--share": String(pairs / most) } }),
      h("span.muted", { "aria-hidden": true }, score(halves / 2)),
    );
  return h(
    "div",
    h("h3", "Pentanomial"),
    h("ol.pentanomial", { "aria-label": "Pentanomial" }, meeting.pentanomial.map(column)),
    h("p.muted.legend", `${count(pairsOf(meeting), "pair")}, by the points from their two games.`),
  );
}

function llrGauge({ llr, llr_bounds: [low, high] }, { elo0, elo1, model }) {
  const within = Math.max(low, Math.min(high, llr));
  const place = (value) => `${(100 * (value - low)) / (high - low)}%`;
  const range = { "aria-valuemin": low, "aria-valuemax": high, "aria-valuenow": within };
  const inWords = `${llrText(llr)}, between ${llrText(low)} and ${llrText(high)}`;
  return h(
    "div",
    h("h3", h("abbr", { title: "Log-likelihood ratio" }, "LLR")),
    h("p.llr", llrText(llr)),
    h(
      llr < 0 ? "div.meter.behind" : "div.meter",
      { role: "meter", "aria-label": "LLR", ...range, "aria-valuetext": inWords },
      h("span.fill", {
        style: { left: place(Math.min(0, within)), right: `calc(100% - ${place(Math.max(0, within))})` },
      }),
      h("span.zero", { style: { left: place(0) } }),
    ),
    h("div.row.spread.muted", { "aria-hidden": true }, h("span", llrText(low)), h("span", llrText(high))),
    h("p.muted.legend", `The test ends at a bound: the lower accepts ${elo0} ${model} Elo, and the upper ${elo1}.`),
  );
}
