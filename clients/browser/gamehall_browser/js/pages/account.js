/** The visitor's name, what the hall remembers of it, and the admin token. */
import { connections } from "../account/connections.js";
import { ratings, recentGames } from "../account/record.js";
import { hall, poll, post } from "../api.js";
import { h, stylesheet, update } from "../dom.js";
import { WATCH_ONLY } from "../front/welcome.js";
import { adminToken, identity, setAdminToken, signIn, signOut } from "../identity.js";
import { plainName, playerPath } from "../names.js";
import { go, setTitle } from "../router.js";
import { adminForm } from "../tournament/admin.js";
import { field, form, secret } from "../tournament/forms.js";

await stylesheet("/static/css/pages/account.css");

const CONNECTIONS_EVERY_MS = 3000;
const GAMES_EVERY_MS = 10000;
const RATINGS_EVERY_MS = 60000;

export default async function show(main, { signal }) {
  const { name, token } = identity();
  setTitle(name || "Sign in");
  const description = await hall();
  const content = name && !description.watch_only ? signedIn(name, token, signal) : signedOut(description);
  if (!signal.aborted) main.append(h("div.account.stack", content));
}

const showAgain = () => go("/account", { replace: true });

const card = (heading, ...content) => h("section.card", { "aria-label": heading }, h("h2", heading), content);

function signedOut({ registered_only: isRegisteredOnly, watch_only: isWatchOnly }) {
  if (isWatchOnly) return [h("h1", "Sign in"), h("div.halves", card("Player", h("p", WATCH_ONLY)), organiser())];
  const name = h("input", { required: true, maxlength: 32, autocapitalize: "off", spellcheck: "false" });
  const token = secret({ required: isRegisteredOnly });
  const hint = isRegisteredOnly ? "This hall admits only registered names." : "Leave it empty to play as a guest.";
  const fields = [field("Name", name, "Up to 32 characters, with no spaces."), field("Token", token, hint)];
  const entry = form(fields, h("button.button.primary", "Sign in"), async () => {
    const credentials = { name: name.value.trim(), token: token.value.trim() };
    // The log is given only to a name's owner, so asking for it checks both the name and the token.
    await post("/api/connections", credentials);
    signIn(credentials.name, credentials.token);
    showAgain();
  });
  const why = h("p.muted", "Play under your name, and see why your bot's connections ended.");
  return [h("h1", "Sign in"), h("div.halves", card("Player", why, entry), organiser())];
}

function signedIn(name, token, signal) {
  function live(everyMs, load) {
    const holder = h("div", h("p.empty", "Loading…"));
    poll(signal, everyMs, async () => {
      try {
        update(holder, await load());
      } catch (error) {
        if (error.code !== "bad_token") throw error;
        update(holder, h("p.notice.bad", `Sign in again: ${error.message}.`));
      }
    });
    return holder;
  }

  function leave() {
    signOut();
    showAgain();
  }

  const log = live(CONNECTIONS_EVERY_MS, async () =>
    connections((await post("/api/connections", { name, token }, { signal })).connections, (await hall()).protocols),
  );
  const rated = token
    ? live(RATINGS_EVERY_MS, () => ratings(name, signal))
    : h("p.empty", "Only a registered name is rated.");
  const played = live(GAMES_EVERY_MS, () => recentGames(name, signal));
  return [
    h(
      "header.row",
      h("h1", plainName(name)),
      token ? h("span.badge.good", "Registered") : h("span.badge", "Guest"),
      h("a.button", { href: playerPath(name) }, "Your public page"),
      h("button.button", { onclick: leave }, "Sign out"),
    ),
    h(
      "div.halves",
      card("Recent connections", log),
      h("div.stack", card("Ratings", rated), card("Recent games", played), organiser()),
    ),
  ];
}

function organiser() {
  const holder = h("div.stack");

  function draw() {
    holder.replaceChildren(...(adminToken() ? unlocked(forget) : locked(redraw)));
  }

  function redraw() {
    draw();
    holder.querySelector("a, input").focus();
  }

  function forget() {
    setAdminToken("");
    redraw();
  }

  draw();
  return card("Organiser", holder);
}

const locked = (onAccepted) => [h("p.muted", "Create tournaments and arenas, and run them."), adminForm(onAccepted)];

const unlocked = (forget) => [
  h("p", "This tab has the admin token."),
  h(
    "div.row",
    h("a.button.primary", { href: "/tournaments/new" }, "New tournament"),
    h("a.button", { href: "/arenas/new" }, "New arena"),
    h("button.button", { onclick: forget }, "Forget the token"),
  ),
];
