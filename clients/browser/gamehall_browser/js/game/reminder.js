// A game goes on when its player looks away, so say so: on other pages, and before the tab closes.

import { h, stylesheet } from "../dom.js";

await stylesheet("/static/css/game.css");

const link = h("a.button.primary", "Return to it");
const banner = h("div.reminder.card.row", { role: "status" }, "Your game is still on.", link);
const warn = (event) => event.preventDefault();

/** Remind the visitor of this game, or with null of none. The game's own page hides the banner. */
export function remind(game) {
  if (game) {
    link.href = `/games/${game}`;
    document.body.append(banner);
    addEventListener("beforeunload", warn);
  } else {
    banner.remove();
    removeEventListener("beforeunload", warn);
  }
}
