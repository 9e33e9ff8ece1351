/**
 * Shows the page for the address. A page is a module of pages/ whose default export is
 * `async function show(main, {params, query, signal})`; `query` is a URLSearchParams, and `signal` aborts on leaving.
 */

import { HallError, outlastOutage } from "./api.js";
import { h } from "./dom.js";
import { learnKinds } from "./hosted.js";

const RETRY_MS = 2000;
const PASSING = ["unavailable", "too_many_requests"];
const ROUTES = [
  [/^$/, "front"],
  [/^\/games$/, "games"],
  [/^\/games\/(?<game>\d+)$/, "game"],
  [/^\/play\/(?<kind>[\w.-]+)$/, "play"],
  [/^\/tournaments$/, "tournaments"],
  [/^\/tournaments\/new$/, "tournament-new"],
  [/^\/tournaments\/(?<tournament>\d+)$/, "tournament"],
  [/^\/tournaments\/(?<tournament>\d+)\/stage$/, "stage"],
  [/^\/players$/, "player"],
  [/^\/leaderboards(?:\/(?<kind>[\w.-]+))?$/, "leaderboard"],
  [/^\/arenas$/, "arenas"],
  [/^\/arenas\/new$/, "arena-new"],
  [/^\/arenas\/(?<arena>\d+)$/, "arena"],
  [/^\/arenas\/(?<arena>\d+)\/join$/, "arena-join"],
  [/^\/arenas\/(?<arena>\d+)\/entrant$/, "arena-entrant"],
  [/^\/arenas\/(?<arena>\d+)\/games\/(?<game>\d+)$/, "arena-game"],
  [/^\/account$/, "account"],
  [/^\/cluster$/, "cluster"],
];

let visit = new AbortController();
let published = null;

/**
 * In a published copy each page is a file of its own, and only a change of its query is followed without loading anew.
 * @param {string} path What this file's page is called in a hall. Empty for one that is complete as it was written.
 * @param {(path: string) => string|null} addressOf Where the copy has a hall's page, if it has.
 */
export function showFromFiles(path, addressOf) {
  published = { path, addressOf };
}

/** Shows the present address, and from now on follows links and the back button without loading anew. */
export function start() {
  if (published && !published.path) return;
  addEventListener("popstate", show);
  addEventListener("click", follow);
  show();
}

/** Goes to a page of the site. `replace` leaves no step in the history. */
export function go(path, { replace = false } = {}) {
  const url = new URL(published?.addressOf(String(path)) ?? path, location);
  if (published && !isShownHere(url)) return location[replace ? "replace" : "assign"](url);
  history[replace ? "replaceState" : "pushState"](null, "", url);
  scrollTo(0, 0);
  document.querySelector("main").focus({ preventScroll: true });
  return show();
}

/** Names the page in the browser's tab. */
export function setTitle(text) {
  const site = document.querySelector(".brand").textContent;
  document.title = text ? `${text} · ${site}` : site;
}

function route(pathname) {
  const path = pathname.replace(/\/$/, "");
  const [pattern, page] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [];
  return page && { page, params: { ...pattern.exec(path).groups } };
}

function isShownHere(url) {
  return url.origin === location.origin && (published ? url.pathname === location.pathname : route(url.pathname));
}

function follow(event) {
  const link = event.target.closest?.("a[href]");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  const href = link.getAttribute("href");
  const url = new URL(href, location);
  if (href.startsWith("#")) {
    // A fragment in the history would count as another visit, and so take a player from the board.
    event.preventDefault();
    const target = document.getElementById(href.slice(1));
    target?.scrollIntoView();
    target?.focus();
  } else if (isShownHere(url) && !link.matches("[target], [download]")) {
    event.preventDefault();
    go(url, { replace: url.href === location.href });
  }
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const { page, params } = route(published?.path ?? location.pathname) ?? { page: "not-found" };
  const main = document.querySelector("main");
  if (!published) markSection();
  try {
    const [module] = await Promise.all([import(`./pages/${page}.js`), learnKinds()]);
    if (signal.aborted) return;
    main.replaceChildren();
    main.className = "";
    setTitle("");
    await module.default(main, { params, query: new URLSearchParams(location.search), signal });
  } catch (error) {
    if (!signal.aborted) showFailure(main, error, signal);
  }
}

async function showFailure(main, error, signal) {
  main.replaceChildren(h("div.empty",
    h("h1", "This page cannot be shown"),
    h("p", error.message),
    h("button.button", { onclick: () => location.reload() }, "Try again")));
  if (error instanceof HallError) {
    if (PASSING.includes(error.code)) setTimeout(() => signal.aborted || show(), RETRY_MS);
  } else if (!(await outlastOutage())) {
    reportError(error);
  } else if (!signal.aborted) {
    location.reload(); // A browser never asks again for a module that it failed to load.
  }
}

function markSection() {
  const section = `/${location.pathname.split("/")[1]}`;
  for (const link of document.querySelectorAll(".masthead a:not(.brand)")) {
    link.ariaCurrent = link.pathname === section ? "page" : null;
  }
}
