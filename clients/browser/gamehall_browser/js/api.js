/** The HTTP API, and the banner that shows while the hall does not answer. */

import { adminToken } from "./identity.js";

const TIMEOUT_MS = 15000;
const UPLOAD_TIMEOUT_MS = 600000;
const RETRY_MS = 2000;
const AWAY = "The hall is not answering. This page will carry on when it is back.";
let description = null;
let watching = null;
let readFile = null;

/** A refusal by the hall, with its `code`; that is "unavailable" when no answer came. */
export class HallError extends Error {
  constructor(code, message) {
    super(message);
    this.name = "HallError";
    this.code = code;
  }
}

/** In a published copy there is no hall, and `read(url, signal)` answers every request from its files. */
export function answerFromFiles(read) {
  readFile = read;
}

/** GETs JSON, leaving out parameters that are null or empty. `admin` sends the admin token, and `token` another. */
export function get(path, params = {}, options = {}) {
  return request(withQuery(path, params), { method: "GET" }, options);
}

/** GETs a file, as a Blob. */
export function getFile(path, options = {}) {
  return request(path, { method: "GET" }, { ...options, form: "blob" });
}

/** POSTs a Blob as it is, and returns the answer. */
export function upload(path, params, body, options = {}) {
  const headers = { "Content-Type": "application/octet-stream" };
  const patient = { ...options, timeoutMs: UPLOAD_TIMEOUT_MS };
  return request(withQuery(path, params), { method: "POST", headers, body }, patient);
}

/** A path with these parameters, but for those that are null or empty. */
export function withQuery(path, params) {
  const query = String(new URLSearchParams(Object.entries(params ?? {}).filter(([, value]) => (value ?? "") !== "")));
  return query ? `${path}?${query}` : path;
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

/**
 * Runs `refresh` now and `everyMs` after each run, until `signal` aborts. Rests while the tab is hidden.
 * A published copy never changes, so there it runs once.
 */
export async function poll(signal, everyMs, refresh) {
  while (!signal.aborted) {
    try {
      await refresh();
    } catch (error) {
      if (!signal.aborted && !(error instanceof HallError)) reportError(error);
    }
    if (readFile) return;
    await sleep(everyMs);
    if (document.hidden) await new Promise((wake) => addEventListener("visibilitychange", wake, { once: true }));
  }
}

/** Resolves to whether the hall was away, once it answers. */
export async function outlastOutage() {
  if (readFile || !(await isAway())) return false;
  await watchForReturn();
  return true;
}

async function request(url, { headers = {}, ...init }, { signal, admin = false, token, form = "json", timeoutMs }) {
  if (readFile) return readFile(url, signal);
  if (admin || token) headers.Authorization = `Bearer ${encodeURIComponent(admin ? adminToken() : token)}`;
  const response = await attempt(url, { ...init, headers }, signal, timeoutMs);
  const answer = await response?.[response.ok ? form : "json"]().catch(() => null);
  signal?.throwIfAborted();
  if (response?.ok && answer) return answer;
  if (isSilence(response)) watchForReturn();
  if (answer?.message && (!isSilence(response) || answer.error === "unavailable")) {
    throw new HallError(answer.error, answer.message);
  }
  if (isSilence(response) || response.ok) throw new HallError("unavailable", "the hall is not answering");
  throw new HallError("refused", `the hall answered ${response.status} ${response.statusText}`);
}

function attempt(url, init, signal, timeoutMs = TIMEOUT_MS) {
  const patience = AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);
  return fetch(url, { ...init, signal: patience }).catch(() => null);
}

/** A proxy in front of a hall that is down answers 502 or 504. */
function isSilence(response) {
  return !response || response.status >= 502;
}

/** One failed request may mean only that the database is down, so the banner depends on the status alone. */
async function isAway() {
  return isSilence(await attempt("/api/health", { cache: "no-store" }));
}

function watchForReturn() {
  return (watching ??= showBannerWhileAway());
}

async function showBannerWhileAway() {
  const banner = document.getElementById("away");
  while (await isAway()) {
    banner.textContent ||= AWAY;
    await sleep(RETRY_MS);
  }
  banner.textContent = "";
  watching = null;
}

function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
