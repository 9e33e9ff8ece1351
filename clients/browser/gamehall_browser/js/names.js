/** Players' names. A long one is shortened, and its tooltip has all of it. */

import { h } from "./dom.js";

/**
 * The address of a player's page. A name may be anything, even "..", so it is no part of the path.
 * @param match The number of the match that the name belongs to, if it does. Such a name is no account's.
 */
export const playerPath = (name, match) =>
  `/players?${new URLSearchParams(match ? { name, tournament: match } : { name })}`;

/** A name that leads nowhere, for use inside another link or a control. */
export const plainName = (shown) => h("bdi.short-name", { title: shown }, shown);

/** A name as a link to any page. */
export const nameLink = (href, shown) => h("a.short-name", { href, title: shown, dir: "auto" }, shown);

/** A name as a link to its player's page. `shown` is what to call the player, such as a full name. */
export const playerLink = (name, shown = name, match = null) => nameLink(playerPath(name, match), shown);

/** The address of a player of a game, which is as the record or /api/live gives it. */
export const pathInGame = ({ match, tournament }, name) => playerPath(name, match ? tournament : null);

/** The name of a player of such a game, as a link. */
export const linkInGame = (game, name) => nameLink(pathInGame(game, name), name);
