// How much time each seat has left, now.

export const SHORT_OF_TIME_MS = 20_000;

/**
 * A spectator's state has clocks that are true on arrival. A seat's has them as of the start of the turn, which after
 * a draw offer or a resume was some time ago, so a spectator's state of the same position is preferred.
 */
export class Clocks {
  #seat;
  #moveTimeoutMs;
  #state = { to_act: [] };
  #own = null;
  #watched = null;

  /** @param seat The viewer's, or null. */
  constructor(seat, options) {
    this.#seat = seat;
    this.#moveTimeoutMs = options.move_timeout_s * 1000 || Infinity;
  }

  /** Follow the state that is shown. */
  show(state) {
    const now = performance.now();
    const turnOf = ({ to_act: toAct, clocks_ms: clocksMs }) => JSON.stringify([toAct, clocksMs]);
    const clockMs = state.clocks_ms?.[this.#seat];
    let since = turnOf(state) === turnOf(this.#state) ? (this.#own?.since ?? now) : now;
    if (state.time_ms && typeof clockMs === "number") {
      since = now - Math.max(0, Math.min(this.#moveTimeoutMs, clockMs) - state.time_ms);
    }
    this.#own = { clocksMs: state.clocks_ms, since, deadlines: { [this.#seat]: state.time_ms && now + state.time_ms } };
    this.#state = state;
  }

  /** Take in a spectator's state as it arrives. */
  correct({ position, clocks_ms: clocksMs, times_left_ms: timesLeftMs = [] }) {
    const since = performance.now();
    this.#watched = { position, clocksMs, since, deadlines: timesLeftMs.map((ms) => ms !== null && since + ms) };
  }

  /** The seat's clock, or the time for its move if that is short or all there is. Undefined if it has neither. */
  leftMs(seat, isRunning) {
    const isCorrected = isRunning && this.#watched && this.#watched.position === this.#state.position;
    const { clocksMs, since, deadlines } = (isCorrected ? this.#watched : this.#own) ?? {};
    const clockMs = clocksMs?.[seat] ?? undefined;
    if (!isRunning || !this.#state.to_act.includes(seat)) return clockMs;
    const now = performance.now();
    const gameMs = clockMs === undefined ? undefined : clockMs - (now - since);
    const deadline = deadlines[seat] || this.#own.deadlines[seat];
    if (!deadline) return gameMs;
    const moveMs = deadline - now;
    return gameMs === undefined || moveMs < SHORT_OF_TIME_MS ? Math.min(moveMs, gameMs ?? Infinity) : gameMs;
  }
}
