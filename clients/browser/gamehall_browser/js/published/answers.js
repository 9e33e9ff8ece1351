/** What a hall's HTTP API would answer, from the files of a published copy. */
import { HallError } from "../api.js";
import { contents, downloadOf, read, urlOf } from "./files.js";

const TOURNAMENT = `/api/tournaments/${contents.tournament}`;
const missingGames = new Set(contents.missing_games);
const pageStarts = new Map();

/** The answer to a GET of a path with its query. Whatever the copy lacks is "not_found". */
export async function answer(url, signal) {
  const { pathname: path, searchParams: query } = new URL(url, location);
  const [, game, isDownload] = /^\/api\/games\/(\d+)(\/download)?$/.exec(path) ?? [];
  const round = Number(query.get("round"));
  if (path === "/api/hall") return hall(signal);
  if (path === "/api/live") return { games: [], total: 0, more: null };
  if (path === TOURNAMENT) return read("data/tournament.json", signal);
  if (path === `${TOURNAMENT}/public-names`) return read("data/names.json", signal);
  if (path === `${TOURNAMENT}/standings` && round <= contents.rounds) {
    return read(`data/standings-${round}.json`, signal);
  }
  if (game && !missingGames.has(Number(game))) {
    return isDownload ? read(downloadOf(game, "json"), signal) : replay(game, Number(query.get("start")), signal);
  }
  throw new HallError("not_found", "that is not part of this published tournament");
}

async function hall(signal) {
  const description = await read("data/hall.json", signal);
  for (const about of Object.values(description.games)) {
    about.renderer &&= urlOf(about.renderer);
    about.emblem &&= urlOf(about.emblem);
  }
  return description;
}

/** The page that has step `start`. It begins earlier if that step has only the changes of a real-time game. */
async function replay(game, start, signal) {
  const pageFrom = (step) => read(`games/${game}-${step}.json`, signal);
  const first = pageStarts.has(game) ? null : await pageFrom(0);
  if (first) pageStarts.set(game, first.page_starts);
  const from = pageStarts.get(game).findLast((step) => step <= start);
  const page = (from === 0 && first) || (await pageFrom(from));
  return page.tick_ms ? page : { ...page, steps: page.steps.slice(start - from) };
}
