/** Lists of games, and the cards that hold lists which keep themselves up to date. */

import { HallError, poll } from "./api.js";
import { h, stylesheet, update } from "./dom.js";
import { emblem } from "./emblems.js";
import { title } from "./format.js";
import { linkInGame } from "./names.js";

await stylesheet("/static/css/listing.css");

/**
 * A card that calls `load` every `everyMs`, and shows its `{body, aside?}` under and beside the heading.
 * When the hall refuses, the card says why; when it is away, the card keeps what it had.
 */
export function panel(heading, { signal, everyMs }, load) {
  const [beside, content] = [h("div.row"), h("div", h("p.empty", "Loading…"))];
  let loaded = false;
  poll(signal, everyMs, async () => {
    try {
      const { body, aside } = await load();
      update(beside, aside);
      update(content, body);
      loaded = true;
    } catch (error) {
      if (!(error instanceof HallError)) throw error;
      if (!loaded) update(content, h("p.notice.bad", error.message));
    }
  });
  return h("section.card.panel", { "aria-label": heading }, h("header.row.spread", h("h2", heading), beside), content);
}

/** "ann v bob", or a list of names when there are more. */
export function versus(game) {
  const between = () => h("span.muted", game.players.length === 2 ? " v " : ", ");
  return h("span.versus", game.players.map((name, seat) => [seat > 0 && between(), linkInGame(game, name)]));
}

/** A tile that leads to `href`, with a game's emblem and two lines of text. `beside` is another link. */
export function tile(href, kind, headline, detail, beside) {
  return h("li", { "data-key": href }, h("a.tile", { href },
    emblem(kind), h("span", h("strong", headline), h("small.muted", detail))), beside);
}

/** "Chess · game 12 · tournament 3". */
export function caption({ game, kind, tournament, match, arena, rated }) {
  const event = match ? "match" : "tournament";
  const occasion = tournament ? `${event} ${tournament}` : arena ? `arena ${arena}` : rated && "rated";
  return [title(kind), `game ${game}`, occasion].filter(Boolean).join(" · ");
}
