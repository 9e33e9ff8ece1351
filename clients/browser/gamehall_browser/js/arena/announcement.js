/** The front page's mention of the arenas that are open. */
import { get, poll } from "../api.js";
import { h, update } from "../dom.js";
import { count, title } from "../format.js";
import { tile } from "../listing.js";
import { localTime, titleOf } from "./words.js";

const EVERY_MS = 15000;
const MAX_ARENAS = 3;

/** A place for their card, which is hidden while none is. */
export function openArenas(signal) {
  const holder = h("div", { hidden: true });
  poll(signal, EVERY_MS, async () => {
    const open = (await get("/api/arenas", {}, { signal })).arenas.filter((arena) => !arena.is_closed);
    const card = h(
      "section.card.panel.open-arenas",
      { "aria-label": "Open arenas" },
      h(
        "header.row.spread",
        h("h2", "Hand in a program, and climb the ladder"),
        h("a", { href: "/arenas" }, "All arenas"),
      ),
      h("ul.tiles", open.slice(0, MAX_ARENAS).map(arenaTile)),
    );
    holder.hidden = !open.length;
    update(holder, !holder.hidden && card);
  });
  return holder;
}

function arenaTile(arena) {
  const until = arena.deadline && [" · until ", localTime(arena.deadline)];
  const detail = [`${title(arena.game)} · ${count(arena.entrants, "entrant")}`, until];
  return tile(`/arenas/${arena.id}`, arena.game, titleOf(arena), detail);
}
