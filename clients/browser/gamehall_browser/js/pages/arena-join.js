/** Entering an arena with its invitation, which is the address's fragment and so reaches no log. */
import { Arena, keyOf, showAbsence } from "../arena/arena.js";
import { nameInput, stayTick, tick } from "../arena/sign-in.js";
import { localTime, titleOf } from "../arena/words.js";
import { h } from "../dom.js";
import { emblem } from "../emblems.js";
import { title } from "../format.js";
import { identity, setUnsavedTokens, signIn, unsavedTokens } from "../identity.js";
import { plainName } from "../names.js";
import { setTitle } from "../router.js";
import { copyable, save } from "../saving.js";
import { newToken } from "../tokens.js";
import { field, form, offer, secret } from "../tournament/forms.js";

export default async function show(main, { params, signal }) {
  const arena = new Arena(params.arena, signal);
  try {
    await arena.refresh();
  } catch (error) {
    return showAbsence(main, "arena", error);
  }
  const { report } = arena;
  const card = h("section.card.stack");
  const facts = [title(report.game), report.deadline && [" · deadline ", localTime(report.deadline)]];
  setTitle(`Join ${titleOf(report)}`);
  const header = h(
    "header.named",
    emblem(report.game),
    h("div", h("h1", `Join ${titleOf(report)}`), h("p.muted", facts)),
  );
  main.append(h("div.tournament.arenas.joining", header, card));

  function showWelcome(name, token) {
    card.replaceChildren(welcome(arena, name, token));
    card.querySelector("h2").focus();
  }

  const { name, token } = identity();
  if (token && unsavedTokens().get(keyOf(name)) === token) showWelcome(name, token);
  else if (report.is_closed) card.append(closed(report));
  else if (location.hash.length > 1) card.append(joinForm(arena, location.hash.slice(1), showWelcome));
  else
    card.append(
      h("p", "This link lacks its invitation, which is the part after #. Ask the organiser for the whole link."),
    );
}

function closed({ id }) {
  const link = h("a", { href: `/arenas/${id}` }, "See its ladder");
  return h("p", "This arena is closed, so nobody can join it any more. ", link, ".");
}

/** It is kept before it is sent, and is the same at each attempt, so a lost answer never costs anybody the name. */
function tokenFor(name) {
  const tokens = unsavedTokens();
  if (!tokens.has(keyOf(name))) tokens.set(keyOf(name), newToken());
  setUnsavedTokens(tokens);
  return tokens.get(keyOf(name));
}

function joinForm(arena, invitation, onJoined) {
  const visitor = identity();
  const [name, fullName] = [nameInput({ value: visitor.name }), h("input", { maxlength: 200, autocomplete: "name" })];
  const [isKnown, stay] = [tick("I have a token for this name already"), stayTick()];
  const token = secret({ required: true, autocomplete: "current-password" });
  const fields = [
    field("Name", name, "Everybody sees it on the ladder. Up to 32 characters, with no spaces."),
    field("Full name", fullName, "Only the organiser sees it."),
    isKnown.element,
    field("Token", token),
    stay.element,
  ];
  token.value = visitor.token;
  isKnown.input.checked = Boolean(visitor.token);
  isKnown.input.onchange = () => offer(token, isKnown.input.checked);
  isKnown.input.onchange();
  return form(fields, h("button.button.primary", "Join"), async () => {
    const wanted = name.value.trim();
    const sent = token.disabled ? tokenFor(wanted) : token.value.trim();
    const body = { invitation, name: wanted, token: sent, full_name: fullName.value.trim() };
    const joined = await arena.post("join", body);
    signIn(joined.name, sent, { lasts: stay.input.checked });
    onJoined(joined.name, token.disabled ? sent : null);
  });
}

function welcome({ id }, name, token) {
  const path = `/arenas/${id}`;
  const heading = h("h2", { tabindex: -1 }, "You are in, as ", plainName(name));
  const onward = (text) => h("a.button.primary", { href: path, onclick: () => setUnsavedTokens([]) }, text);
  if (!token) return h("div.stack", heading, h("div", onward("Go to the arena")));
  const note = new Blob([`Arena: ${location.origin}${path}\nName: ${name}\nToken: ${token}\n`], { type: "text/plain" });
  return h(
    "div.stack",
    heading,
    h("p.notice", "Save this token now. It is your password, and the hall cannot show it again."),
    h("div", { role: "group", "aria-label": "Your token" }, copyable(token, "the token")),
    h(
      "div.row",
      h("button.button", { onclick: () => save(note, `gamehall-token-${name}.txt`) }, "Download it"),
      onward("I have saved it"),
    ),
  );
}
