/** The site's pages write their links as for a hall. In a published copy each leads to a file, or is plain text. */
import { contents, downloadOf, urlOf } from "./files.js";

const TOURNAMENT = `/tournaments/${contents.tournament}`;
const missingGames = new Set(contents.missing_games);
const lists = new Map(contents.lists);

/** Where the copy has what a hall has at this path. Null if it has not, or if this is no hall's path. */
export function addressOf(path) {
  if (!path.startsWith("/")) return null;
  const url = new URL(path, location);
  const { pathname, searchParams: query } = url;
  const [, page] = /^\/games\/(\d+)$/.exec(pathname) ?? [];
  const [, download] = /^\/api\/games\/(\d+)\/download$/.exec(pathname) ?? [];
  if (missingGames.has(Number(page ?? download))) return null;
  if (page) return urlOf(`games/${page}.html${url.search}`);
  if (download) return urlOf(downloadOf(download, query.get("format")));
  if (pathname === "/" || pathname === TOURNAMENT) return urlOf(`index.html${url.search}`);
  if (pathname === `${TOURNAMENT}/stage` && contents.has_stage) return urlOf(`stage.html${url.search}`);
  const name = { "/players": query.get("name"), "/games": query.get("player") ?? "" }[pathname];
  return lists.has(name) ? urlOf(lists.get(name)) : null;
}

/** From now on, rewrites each link as it appears or changes, before the visitor can see it. */
export function rewriteLinks() {
  const rewriteAll = () => document.querySelectorAll('a[href^="/"]').forEach(rewrite);
  new MutationObserver(rewriteAll).observe(document.body, { subtree: true, childList: true, attributeFilter: ["href"] });
}

function rewrite(link) {
  const address = addressOf(link.getAttribute("href"));
  if (!address) return link.removeAttribute("href");
  link.setAttribute("href", address);
  if (link.hasAttribute("download")) link.download = `game-${address.split("/").pop().replace(/\.txt$/, "")}`;
}
