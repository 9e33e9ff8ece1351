/** The games that have no card on the front page, as links that a few letters narrow down. */

import { h } from "../dom.js";
import { count, shortTitle, title } from "../format.js";
import { byFamily } from "../kinds.js";
import { playLink } from "./invitations.js";

/** A card for each family of these kinds. */
export function directories(kinds, games) {
  return byFamily(kinds).map(([family, members]) => directory(`${family || "More"} games`, members, games));
}

function directory(heading, kinds, games) {
  const item = (kind) => {
    const link = h("a", { href: playLink(kind), "aria-label": `Play ${title(kind)}` }, shortTitle(kind));
    return h("li", link, " ", h("small.muted", seatsInWords(games[kind])));
  };
  const items = kinds.map(item);
  const nothing = h("p.muted", { role: "status" });
  function oninput({ target }) {
    const wanted = shortTitle(target.value.trim()).toLowerCase();
    kinds.forEach((kind, index) => {
      items[index].hidden = !shortTitle(kind).toLowerCase().includes(wanted);
    });
    nothing.textContent = items.every(({ hidden }) => hidden) ? "No game has that in its name." : "";
  }
  const search = h("input", { type: "search", placeholder: "Find a game", "aria-label": "Find a game", oninput });
  return h(
    "section.card.panel.directory",
    { "aria-label": heading },
    h("header.row.spread", h("h2", heading), h("div.row", h("span.muted", count(kinds.length, "game")), search)),
    h("ul", items),
    nothing,
  );
}

function seatsInWords({ min_seats: fewest, max_seats: most }) {
  if (most === 2 && fewest === 2) return "";
  return fewest === most ? `for ${most}` : `for ${fewest} to ${most}`;
}
