/** The hall's arenas, newest first. */
import { get, poll } from "../api.js";
import { localTime, stateBadges, titleOf } from "../arena/words.js";
import { h, stylesheet, update } from "../dom.js";
import { emblem } from "../emblems.js";
import { count, title } from "../format.js";
import { setTitle } from "../router.js";
import { pager } from "../tournament/marks.js";

await Promise.all(["tournament", "arena"].map((name) => stylesheet(`/static/css/pages/${name}.css`)));

const EVERY_MS = 3000;

export default async function show(main, { query, signal }) {
  const page = Math.max(1, Number.parseInt(query.get("page"), 10) || 1);
  const listing = h("div.stack");
  const purpose = h("p.muted", "Hand in a program, see within minutes how it ranks and why it lost, and improve it.");
  const create = h("a.button.primary.not-for-watchers", { href: "/arenas/new" }, "New arena");
  setTitle("Arenas");
  main.append(h("div.tournament.arenas", h("header.title-bar", h("div", h("h1", "Arenas"), purpose), create), listing));
  poll(signal, EVERY_MS, async () => {
    const { arenas, total, more } = await get("/api/arenas", { page }, { signal });
    const nothing = total
      ? "There are no arenas this far back."
      : "This hall has no arena yet. An organiser can open one.";
    const list = arenas.length ? h("ul.tournaments", arenas.map(card)) : h("p.card.empty", nothing);
    update(listing, list, (page > 1 || more) && pager("/arenas", page, more, total));
  });
}

function card(arena) {
  const facts = [title(arena.game), count(arena.entrants, "entrant"), count(arena.games, "game")].join(" · ");
  return h(
    "li",
    { "data-key": `arena-${arena.id}` },
    h(
      "a.card",
      { href: `/arenas/${arena.id}` },
      h("div.named", emblem(arena.game), h("div", h("h2", titleOf(arena)), h("p.muted", facts))),
      h("p", stateBadges(arena), " ", arena.deadline && h("small.muted", localTime(arena.deadline))),
    ),
  );
}
