/** Who the visitor is. By default a token lasts only as long as the tab, since a classroom's computers are shared. */

const NAME = "gamehall.name";
const TOKEN = "gamehall.token";
const UNSAVED_TOKENS = "gamehall.unsaved-tokens";
const ADMIN_TOKEN = "gamehall.admin-token";
/** A published copy may share its origin, and so its storage, with a hall. */
const IS_PUBLISHED = "published" in document.documentElement.dataset;

/** The visitor's `{name, token}`; either may be empty. The window gets an "identity" event when they change. */
export function identity() {
  const storage = sessionStorage.getItem(NAME) ? sessionStorage : localStorage;
  return { name: storage.getItem(NAME) ?? "", token: storage.getItem(TOKEN) ?? "" };
}

/** Remembers a name, with its token if it is registered. With `lasts`, the browser does so until `signOut`. */
export function signIn(name, token = "", { lasts = false } = {}) {
  const [keeps, forgets] = lasts ? [localStorage, sessionStorage] : [sessionStorage, localStorage];
  keeps.setItem(NAME, name);
  keeps.setItem(TOKEN, token ?? "");
  forgets.removeItem(NAME);
  forgets.removeItem(TOKEN);
  dispatchEvent(new Event("identity"));
}

/** Forgets the name and its token. */
export function signOut() {
  setUnsavedTokens([]);
  signIn("");
}

/** The tokens that this tab has made for new names, and that their owner has yet to save, as a Map. */
export function unsavedTokens() {
  return new Map(JSON.parse(sessionStorage.getItem(UNSAVED_TOKENS)));
}

/** Remembers those. */
export function setUnsavedTokens(tokens) {
  sessionStorage.setItem(UNSAVED_TOKENS, JSON.stringify([...tokens]));
}

/** The admin token, or "". */
export function adminToken() {
  return IS_PUBLISHED ? "" : (sessionStorage.getItem(ADMIN_TOKEN) ?? "");
}

/** Remembers the admin token; "" forgets it. */
export function setAdminToken(token) {
  sessionStorage.setItem(ADMIN_TOKEN, token ?? "");
}

/** The tab's player, which takes its seat back as it loads. Null in a tab that has neither signed in nor played. */
export async function loadSession() {
  return !IS_PUBLISHED && sessionStorage.length > 0 ? (await import("./game/session.js")).session : null;
}
