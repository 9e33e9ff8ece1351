/** Hands the visitor something to keep: a file, or text on the clipboard. */
import { h, toast } from "./dom.js";

const KEEP_URL_MS = 60000;

/** Have the browser download a Blob. */
export function save(blob, fileName) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}

/** Copy an element's text. `navigator.clipboard` needs HTTPS, and a classroom's hall often has none. */
export function copy(element) {
  getSelection().selectAllChildren(element);
  toast(document.execCommand("copy") ? "Copied" : "It is selected: press Ctrl-C to copy it");
}

/** Text with a button that copies it. `what` completes "Copy ...". */
export function copyable(text, what) {
  const code = h("code", text);
  const button = { type: "button", "aria-label": `Copy ${what}`, onclick: () => copy(code) };
  return h("div.copyable", h("pre", code), h("button.button.small", button, "Copy"));
}

/** A command line that a POSIX shell reads as these words. */
export function commandLine(...words) {
  const quoted = (word) => (/^[\p{L}\p{N}_./:-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  return words.map(String).map(quoted).join(" ");
}
