/** The head of the front page: the operator's title and welcome, and who may play. */

import { h } from "../dom.js";

export const WATCH_ONLY = "Visitors of this site can only watch.";
const USUAL_TITLE = "Gamehall";

/** For what GET /api/hall describes. */
export function welcome(description) {
  const { title, welcome: text, watch_only: isWatchOnly } = description;
  const paragraphs = text.split(/\n\s*\n/).filter((paragraph) => paragraph.trim());
  return h(
    "header",
    h("h1", { dir: "auto" }, title === USUAL_TITLE && !isWatchOnly ? "Take a seat" : title),
    paragraphs.length > 0 && h("div.welcome", paragraphs.map((paragraph) => h("p", { dir: "auto" }, paragraph.trim()))),
    h("p.muted", whoMayPlay(description)),
  );
}

function whoMayPlay({ games, registered_only: isRegisteredOnly, watch_only: isWatchOnly }) {
  if (isWatchOnly) return WATCH_ONLY;
  if (isRegisteredOnly) {
    return [h("a", { href: "/account" }, "Sign in"), " with your registered name to play. Anyone can watch."];
  }
  return `${Object.keys(games).length > 1 ? "Pick a game and play" : "Play"} at once. You need no account.`;
}
