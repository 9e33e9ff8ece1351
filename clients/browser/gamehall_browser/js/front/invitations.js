/** The ways into a game: one click to play the house, or to watch it play itself. */

import { post } from "../api.js";
import { h, toast } from "../dom.js";
import { emblem } from "../emblems.js";
import { familyOf, title } from "../format.js";
import { go } from "../router.js";

/** The built-in games in the order shown, each with the opponent that a newcomer will enjoy most. */
const FEATURED = new Map([
  ["tictactoe", { blurb: "Three in a row loses.", opponent: "tictactoe-random" }],
  ["chess", { blurb: "The full rules, on the clock.", opponent: "blue" }],
  ["go", { blurb: "Surround more of the board.", opponent: "go-random" }],
  ["corral", { blurb: "The last knight in the barn loses.", opponent: "corral-random" }],
  ["battle", { blurb: "Real time, for up to six." }],
]);

const MAX_CARDS = 8;

/** A hall's Corral is set for bots, with more knights than a hand can move in the time. */
const BY_HAND = new Map([["corral", { size: 8, knights: 3, move_timeout_s: 120 }]]);

/** The address at which the visitor challenges `opponent`, or without one looks for a game. */
export function playLink(kind, opponent) {
  if (!opponent) return `/play/${kind}`;
  const options = BY_HAND.has(kind) && { options: JSON.stringify(BY_HAND.get(kind)) };
  return `/play/${kind}?${new URLSearchParams({ opponent, ...options })}`;
}

/** The hall's kinds of game, the built-in ones first. */
export function kindsOf(games) {
  return [...new Set([...FEATURED.keys(), ...Object.keys(games)])].filter((kind) => kind in games);
}

/** Whether a game is played at a table, and so cannot begin with a challenge. */
export function hasTables(game) {
  return game.max_seats > 2;
}

/** The kinds that get a card: all of a few, or else the first of those that are in no family. */
export function featured(games) {
  const kinds = kindsOf(games);
  return kinds.length > MAX_CARDS ? kinds.filter((kind) => !familyOf(kind)).slice(0, MAX_CARDS) : kinds;
}

/** A card for each of the featured games. */
export function invitations(games) {
  return h("ul.invitations", featured(games).map((kind) => invitation(kind, games[kind])));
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
  const { blurb = "A guest game in this hall.", opponent: favourite } = FEATURED.get(kind) ?? {};
  const opponent = hasTables(game) || game.max_seats < 2 ? null : (game.house.find((name) => name === favourite) ?? game.house[0]);
  const name = title(kind);
  const label = opponent ? `Play ${name} against ${opponent}` : `Play ${name}`;
  return h("li.card.invitation",
    emblem(kind),
    h("h2", name),
    h("p.muted", blurb),
    h("div.row",
      h("a.button.primary.small", { href: playLink(kind, opponent), "aria-label": label, title: label }, "Play"),
      game.house.length > 0 && demonstrationButton(kind, "Watch", {
        class: "small",
        "aria-label": `Watch the house play ${name}`,
      })));
}
