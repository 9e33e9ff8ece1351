/** The files of a published copy. gamehall/publishing/layout.py gives them the same names. */
import { HallError } from "../api.js";

const ROOT = new URL("../../../", import.meta.url);

/** The whole address of a file, by its name in the copy. */
export const urlOf = (name) => new URL(name, ROOT).href;

/** The name of a game's download. Every web server knows text, and none runs it. */
export const downloadOf = (game, format) => `games/${game}.${encodeURIComponent(format)}.txt`;

/** Reads a JSON file. The tournament may have been published again, so a browser's cached copy is checked first. */
export async function read(name, signal) {
  const banner = document.getElementById("away");
  try {
    const response = await fetch(urlOf(name), { signal, cache: "no-cache" });
    if (!response.ok) throw new Error(`the web server answered ${response.status}`);
    const content = await response.json();
    if (banner?.dataset.file === name) banner.textContent = "";
    return content;
  } catch (error) {
    signal?.throwIfAborted();
    const message = `${name} could not be read: ${error.message}`;
    if (banner) {
      banner.dataset.file = name;
      banner.textContent = `The file ${message}. Reload the page to try again.`;
    }
    throw new HallError("unreadable", message);
  }
}

/**
 * What the copy has, so that nothing else is asked for: the `tournament`'s number, whether it `has_stage`, the last of
 * the `rounds` that have standings, the `missing_games`, and the `lists` of games as pairs of a name and a file.
 */
export const contents = await read("data/contents.json");
