/** A player's finished games, a page at a time. */

import { get, HallError } from "../api.js";
import { h, update } from "../dom.js";
import { emblem } from "../emblems.js";
import { ago, ordinal, title } from "../format.js";
import { resultOf } from "../game/result.js";
import { trouble } from "../game/words.js";
import { plainName, playerLink } from "../names.js";

const GAMES_PER_PAGE = 12;
const WORDS = { won: "Won", drawn: "Drew", lost: "Lost" };

/** Returns an `element`, and `load()`, which shows the games that the filters now select. */
export function gameList(who, match, filters, signal) {
  const [top, body] = [h("header.row"), h("div", h("p.empty", "Loading…"))];
  let latest = 0;
  let shown = null;

  async function load() {
    const { kind, opponent, cursor } = filters;
    const [request, selection] = [++latest, JSON.stringify([kind, opponent, cursor])];
    const chip = (key, words, text) =>
      filters.link(".chip", { [key]: null }, { "data-key": key, "aria-label": words, "data-games": true }, text, "×");
    update(
      top,
      h("h2", cursor ? "Earlier games" : "Recent games"),
      kind && chip("kind", `Not only ${title(kind)}`, plainName(title(kind))),
      opponent && chip("opponent", `Not only against ${opponent}`, plainName(`v ${opponent}`)),
    );
    try {
      const selected = { ...who, kind, opponent, cursor, limit: GAMES_PER_PAGE };
      const { games, more } = await get("/api/player/games", selected, { signal });
      if (request !== latest) return;
      const rows = games.map((game) => row(game, match));
      update(body, rows.length > 0 ? h("ol.rows", rows) : h("p.empty", "There is no such game."), pager(filters, more));
      shown = selection;
    } catch (error) {
      if (signal.aborted || request !== latest) return;
      if (!(error instanceof HallError)) throw error;
      if (shown === selection) return; // What is there is still right, if old.
      update(body, h("p.notice.bad", trouble(error)));
      shown = null;
    }
  }

  return { element: h("section.card.played", { id: "games", tabindex: -1, "aria-label": "Games" }, top, body), load };
}

function row(summary, match) {
  const { game, kind, players, seat, ruling, message, ended_at: endedAt } = summary;
  const others = players.filter((_, index) => index !== seat).map((name) => playerLink(name, name, match));
  const facts = [title(kind), occasion(summary), ruling?.message || message].filter(Boolean).join(" · ");
  return h(
    "li",
    { "data-key": game },
    emblem(kind),
    h("div.opponents", h("span.muted", others.length > 0 ? "v" : "Alone"), others),
    verdict(summary),
    h("a.whole.muted", { href: `/games/${game}`, title: `Game ${game} · ${facts}` }, facts),
    h("time.muted", { datetime: endedAt, title: new Date(endedAt).toLocaleString() }, ago(endedAt)),
  );
}

function occasion({ tournament, match, rated }) {
  return match ? null : tournament ? `tournament ${tournament}` : rated && "rated";
}

function verdict(summary) {
  const { outcome, players, seat } = summary;
  if (!outcome) return h("strong.verdict", "Not counted");
  const place = resultOf(summary).places[seat];
  if (players.length <= 2) return h(`strong.verdict.${outcome}`, WORDS[outcome]);
  return h(place === 1 ? `strong.verdict.${outcome}` : "strong.verdict", `${ordinal(place)} of ${players.length}`);
}

function pager(filters, more) {
  const step = (text, cursor) =>
    filters.link(".button.small", { cursor }, { "data-key": text, "data-games": true }, text);
  const steps = [filters.cursor && step("Latest", null), more && step("Older", more)].filter(Boolean);
  return steps.length > 0 && h("nav.row.pager", { "aria-label": "Games: pages" }, steps);
}
