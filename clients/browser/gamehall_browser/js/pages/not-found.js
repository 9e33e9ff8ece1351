import { h } from "../dom.js";
import { setTitle } from "../router.js";

/** The page for an address that names no other. */
export default async function show(main) {
  setTitle("No such page");
  main.append(h("div.empty",
    h("h1", "No such page"),
    h("p", "The hall has no room at this address."),
    h("a.button.primary", { href: "/" }, "Back to the hall")));
}
