/** Beside a player's results: its standing in each kind of game, and its competitions. */

import { get } from "../api.js";
import { entrantPath, titleOf } from "../arena/words.js";
import { h } from "../dom.js";
import { emblem } from "../emblems.js";
import { count, title } from "../format.js";
import { label } from "../game/words.js";
import { tile } from "../listing.js";
import { playerPath } from "../names.js";
import { eventTitle, leaderboardPath, ratingText, skillText } from "./words.js";

const MAX_LADDERS = 3;

/** Choosing a kind narrows the page to it, and choosing it again widens the page. */
export function kindList({ name, status, tournament, kinds, ratings }, filters) {
  const hasRatings = status === "registered" && !tournament;
  function item({ kind, games }) {
    const rating = ratings.find((each) => each.kind === kind);
    const isChosen = kind === filters.kind;
    const rank = rating && `Rank ${count(rating.rank)} of ${count(rating.total)}`;
    return h(
      "li",
      { "data-key": kind },
      emblem(kind),
      filters.link(".whole", { kind: isChosen ? null : kind }, { "aria-current": isChosen }, title(kind)),
      rating
        ? h("strong.rating", { title: `Rating. Skill ${skillText(rating)}` }, ratingText(rating.rating))
        : h("small.muted.rating", hasRatings && "unrated"),
      h(
        "small.muted.facts",
        h("span", count(games, "game"), rating && rating.games !== games && `, ${count(rating.games)} rated`),
        rating && h("a", { href: leaderboardPath(kind, name) }, rank),
      ),
    );
  }
  const heading = ratings.length > 0 ? "Ratings" : "Games played";
  return h("section.card", { "aria-label": heading }, h("h2", heading), h("ul.rows", kinds.map(item)));
}

/** The player's row on the ladders of its latest arenas, by arena. One that the hall cannot give now is left out. */
export async function ladderRows({ name, arenas }, signal) {
  const ask = async ({ id }) => [id, (await get(`/api/arenas/${id}/entrant`, { name }, { signal })).row];
  const answers = await Promise.allSettled(arenas.slice(0, MAX_LADDERS).map(ask));
  return new Map(answers.filter(({ value }) => value).map(({ value }) => value));
}

/** `ladders` is from `ladderRows`. */
export function competitions({ name, tournaments, arenas, matches }, ladders) {
  const event = (href, each) => tile(href, each.game, eventTitle(each), `${title(each.game)} · ${label(each.status)}`);
  const arena = (each) => tile(entrantPath(each.id, name), each.game, titleOf(each), onLadder(each, ladders));
  return [
    card("Arenas", arenas.map(arena), "A ladder's games and ratings are on the arena's own pages."),
    card(
      "Latest tournaments",
      tournaments.map((each) => event(`/tournaments/${each.id}`, each)),
    ),
    card(
      "Matches",
      matches.map((each) => event(playerPath(name, each.id), each)),
      "Each has an engine of this name, with a page of its own.",
    ),
  ];
}

function onLadder({ id, game }, ladders) {
  const row = ladders.get(id);
  if (!row || row.rating === null) return title(game);
  const rating = `${Math.round(row.rating)} ± ${Math.round(row.error)}`;
  return row.rank ? `Rank ${count(row.rank)} · ${rating}` : rating;
}

function card(heading, tiles, note) {
  if (tiles.length === 0) return null;
  return h(
    "section.card",
    { "aria-label": heading, "data-key": heading },
    h("h2", heading),
    h("ul.tiles", tiles),
    note && h("p.muted.note", note),
  );
}
