/** What the organiser's and the account's forms share. */
import { h } from "../dom.js";

let fields = 0;

/** A control with its label, and any hint below it. */
export function field(label, control, hint) {
  control.id = `field-${++fields}`;
  const described = hint ? h("small.muted", { id: `${control.id}-hint` }, hint) : null;
  if (described) control.setAttribute("aria-describedby", described.id);
  return h("div.field", h("label", { for: control.id }, label), control, described);
}

/** Show a field if it applies. If not, it is hidden, and its form does not check it. */
export function offer(control, applies) {
  control.disabled = control.parentElement.hidden = !applies;
}

/** A menu of [value, text] pairs. */
export const menu = (options) => fill(h("select"), options);

/** Give a menu other pairs. The first is chosen. */
export function fill(select, options) {
  select.replaceChildren(...options.map(([value, text]) => h("option", { value }, text)));
  return select;
}

/** An input for a number. */
export const number = (min, max, more) => h("input", { type: "number", min, max, ...more });

/** A card of a long form. An array of fields is set in columns. */
export const group = (heading, content) =>
  h("section.card.stack", h("h2", heading), Array.isArray(content) ? h("div.fields", content) : content);

/** An input for a token. It has no name, so no submission can put it in a URL. */
export const secret = (attributes) => h("input", { type: "password", autocomplete: "off", ...attributes });

/**
 * A form that runs `submit(nonce)`, once at a time, and shows the message of what it throws above the `buttons`.
 * The nonce lasts until a field changes, so that trying again after a lost answer does nothing twice.
 */
export function form(content, buttons, submit) {
  const problem = h("p.notice.bad", { role: "alert", hidden: true });
  let nonce = newNonce();
  async function onsubmit(event) {
    event.preventDefault();
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    problem.hidden = true;
    try {
      await submit(nonce);
    } catch (error) {
      problem.textContent = error.message;
      problem.hidden = false;
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      element.ariaBusy = null;
    }
  }
  const oninput = () => (nonce = newNonce());
  const element = h("form.stack", { onsubmit, oninput }, content, problem, h("div.row", buttons));
  return element;
}

// `randomUUID` is missing on a hall without TLS.
export const newNonce = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
