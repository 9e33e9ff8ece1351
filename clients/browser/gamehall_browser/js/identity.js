/** Who the visitor is. Tokens last only as long as the tab, since a classroom's computers are shared. */

const NAME = "gamehall.name";
const TOKEN = "gamehall.token";
const ADMIN_TOKEN = "gamehall.admin-token";

/** The visitor's `{name, token}`; either may be empty. The window gets an "identity" event when they change. */
export function identity() {
  return { name: sessionStorage.getItem(NAME) ?? "", token: sessionStorage.getItem(TOKEN) ?? "" };
}

/** Remembers a name, with its token if it is registered. */
export function signIn(name, token = "") {
  sessionStorage.setItem(NAME, name);
  sessionStorage.setItem(TOKEN, token ?? "");
  dispatchEvent(new Event("identity"));
}

/** Forgets the name and its token. */
export function signOut() {
  signIn("");
}

/** The admin token, or "". */
export function adminToken() {
  return sessionStorage.getItem(ADMIN_TOKEN) ?? "";
}

/** Remembers the admin token; "" forgets it. */
export function setAdminToken(token) {
  sessionStorage.setItem(ADMIN_TOKEN, token ?? "");
}

/** The tab's player, which takes its seat back as it loads. Null in a tab that has neither signed in nor played. */
export async function loadSession() {
  return sessionStorage.length > 0 ? (await import("./game/session.js")).session : null;
}
