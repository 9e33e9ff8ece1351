/** What an organiser can do to a match, in the form of a tournament's `POWERS`. The rest is its command's to do. */

const power = (action, label, question) => [
  action,
  { label, ask: () => ({ verb: label, ...question, request: () => [action, {}] }) },
];

export const MATCH_POWERS = Object.fromEntries([
  power("pause", "Pause", {
    heading: "Pause the match",
    effect: "No further game starts. The pairs that are counted stay counted.",
  }),
  power("resume", "Resume", {
    heading: "Resume the match",
    effect: "Games are played only while its gamehall match command runs. Running that again also resumes it.",
  }),
  power("cancel", "Cancel match", {
    heading: "Cancel the match?",
    effect: "It ends now with the pairs that are counted, and cannot be taken up again.",
    verb: "Cancel the match",
    destroys: true,
  }),
]);
