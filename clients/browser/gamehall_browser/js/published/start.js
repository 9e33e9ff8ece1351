/** Has the site read a published copy's files in place of a hall, and then shows the page. */
import { answerFromFiles, hall } from "../api.js";
import { showFromFiles } from "../router.js";
import { answer } from "./answers.js";
import { addressOf, rewriteLinks } from "./links.js";

if (document.readyState === "loading") {
  await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
}
answerFromFiles(answer);
showFromFiles(document.documentElement.dataset.published, addressOf);
rewriteLinks();
await hall();
await import("../main.js");
