/** The games that have no card on the front page, as tiles that a few letters narrow down. */

import { h } from "../dom.js";
import { count, shortTitle } from "../format.js";
import { byFamily } from "../kinds.js";
import { tile } from "../listing.js";
import { playLink, summaryOf } from "./invitations.js";

/** A card for each family of these kinds. */
export function directories(kinds, games) {
  return byFamily(kinds).map(([family, members]) => directory(`${family || "More"} games`, members, games));
}

function directory(heading, kinds, games) {
  const item = (kind) => tile(playLink(kind), kind, shortTitle(kind), summaryOf(games[kind]));
  const items = kinds.map(item);
  const nothing = h("p.muted", { role: "status" });
  function oninput({ target }) {
    const wanted = plain(target.value.trim());
    kinds.forEach((kind, index) => {
      items[index].hidden = ![shortTitle(kind), kind.split(".").at(-1)].some((name) => plain(name).includes(wanted));
    });
    nothing.textContent = items.every(({ hidden }) => hidden) ? "No game has that in its name." : "";
  }
  const search = h("input", { type: "search", placeholder: "Find a game", "aria-label": "Find a game", oninput });
  return h(
    "section.card.panel.directory",
    { "aria-label": heading },
    h("header.row.spread", h("h2", heading), h("div.row", h("span.muted", count(kinds.length, "game")), search)),
    h("ul.tiles", items),
    nothing,
  );
}

const plain = (name) => name.toLowerCase().replace(/[-_]/g, " ");
