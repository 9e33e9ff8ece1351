/** What is known of a version, in sentences. Each is empty if there is nothing to say. */
import { h } from "../dom.js";
import { count } from "../format.js";
import { gamePath } from "./words.js";

const FAILURES_LISTED = 3;
const VERDICTS = {
  stronger: "It is measurably stronger than",
  weaker: "It is measurably weaker than",
  no_difference: "It is not measurably different from",
  too_early: "It is too early to compare it with",
};

export function comparisonInWords({ comparison }) {
  if (!comparison) return "";
  const { version, verdict, difference, error } = comparison;
  const sign = Math.round(difference) < 0 ? "−" : "+";
  const by = difference === null ? "" : ` (${sign}${Math.abs(Math.round(difference))}\u00a0±\u00a0${Math.round(error)})`;
  return `${VERDICTS[verdict]} version ${version}${by}.`;
}

export function checksInWords({ checks }) {
  if (!checks?.length) return "";
  const [survived, unknown] = ["survives", "unknown"].map((is) => checks.filter(({ outcome }) => outcome === is).length);
  const checked = checks.length - unknown;
  const sentences = [
    checked && `It survives ${survived} of ${count(checked, "check")} from earlier versions.`,
    unknown && `${count(unknown, "game")} that earlier versions lost could not be checked.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** The games that it has itself lost by a failure, as a notice that leads to them. */
export function failuresNotice(arena, name, { version, failed_games: games, may_have_failed_more: mayBeMore }) {
  if (!games?.length) return "";
  const lost = `${mayBeMore ? "at least " : ""}${count(games.length, "game")}`;
  const link = (game, index) => [index > 0 && ", ", h("a", { href: gamePath(arena.id, game, name) }, `game ${game}`)];
  const links = games.slice(0, FAILURES_LISTED).map(link);
  const said = `Version ${version} has lost ${lost} by a crash, a time-out or an illegal move. See its log in `;
  return h("p.notice.bad", said, links, ".");
}
