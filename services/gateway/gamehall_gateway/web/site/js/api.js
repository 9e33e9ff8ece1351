/** The HTTP API, and the banner that shows while the hall does not answer. */

import { adminToken } from "./identity.js";

const TIMEOUT_MS = 15000;
const AWAY = "The hall is not answering. This page will carry on when it is back.";
let description = null;

/** A refusal by the hall, with its `code`; that is "unavailable" when no answer came. */
export class HallError extends Error {
  constructor(code, message) {
    super(message);
    this.name = "HallError";
    this.code = code;
  }
}

/** GETs JSON, leaving out parameters that are null or empty. `admin` sends the admin token. */
export function get(path, params = {}, options = {}) {
  const query = String(new URLSearchParams(Object.entries(params ?? {}).filter(([, value]) => (value ?? "") !== "")));
  return request(query ? `${path}?${query}` : path, { method: "GET" }, options);
}

/** POSTs JSON and returns the answer. `admin` sends the admin token. */
export function post(path, body = {}, options = {}) {
  const headers = { "Content-Type": "application/json" };
  return request(path, { method: "POST", headers, body: JSON.stringify(body) }, options);
}

/** What the hall offers: its ports and games. Asked for once. */
export function hall() {
  description ??= get("/api/hall").catch((error) => {
    description = null;
    throw error;
  });
  return description;
}

/** Runs `refresh` now and `everyMs` after each run, until `signal` aborts. Rests while the tab is hidden. */
export async function poll(signal, everyMs, refresh) {
  while (!signal.aborted) {
    try {
      await refresh();
    } catch (error) {
      if (!signal.aborted && !(error instanceof HallError)) reportError(error);
    }
    await new Promise((resolve) => setTimeout(resolve, everyMs));
    if (document.hidden) await new Promise((wake) => addEventListener("visibilitychange", wake, { once: true }));
  }
}

async function request(url, { headers = {}, ...init }, { signal, admin = false }) {
  if (admin) headers.Authorization = `Bearer ${encodeURIComponent(adminToken())}`;
  const patience = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]);
  const response = await fetch(url, { ...init, headers, signal: patience }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  const away = !response || (response.status > 501 && !answer) || answer?.error === "unavailable";
  showAway(away);
  if (response?.ok && answer) return answer;
  if (answer?.error) throw new HallError(answer.error, answer.message);
  if (away || response.ok) throw new HallError("unavailable", "the hall is not answering");
  throw new HallError("refused", `the hall answered ${response.status} ${response.statusText}`);
}

function showAway(away) {
  const banner = document.getElementById("away");
  if (away !== banner.hasChildNodes()) banner.textContent = away ? AWAY : "";
}
