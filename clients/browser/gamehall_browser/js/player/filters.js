/** What a player's page is narrowed to. It is in the address, but changing it does not load the page anew. */

import { withQuery } from "../api.js";
import { h } from "../dom.js";

/** The list of games is in view if it starts above this share of the window. */
const LOWEST_START = 0.75;

export class Filters {
  onChange = () => {};
  #who;

  /** It follows the clicks on its links within `element`. */
  constructor(element, who, query) {
    this.#who = who;
    this.#read(query);
    element.addEventListener("click", (event) => this.#follow(event));
  }

  /**
   * A link that changes some of `kind`, `opponent` and `cursor`. Without a cursor, it leads to the latest games.
   * With the attribute `data-games`, it also brings the list of games into view.
   */
  link(look, changes, attributes, ...children) {
    const href = withQuery("/players", { ...this.#who, kind: this.kind, opponent: this.opponent, ...changes });
    return h(`a${look}`, { href, "data-filter": true, ...attributes }, ...children);
  }

  #read(query) {
    [this.kind, this.opponent, this.cursor] = ["kind", "opponent", "cursor"].map((key) => query.get(key) || null);
  }

  #follow(event) {
    const link = event.target.closest("a[data-filter]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    const leadsToGames = link.hasAttribute("data-games");
    if (link.href !== location.href) history.pushState(null, "", link.href);
    this.#read(new URLSearchParams(location.search));
    this.onChange();
    if (!leadsToGames) return;
    const games = document.getElementById("games");
    games.focus({ preventScroll: true });
    const { top } = games.getBoundingClientRect();
    if (top < 0 || top > innerHeight * LOWEST_START) games.scrollIntoView();
  }
}
