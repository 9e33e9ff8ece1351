/** A small square picture for each kind of game: the game's own, or else its initials on a colour of its own. */

import { h } from "./dom.js";
import { shortTitle } from "./format.js";
import { about } from "./hosted.js";

/** The emblem of a kind of game. It is decoration: name the game beside it. */
export function emblem(kind) {
  const src = about(kind)?.emblem;
  if (src) return h("img.emblem", { src, alt: "", width: 48, height: 48 });
  // The letters are drawn by CSS, so that they are no part of the page's text.
  const style = { "--hue": hue(kind) };
  return h("span.emblem.initials", { "data-initials": initials(kind), "aria-hidden": true, style });
}

function initials(kind) {
  const words = shortTitle(kind).replace(/\b(the|of|and) /gi, "").match(/[\p{L}\p{N}]+/gu) ?? [];
  const [first = "?", second = ""] = words.length === 1 ? words[0] : words.map(([letter]) => letter);
  return first.toUpperCase() + (words.length > 1 ? second.toUpperCase() : second);
}

const hue = (kind) => [...kind].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 360, 0);
