/** The leaders of every game, or with a kind, its whole leaderboard. */

import { hall } from "../api.js";
import { stylesheet } from "../dom.js";
import { showLeaderboard } from "../player/leaderboard.js";
import { showLeaders } from "../player/leaders.js";

await stylesheet("/static/css/pages/leaderboard.css");

export default async function show(main, { params: { kind }, query, signal }) {
  const { games } = await hall();
  signal.throwIfAborted();
  await (kind ? showLeaderboard(main, kind, query, signal) : showLeaders(main, Object.keys(games), signal));
}
