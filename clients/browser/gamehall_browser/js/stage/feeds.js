/**
 * Opens the boards' feeds. The hall starts a game while the stage still shows the result before it, and a live game's
 * earlier positions cannot be had. So the games that are about to come on are watched from their start.
 */

import { Feed } from "./feed.js";

export class Feeds {
  #early = new Map();
  #tickMs;

  constructor(tickMs) {
    this.#tickMs = tickMs;
  }

  /** A game's feed from a step. The caller closes it. */
  open(game, step) {
    const early = step === 0 && this.#early.get(game);
    if (early) this.#early.delete(game);
    return early || new Feed({ game, step, tickMs: this.#tickMs });
  }

  /** Watches these live games, and no others, until they are opened. */
  expect(games) {
    for (const [game, feed] of this.#early) {
      if (games.includes(game)) continue;
      feed.close();
      this.#early.delete(game);
    }
    for (const game of games) {
      if (!this.#early.has(game)) this.#early.set(game, this.open(game, 0));
      this.#early.get(game).follow(false);
    }
  }
}
