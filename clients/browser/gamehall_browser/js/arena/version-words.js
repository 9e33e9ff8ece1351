/** What is known of a version, in sentences. Each is empty if there is nothing to say. */
import { count } from "../format.js";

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
  const survived = checks.filter(({ outcome }) => outcome === "survives");
  return `It survives ${survived.length} of ${count(checks.length, "check")}.`;
}
