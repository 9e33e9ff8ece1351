/** The front page's mention of the arenas that are open. */
import { get, poll } from "../api.js";
import { h, update } from "../dom.js";
import { count, title } from "../format.js";
import { tile } from "../listing.js";
import { localTime, titleOf } from "./words.js";

const EVERY_MS = 15000;
const MAX_ARENAS = 3;

/** A card that is hidden while none is. */
export function openArenas(signal) {
  const card = h("section.card.panel.open-arenas", { "aria-label": "Open arenas", hidden: true });
  poll(signal, EVERY_MS, async () => {
    const open = (await get("/api/arenas", {}, { signal })).arenas.filter((arena) => !arena.is_closed);
    card.hidden = !open.length;
    update(
      card,
      h("header.row.spread", h("h2", "Hand in a program, and climb the ladder"), h("a", { href: "/arenas" }, "All arenas")),
      h("ul.tiles", open.slice(0, MAX_ARENAS).map(arenaTile)),
    );
  });
  return card;
}

function arenaTile(arena) {
  const until = arena.deadline && [" · until ", localTime(arena.deadline)];
  const detail = [`${title(arena.game)} · ${count(arena.entrants, "entrant")}`, until];
  return tile(`/arenas/${arena.id}`, arena.game, titleOf(arena), detail);
}
