/** The runners and their tokens, which only the operator sees. */
import { get, poll, post } from "../api.js";
import { h, update } from "../dom.js";
import { count } from "../format.js";
import { adminToken, setAdminToken } from "../identity.js";
import { commandLine, copyable, save } from "../saving.js";
import { newToken, sha256 } from "../tokens.js";
import { askOrganiser, tell, unlock } from "../tournament/dialogs.js";
import { field } from "../tournament/forms.js";

const EVERY_MS = 2000;
const ADMIN = { admin: true };
const TOKEN_FILE = "runner-token.txt";

/** A card that keeps itself up to date. */
export function runnersCard(main, signal) {
  const card = h("section.card", { "aria-label": "Runners" });
  const button = (key, text, onclick, label) =>
    h("button.button.small", { "data-key": key, "aria-label": label, onclick }, text);
  const catchUp = () => refresh().catch(() => {}); // The poll tries again.

  async function refresh() {
    const tokens = adminToken() && (await listed(signal));
    const control = tokens
      ? button("add", "Add a token", () => askOrganiser(main, addition(), added))
      : button("unlock", "Manage runners", () => unlock(main, "Manage the runners", catchUp));
    const purpose = h("p.muted", "They build and play the arenas' programs. One on another machine needs a token.");
    update(card, h("header.row.spread", h("h2", "Runners"), control), purpose, tokens?.length > 0 && table(tokens));
  }

  function added(name) {
    catchUp();
    if (!name) return;
    const command = commandLine("gamehall", "runner", "--hall", location.origin, "--token-file", TOKEN_FILE);
    tell(
      main,
      `Start a runner of ${name}`,
      h("p", `Put ${TOKEN_FILE} on its machine, and run:`),
      copyable(command, "the command"),
    );
  }

  function table(tokens) {
    const row = ({ name, runners }) =>
      h(
        "tr",
        { "data-key": name },
        h("th", { scope: "row" }, name),
        h("td", runners.length ? runners.map(runnerLine) : h("span.muted", "None is connected")),
        h(
          "td.number",
          button("revoke", "Revoke", () => askOrganiser(main, revocation(name), catchUp), `Revoke ${name}`),
        ),
      );
    const head = h(
      "thead",
      h("tr", h("th", "Token"), h("th", "Its runners"), h("th", h("span.visually-hidden", "Action"))),
    );
    return h("div.scroll-x", { tabindex: 0 }, h("table", head, h("tbody", tokens.map(row))));
  }

  poll(signal, EVERY_MS, refresh);
  return card;
}

async function listed(signal) {
  try {
    return (await get("/api/runners", {}, { signal, ...ADMIN })).tokens;
  } catch (error) {
    if (error.code !== "bad_token") throw error;
    setAdminToken("");
    return null;
  }
}

const runnerLine = ({ runner, slots, jobs }) =>
  h("div", h("span.mono", runner), h("span.muted", ` holds ${jobs} of ${count(slots, "job")}`));

function addition() {
  const name = h("input", {
    required: true,
    maxlength: 32,
    autocapitalize: "off",
    spellcheck: "false",
    placeholder: "lab",
  });
  const token = newToken();
  let isSaved = false;
  async function send() {
    if (!isSaved) save(new Blob([`${token}\n`], { type: "text/plain" }), TOKEN_FILE);
    isSaved = true;
    await post("/api/runners", { name: name.value.trim(), hash: sha256(token) }, ADMIN);
    return name.value.trim();
  }
  const effect = "A runner sees the sources that it builds, so give a token only to a machine that you trust.";
  return { heading: "Add a runner's token", effect, verb: "Download and add", fields: field("Name", name), send };
}

const revocation = (name) => ({
  heading: `Revoke the token ${name}?`,
  effect: "Its runners can take no more work. What they hold is given to others, and no entrant is blamed.",
  verb: "Revoke",
  destroys: true,
  send: () => post("/api/runners/revoke", { name }, ADMIN),
});
