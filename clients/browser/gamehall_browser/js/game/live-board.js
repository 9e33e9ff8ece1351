/**
 * Live games as a grid of small boards.
 *
 * Bots end a game in a tenth of a second, so the grid does not mirror the list that it is given. A game gets a place
 * only once it has a position to show, and keeps it until its result has been seen. Then the next game takes that
 * very place, one at a time, so that no other board moves.
 */

import { h, stylesheet } from "../dom.js";
import { caption as usualCaption } from "../listing.js";
import { pathInGame } from "../names.js";
import { LiveTile } from "./live/tile.js";

await stylesheet("/static/css/live-board.css");

const TICK_MS = 100;
const RESULT_MS = 3000;
/** How long a finished game stays if no other wants its place. */
const LINGER_MS = 8000;
/** With `most`, this bounds the requests, however fast games end. */
const BETWEEN_CHANGES_MS = 1500;

const usualPath = (name, entry) => pathInGame(entry, name);

/**
 * Returns an `element` and `show(games)`, which takes entries of /api/live, the most wanted first. Only their `game`
 * is needed. Put the element in the page once, and never through `update`. It is `:empty` while it has no board.
 * @param most The most boards at once.
 * @param nameOf What to call a player, given its name.
 * @param pathOf Where a name leads, given the name and its game's entry.
 * @param caption The text under a board, given its entry with `kind` and `players`.
 * @param keep Whether a finished game stays until another takes its place, however long that is.
 */
export function liveBoards(signal, options = {}) {
  const { most = 8, nameOf = (name) => name, pathOf = usualPath, caption = usualCaption, keep = false } = options;
  const element = h("ul.live-boards");
  /** In the order of their places. */
  const shown = [];
  /** Those that have yet to get a position. */
  const coming = new Set();
  /** The listed games that have had their turn, or are having it. */
  let taken = new Set();
  let listed = new Set();
  let waiting = [];
  let changedAt = -Infinity;

  const isSeen = (tile, forMs) => performance.now() - tile.endedAt >= forMs && !tile.isPointedAt;
  const longestOver = () => shown.filter((tile) => isSeen(tile, RESULT_MS)).sort((a, b) => a.endedAt - b.endedAt)[0];

  async function bring(entry) {
    const tile = new LiveTile(entry, { nameOf, pathOf, caption });
    taken.add(entry.game);
    coming.add(tile);
    const hasPosition = await tile.ready;
    coming.delete(tile);
    const old = longestOver();
    if (!hasPosition) changedAt = performance.now();
    if (!hasPosition || signal.aborted) return tile.close();
    if (old && !(keep && shown.length < most)) {
      old.element.replaceWith(tile.element);
      shown[shown.indexOf(old)] = tile;
      old.close();
    } else if (shown.length < most) {
      element.append(tile.element);
      shown.push(tile);
    } else {
      taken.delete(entry.game); // The visitor has pointed at the board that was to go.
      return tile.close();
    }
    tile.draw();
  }

  function arrange() {
    if (document.hidden || signal.aborted) return;
    if (performance.now() - changedAt >= BETWEEN_CHANGES_MS) {
      const free = most - shown.length - coming.size;
      const next = waiting.splice(0, free > 0 ? free : Number(coming.size === 0 && Boolean(longestOver())));
      if (next.length > 0) changedAt = performance.now();
      for (const entry of next) bring(entry);
    }
    if (keep || coming.size > 0 || waiting.length > 0) return;
    while (shown.length > 0 && isSeen(shown.at(-1), LINGER_MS)) shown.pop().close();
  }

  function tick() {
    if (document.hidden) return;
    for (const tile of shown) tile.draw();
    arrange();
  }

  function followVisibility() {
    waiting = []; // By the time that the tab is seen again, they are old.
    for (const tile of [...shown, ...coming]) tile.follow(!document.hidden);
  }

  const timer = setInterval(tick, TICK_MS);
  document.addEventListener("visibilitychange", followVisibility, { signal });
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    for (const tile of [...shown, ...coming]) tile.close();
  });
  if (signal.aborted) clearInterval(timer);

  return {
    element,
    show(games) {
      const stillListed = games.map(({ game }) => game).filter((game) => taken.has(game));
      taken = new Set([...stillListed, ...[...shown, ...coming].map((tile) => tile.game)]);
      // A game that has lasted from one list to the next is likely to last a while longer, so it goes first.
      waiting = games.filter(({ game }) => !taken.has(game)).sort((a, b) => listed.has(b.game) - listed.has(a.game));
      listed = new Set(games.map(({ game }) => game));
      arrange();
    },
  };
}
