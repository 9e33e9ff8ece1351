// Why games end, as the hall's codes and in the words of its messages.

/** Any other code reads as it is, with spaces for its underscores. */
const WORDS = new Map([["timeout", "ran out of time"], ["quit", "left"]]);

export const reasonInWords = (reason) => WORDS.get(reason) ?? reason.replaceAll("_", " ");

/** The code for what a visitor has typed, which may be a code already. */
export function reasonOf(text) {
  const words = text.trim().toLowerCase();
  return [...WORDS.keys()].find((reason) => WORDS.get(reason) === words) ?? words.replace(/\s+/g, "_");
}
