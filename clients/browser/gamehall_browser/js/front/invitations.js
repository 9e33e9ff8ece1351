/** The ways into a game: one click to play the house, or to watch it play itself. */

import { post } from "../api.js";
import { h, toast } from "../dom.js";
import { emblem } from "../emblems.js";
import { count, familyOf, shortTitle, title } from "../format.js";
import { go } from "../router.js";

const MAX_CARDS = 10;
const MIN_CARDS = 5;
const MAX_CARDS_IN_A_ROW = 6;

/** The house player that a newcomer will enjoy most, where that is not the one that moves at random. */
const FIRST_OPPONENT = new Map([["chess", "blue"]]);

/** A hall's Corral is set for bots, with more knights than a hand can move in the time. */
const BY_HAND = new Map([["corral", { size: 8, knights: 3, move_timeout_s: 120 }]]);

/** The address at which the visitor challenges `opponent`, or without one looks for a game. */
export function playLink(kind, opponent) {
  if (!opponent) return `/play/${kind}`;
  const options = BY_HAND.has(kind) && { options: JSON.stringify(BY_HAND.get(kind)) };
  return `/play/${kind}?${new URLSearchParams({ opponent, ...options })}`;
}

/** Whether a game is played at a table, and so cannot begin with a challenge. */
export function hasTables(game) {
  return game.max_seats > 2;
}

/** The kinds that get a card: all of a few, or else the first ones, up to where a family's long run begins. */
export function featured(games) {
  const kinds = Object.keys(games);
  if (kinds.length <= MAX_CARDS) return kinds;
  return kinds.slice(0, Math.max(MIN_CARDS, kinds.slice(0, MAX_CARDS).findLastIndex((kind) => !familyOf(kind)) + 1));
}

/** A card for each of the featured games. */
export function invitations(games) {
  const kinds = featured(games);
  const columns = kinds.length > MAX_CARDS_IN_A_ROW ? Math.ceil(kinds.length / 2) : kinds.length;
  return h("ul.invitations", { style: { "--columns": columns } }, kinds.map((kind) => invitation(kind, games[kind])));
}

/** What a game says of itself, or else how many play it. */
export function summaryOf({ summary, min_seats: fewest, max_seats: most }) {
  return summary || `For ${fewest === most ? "" : `${fewest} to `}${count(most, "player")}.`;
}

/** A button that has house players play `kind`, and goes to watch. */
export function demonstrationButton(kind, label, attributes = {}) {
  async function onclick({ currentTarget: button }) {
    button.disabled = true;
    try {
      const { game } = await post("/api/demonstrations", { kind });
      if (button.isConnected) go(`/games/${game}`);
    } catch (error) {
      toast(error.message, { bad: true });
    }
    button.disabled = false;
  }
  return h("button.button", { onclick, "data-key": kind, ...attributes }, label);
}

function invitation(kind, game) {
  const favourite = [FIRST_OPPONENT.get(kind), `${kind}-random`].find((name) => game.house.includes(name));
  // A house player takes all the other seats, unless their number is for the visitor to choose.
  const opponent = game.max_seats > game.min_seats || game.max_seats < 2 ? null : (favourite ?? game.house[0]);
  const name = title(kind);
  const label = opponent ? `Play ${name} against ${opponent}` : `Play ${name}`;
  return h("li", h("div.card.invitation",
    emblem(kind),
    h("h2", shortTitle(kind), familyOf(kind) && [" ", h("small.badge", familyOf(kind))]),
    h("p.muted", summaryOf(game)),
    h("div.row",
      h("a.button.primary.small", { href: playLink(kind, opponent), "aria-label": label, title: label }, "Play"),
      game.house.length > 0 && demonstrationButton(kind, "Watch", {
        class: "small",
        "aria-label": `Watch the house play ${name}`,
      }))));
}
