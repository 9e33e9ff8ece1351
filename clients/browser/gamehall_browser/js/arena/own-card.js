/** The visitor's own corner of an arena's page: signing in, its place on the ladder, and handing in. */
import { h, update } from "../dom.js";
import { identity, signOut } from "../identity.js";
import { plainName } from "../names.js";
import { asOwner } from "./arena.js";
import { handIn } from "./hand-in.js";
import { signInForm } from "./sign-in.js";
import { entrantPath, figures, ratingOf } from "./words.js";

const REFUSALS = ["bad_token", "not_found", "forbidden"];

/**
 * `refresh()` gives the visitor's name as the ladder spells it, or "" if it is no entrant. `isWaiting()` is
 * whether a version is on its way to the ladder.
 */
export function ownCard(arena, { signal, onChange }) {
  const element = h("section.card.stack.own-card", { "aria-label": "Your program" });
  const [summary, body, greeting] = [h("div.stack"), h("div"), h("p.muted")];
  let [shownFor, submissions, isWaiting] = [null, null, false];

  function build({ name, token }) {
    shownFor = `${name} ${token}`;
    submissions = token && handIn(arena, name, { signal, onChange });
    const hadFocus = element.contains(document.activeElement);
    const heading = h("h2", { tabindex: -1 }, "Your program");
    const header = h("header.row.spread", heading, token && h("button.button.small", { onclick: leave }, "Sign out"));
    summary.replaceChildren();
    body.replaceChildren();
    element.replaceChildren(header, ...(token ? [summary, body] : [greeting, signInForm(onChange)]));
    if (hadFocus) heading.focus();
  }

  function leave() {
    signOut();
    build(identity());
    onChange();
  }

  async function refresh() {
    const { name, token } = identity();
    if (shownFor !== `${name} ${token}`) build({ name, token });
    isWaiting = false;
    update(greeting, welcome(arena));
    if (!token) return "";
    const [mine, own] = [submissions, await ownReport(arena, name)];
    if (mine !== submissions) return "";
    if (own instanceof Error) {
      update(summary, refusal(name, own));
      body.replaceChildren();
      return "";
    }
    update(summary, standing(arena, own));
    if (!body.firstChild) body.append(submissions.element);
    submissions.draw(own);
    isWaiting = own.versions.some(({ status }) => status !== "accepted" && status !== "failed");
    return own.row.name;
  }

  /** The ladder is fetched more often, and the two must agree. */
  function showRow(row) {
    if (row && body.firstChild) update(summary, standing(arena, { row }));
  }

  return { element, refresh, showRow, isWaiting: () => isWaiting };
}

function ownReport(arena, name) {
  return arena.get("own", { name }, asOwner(name)).catch((error) => {
    if (!REFUSALS.includes(error.code)) throw error;
    return error;
  });
}

function welcome({ report }) {
  if (report.is_closed) return "This arena is closed. Sign in with your name and token to see your versions and logs.";
  const newcomer = report.spec.by_invitation ? " If you have none, open the organiser's invitation link." : "";
  return `Sign in with your name and token to hand in a program.${newcomer}`;
}

function refusal(name, { code }) {
  const stale = ["The hall no longer accepts this token for ", plainName(name), ". Sign out, and sign in again."];
  const stranger = " is not in this arena. Ask its organiser to admit you, or for an invitation link.";
  return h("p.notice", code === "bad_token" ? stale : [plainName(name), stranger]);
}

function standing(arena, { row }) {
  const place = [
    ["Rank", row.rank ?? "–"],
    ["Rating", ratingOf(row)],
    ["Version", row.version],
  ];
  return [
    row.version && figures(place),
    h("a", { href: entrantPath(arena.id, row.name) }, "Your versions, games and logs"),
  ];
}
