// What spectators say to one another.

import { h, toast } from "../dom.js";
import { playerLink } from "../names.js";
import { trouble } from "./words.js";

const MAX_SHOWN = 200;
const MAX_CHARACTERS = 500;

/** `add(event)` shows a comment, and `close()` takes the form away. `send(text)` returns a promise. */
export function commentsCard(send) {
  const log = h("div.comment-log", { role: "log", "aria-label": "Comments", tabindex: 0 });
  const input = h("input", {
    "aria-label": "Your comment",
    placeholder: "To all who watch",
    maxlength: MAX_CHARACTERS,
    autocomplete: "off",
  });
  const form = h("form", { onsubmit }, input, h("button.button", "Send"));
  const element = h("section.comments.card", h("h2", "Comments"), log, form);

  async function onsubmit(event) {
    event.preventDefault();
    const text = input.value.trim();
    if (!text) return;
    input.value = "";
    try {
      await send(text);
    } catch (error) {
      input.value ||= text;
      toast(trouble(error), { bad: true });
    }
  }

  return {
    element,
    add({ author, text }) {
      const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 8;
      log.append(h("p", h("span.author", playerLink(author)), " ", h("bdi", text)));
      if (log.childElementCount > MAX_SHOWN) log.firstChild.remove();
      if (isAtEnd) log.scrollTop = log.scrollHeight;
    },
    close: () => (log.childElementCount ? form : element).remove(),
  };
}
