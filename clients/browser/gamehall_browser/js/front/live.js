/** The front page's card of live games. */

import { get } from "../api.js";
import { h } from "../dom.js";
import { count } from "../format.js";
import { panel } from "../listing.js";
import { demonstrationButton } from "./invitations.js";

const EVERY_MS = 2000;
const MAX_BOARDS = 8;
const MAX_BOARDS_ON_A_PHONE = 4;
/** The boards need these too. A browser would find them only one round trip after another. */
const DEEP_IMPORTS = ["../game/live/tile.js", "../game/watcher.js", "../boards/small.js", "../boards/plain.js"];

/** @param games Those of /api/hall that a visitor may start. */
export function liveCard(games, signal) {
  const most = matchMedia("(width < 36rem)").matches ? MAX_BOARDS_ON_A_PHONE : MAX_BOARDS;
  // The rest of the page does not wait for the code that draws boards.
  const loading = Promise.all([import("../game/live-board.js"), ...DEEP_IMPORTS.map((path) => import(path))]);
  const boards = loading.then(([{ liveBoards }]) => liveBoards(signal, { most }));
  const card = panel("Live games", { signal, everyMs: EVERY_MS }, async () => {
    const { games: live, total } = await get("/api/live", {}, { signal });
    (await boards).show(live);
    return {
      aside: [total > 0 && h("span.badge.live", `${count(total)} live`), h("a", { href: "/games" }, "All games")],
      body: total > 0 ? h("p.empty.quiet.without-boards", "Fetching the boards…") : quiet(games),
    };
  });
  boards.then(({ element }) => card.querySelector("header").after(element));
  return card;
}

function quiet(games) {
  const kinds = Object.keys(games);
  const kind = kinds.find((each) => games[each].house.length > 0);
  const otherwise = kinds.length > 0 ? "Start a game, or connect a bot." : "Games appear here as they are played.";
  return h(
    "div.empty.quiet.without-boards",
    h("h3", "The hall is quiet"),
    h("p", kind ? "Play a house player above, or let the house show you a game." : otherwise),
    kind && demonstrationButton(kind, "Start a demonstration"),
  );
}
