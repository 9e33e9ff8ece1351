/** An entrant's checks, and which of them each version survives. */
import { h } from "../dom.js";
import { blockOf, scroller, section } from "../tournament/marks.js";
import { plain } from "./log.js";
import { FAILURES, gamePath } from "./words.js";

const VERSIONS_AT_ONCE = 5;
const OUTCOMES = { survives: ".good", fails: ".bad", unknown: "" };
const PURPOSE =
  "The latest games that were lost by a crash, a time-out or an illegal move. Each new version is rerun against them.";

/** For an `OwnReport`. */
export function checksCard(arena, { row, checks, versions }, choices) {
  if (!checks.length) return null;
  const accepted = versions.filter(({ status }) => status === "accepted");
  const { items, chooser } = blockOf(accepted, VERSIONS_AT_ONCE, "checked", choices, "Latest");
  const line = (check) => {
    const why = items.map((version) => resultOf(version, check)?.why).find(Boolean);
    const link = h("a", { href: gamePath(arena.id, check.game, row.name) }, `Game ${check.game}`);
    const about = h("th", { scope: "row" }, link, ` ${FAILURES[check.failure]}`, why && h("small.muted", plain(why)));
    return h(
      "tr",
      { "data-key": check.game },
      about,
      items.map((version) => h("td", outcome(version, check))),
    );
  };
  const head = h(
    "thead",
    h(
      "tr",
      h("th", "Lost game"),
      items.map(({ version }) => h("th", `Version ${version}`)),
    ),
  );
  const table = scroller("The checks, by version", h("table", head, h("tbody", checks.map(line))));
  return section("checks", "Checks", chooser, h("p.muted", PURPOSE), table);
}

const resultOf = ({ checks }, { game }) => checks?.find((result) => result.game === game);

function outcome(version, check) {
  const result = resultOf(version, check);
  if (result) return h(`span.badge${OUTCOMES[result.outcome]}`, { title: plain(result.why) || null }, result.outcome);
  if (version.version === check.version) return h("span.badge.bad", "lost it");
  return h("span.muted", version.checks === null ? "to come" : "–");
}
