/** Follows live games as a guest. */

import { Socket } from "../socket.js";

/**
 * Follows a game until it is over or `signal` aborts. Every listener is optional.
 * @param onInfo Given the answer to `observe`, before the first state.
 * @param onState Given each state. Its `clocks_ms` are true at that moment.
 * @param onMoves Given all the moves so far, each with `seat`, and any `notation` and `number`.
 * @param onEnd Given the `end` event, or null if the game ended out of sight.
 * @param onComment Given each `comment` event.
 * @param onStatus Given the connection's `{state, error}`, as in `Socket`, whenever it changes.
 * @returns `comment(text)`, which comments as a guest, and `retry()`, for a connection whose state is "closed".
 */
export function watchGame(game, { onInfo, onState, onMoves, onEnd, onComment, onStatus }, signal) {
  const socket = new Socket(async (send) => {
    await send("login", { games: [] });
    const info = await send("observe", { game });
    onInfo?.(info);
    onMoves?.([]);
  });
  const finish = (end) => {
    socket.close();
    onEnd?.(end);
  };
  socket.on("state", (state) => onState?.(state));
  socket.on("end", finish);
  socket.on("comment", (comment) => onComment?.(comment));
  socket.on("status", (status) => (status.error?.code === "not_found" ? finish(null) : onStatus?.(status)));
  signal.addEventListener("abort", () => socket.close());
  socket.open();
  return { comment: (text) => socket.request("comment", { text }), retry: () => socket.open() };
}
