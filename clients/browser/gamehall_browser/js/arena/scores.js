/** An entrant's record against each opponent. */
import { h } from "../dom.js";
import { section } from "../tournament/marks.js";
import { entrantLink } from "./words.js";

/** `menu` chooses the version. */
export function scoresCard(arena, scores, menu) {
  const places = new Map(arena.report.ladder.map(({ name }, index) => [name, index]));
  const placeOf = ({ opponent }) => places.get(opponent) ?? places.size;
  const line = ({ opponent, wins, draws, losses }) =>
    h(
      "tr",
      { "data-key": opponent },
      h("th", { scope: "row" }, entrantLink(arena.id, opponent)),
      [wins, draws, losses].map((games) => h("td.number", games)),
      h(
        "td",
        { "aria-hidden": true },
        h(
          "div.shares",
          [wins, draws, losses].map((flexGrow) => h("span", { style: { flexGrow } })),
        ),
      ),
    );
  const columns = [
    h("th", "Opponent"),
    ["Won", "Drew", "Lost"].map((text) => h("th.number", text)),
    h("td", { "aria-hidden": true }),
  ];
  const table = h(
    "table",
    h("thead", h("tr", columns)),
    h("tbody", scores.toSorted((a, b) => placeOf(a) - placeOf(b)).map(line)),
  );
  const content = h("div.list", { tabindex: 0, role: "group", "aria-label": "The opponents" }, table);
  return section("scores", "Record", menu, scores.length ? content : h("p.empty", "It has no rated game yet."));
}
