/** Sentences that have players' names in them. */

import { plainName } from "./names.js";

const WORDS = /(\s+)/;
const AFTER_A_NAME = /^(?:'s)?[,.:;)]*$/;

/** The text as children for `h`, with each of these names as an element that is shortened and never broken. */
export function withNames(text, names, show = plainName) {
  const longestFirst = names.toSorted((one, other) => other.length - one.length);
  return text.split(WORDS).map((word) => {
    const name = longestFirst.find((each) => word.startsWith(each) && AFTER_A_NAME.test(word.slice(each.length)));
    return name ? [show(name), word.slice(name.length)] : word;
  });
}
