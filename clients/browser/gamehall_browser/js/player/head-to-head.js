/** A player's results against each opponent. Each row leads to those games. */

import { h, toast, update } from "../dom.js";
import { emblem } from "../emblems.js";
import { count, title } from "../format.js";
import { trouble } from "../game/words.js";
import { about } from "../hosted.js";
import { playerLink } from "../names.js";
import { inWords, played, resultBar } from "./results.js";

const FIRST_ROWS = 12;
const MORE_ROWS = 50;

/** Returns an `element`, and `draw()`, which brings it up to date with the `Results` and the filters. */
export function headToHead(results, match, filters) {
  const element = h("section.card.head-to-head", { "aria-label": "Head to head" });
  let most = FIRST_ROWS;

  function showMore() {
    most += MORE_ROWS;
    draw();
  }

  const countEarlier = () => results.countEarlier().catch((error) => toast(trouble(error), { bad: true }));

  function row(each) {
    const { key, name, kind, won, drawn, lost } = each;
    const isChosen = filters.opponent === name && filters.kind === kind;
    const words = `${title(kind)} against ${name}: ${inWords(each)}. Show these games`;
    const attributes = { "aria-label": words, title: words, "aria-current": isChosen, "data-games": true };
    const figure = (look, number) => h(number > 0 ? `span.${look}` : "span.none", count(number));
    return h(
      "li",
      { "data-key": `${kind} ${key}` },
      emblem(kind),
      h(
        "div.opponent",
        playerLink(name, name, match),
        h("small.muted.short-name", `${count(played(each), "game")} · ${title(kind)}`),
      ),
      filters.link(
        ".whole.score",
        { kind, opponent: name },
        attributes,
        [figure("won", won), figure("drawn", drawn), figure("lost", lost)],
        resultBar(each),
      ),
    );
  }

  function draw() {
    const rows = results.opponents.filter(({ kind }) => !filters.kind || kind === filters.kind);
    const button = (text, onclick) => h("button.button.small", { "data-key": text, onclick }, text);
    const notes = [
      results.isPartial && `These cover the latest ${count(results.games, "game")}.`,
      rows.some(({ kind }) => about(kind)?.max_seats !== 2) && "Among three or more, whoever is placed higher wins.",
    ].filter(Boolean);
    update(
      element,
      h(
        "header.row.spread",
        h("h2", "Head to head"),
        rows.length > 0 && h("div.score.muted", { "aria-hidden": true }, ["Won", "Drawn", "Lost"].map(columnHeading)),
      ),
      rows.length > 0
        ? h("ul.rows", rows.slice(0, most).map(row))
        : h("p.empty", results.isLoaded ? "No game against an opponent is counted." : "Loading…"),
      notes.length > 0 && h("p.muted.note", notes.join(" ")),
      h(
        "div.row.pager",
        results.isPartial && button("Count earlier games", countEarlier),
        rows.length > most && button("More opponents", showMore),
      ),
    );
  }

  return { element, draw };
}

const columnHeading = (text) => h("small", text);
