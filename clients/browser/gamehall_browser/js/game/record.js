// A finished game's record, fetched a page at a time.

import { get } from "../api.js";
import { isPassing } from "../socket.js";

const MAX_PAGES = 12;
const LOOK_BACK_STEPS = 50;
const FIRST_RETRY_MS = 150;
const LAST_RETRY_MS = 10_000;

/** Resolves after a time, or rejects as soon as `signal` aborts. */
export function pause(ms, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    setTimeout(() => (signal.aborted ? reject(signal.reason) : resolve()), ms);
  });
}

/** A game's Record, or null if there is none within `patienceMs`: it is stored a moment after the game ends. */
export async function findRecord(game, patienceMs, signal) {
  for (let waitMs = FIRST_RETRY_MS; ; waitMs *= 2) {
    try {
      return new Record(await get(`/api/games/${game}`, {}, { signal }), signal);
    } catch (error) {
      const isAbsent = error.code === "not_found";
      if (isAbsent && waitMs > patienceMs / 2) return null;
      if (!isAbsent && (!isPassing(error) || waitMs > patienceMs / 2)) throw error;
    }
    await pause(waitMs, signal);
  }
}

class Record {
  #pages;
  #signal;

  constructor({ steps, ...details }, signal) {
    /** All that /api/games/N says but its steps. */
    this.details = details;
    this.firstPage = steps;
    this.#pages = [steps];
    this.#signal = signal;
  }

  /** Consecutive steps that include this one. The first has a whole view. */
  async pageWith(step) {
    const find = (wanted) => this.#pages.find((page) => page[0].step <= wanted && wanted <= page.at(-1).step);
    // After a jump, the likeliest next wish is a few steps back.
    let start = find(step - 1) ? step : Math.max(0, step - LOOK_BACK_STEPS);
    while (!find(step)) {
      const { steps, more } = await get(`/api/games/${this.details.game}`, { start }, { signal: this.#signal });
      this.#pages = [...this.#pages.slice(1 - MAX_PAGES), steps];
      start = more;
    }
    return find(step);
  }

  /** Every step, perhaps without its state: a long game's states are many megabytes. */
  async allSteps() {
    const { game, length } = this.details;
    const steps = [...this.firstPage];
    for (let waitMs = FIRST_RETRY_MS; steps.length <= length; ) {
      try {
        const page = await get(`/api/games/${game}`, { start: steps.length, states: false }, { signal: this.#signal });
        steps.push(...page.steps.map(({ state, ...step }) => step));
      } catch (error) {
        waitMs *= 2;
        if (!isPassing(error) || waitMs > LAST_RETRY_MS) throw error;
        await pause(waitMs, this.#signal);
      }
    }
    return steps;
  }
}
