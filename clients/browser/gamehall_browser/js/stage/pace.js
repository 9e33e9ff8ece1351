/** How long each thing stays on the stage. No time here depends on how a game ends, or on how long it will be. */

export const SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];

/** Before the first move of the boards on the screen. */
export const INTRODUCTION_MS = 2500;
/** Between a game's last position and its result. */
export const VERDICT_MS = 700;
/** Before the result of a game that nobody played. */
export const WALKOVER_MS = 1500;
/** While a result covers its board. */
export const RESULT_MS = 3500;
export const BETWEEN_GROUPS_MS = 5000;
export const BETWEEN_ROUNDS_MS = 9000;

const MOVE_MS = 1000;
const QUICKEST_MOVE_MS = 250;
const UNHURRIED_MOVES = 40;
/** Words take time to read, however fast the games go. */
const FASTEST_READING = 3;
const CLOSING_MOVES = 8;
const CLOSING_MS = 8000;
/** Long enough to tell whether the players are bots. */
const JOIN_AFTER_MS = 500;
const JOIN_BOTS_AFTER_MS = 8000;
/** Moves that come quicker than this are bots'. */
const BOTS_MOVE_MS = 100;

/** The time before a step of a game. A long game of turns gets quicker as it goes on. */
export function stepMs(step, tickMs, speed) {
  return (tickMs || Math.max(QUICKEST_MOVE_MS, MOVE_MS * Math.min(1, UNHURRIED_MOVES / step))) / speed;
}

/** One of the pauses above, at a speed. */
export const restMs = (ms, speed) => ms / Math.min(speed, FASTEST_READING);

/** How many steps are left of a game that is hurried to its close. */
export const closingSteps = (tickMs) => (tickMs ? Math.ceil(CLOSING_MS / tickMs) : CLOSING_MOVES);

/** Whether a live game of turns goes at the pace of bots, judged by when these frames of it came. */
export const areBots = (frames) => frames.at(-1).heardAt - frames[0].heardAt < (frames.length - 1) * BOTS_MOVE_MS;

/** A live game's earlier positions cannot be had. So one between bots gets some time to end, and be shown whole. */
export const joinAfterMs = (frames, tickMs) => (!tickMs && areBots(frames) ? JOIN_BOTS_AFTER_MS : JOIN_AFTER_MS);
