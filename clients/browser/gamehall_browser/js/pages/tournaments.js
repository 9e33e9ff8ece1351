/** The hall's tournaments, newest first. */
import { get, poll } from "../api.js";
import { h, stylesheet, update } from "../dom.js";
import { count, title } from "../format.js";
import { label } from "../game/words.js";
import { gamesSoFar, kindOfMatch, matchTitle } from "../match/words.js";
import { setTitle } from "../router.js";
import { pager, stageLink, statusBadge, titleOf } from "../tournament/marks.js";

await stylesheet("/static/css/pages/tournament.css");

const EVERY_MS = 3000;

export default async function show(main, { query, signal }) {
  const page = Math.max(1, Number.parseInt(query.get("page"), 10) || 1);
  const listing = h("div.stack");
  const create = h("a.button.primary.not-for-watchers", { href: "/tournaments/new" }, "New tournament");
  setTitle("Tournaments");
  main.append(h("div.tournament", h("header.title-bar", h("h1", "Tournaments"), create), listing));
  poll(signal, EVERY_MS, async () => {
    const { tournaments, total, more } = await get("/api/tournaments", { page }, { signal });
    const list = tournaments.length ? h("ul.tournaments", tournaments.map(card)) : nothing(total);
    update(listing, [list, (page > 1 || more) && pager("/tournaments", page, more, total)]);
  });
}

function card({ id, title: given, game, format, seats, status, entrants, size, round, rounds, match }) {
  const field = status === "open" && size ? `${entrants} of ${size} entrants` : count(entrants, "entrant");
  const isUnderWay = ["running", "paused"].includes(status);
  const tables = seats > 2 ? ` at tables of ${seats}` : "";
  const kind = match ? kindOfMatch(format, entrants) : `${label(format)}${tables} · ${field}`;
  const stage = match ? ` ${gamesSoFar({ round, rounds, status })}` : isUnderWay && ` Round ${round} of ${rounds}`;
  return h(
    "li",
    { "data-key": `tournament-${id}` },
    h(
      "a.card",
      { href: `/tournaments/${id}` },
      h("h2", match && given ? matchTitle(given) : titleOf(id, given, match)),
      h("p.muted", `${title(game)} · ${kind}`),
      h("p", statusBadge(status, match), stage),
    ),
    !match && stageLink(id, titleOf(id, given)),
  );
}

function nothing(total) {
  const invitation = "No tournament has been held here yet. An organiser can hold one, such as a league or a cup.";
  return h("p.card.empty", total ? "There are no tournaments this far back." : invitation);
}
