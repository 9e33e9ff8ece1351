// The protocol's codes, as people say them.

const list = new Intl.ListFormat("en-GB");

const TROUBLES = {
  replaced: "Another tab or program has taken your name or your seat.",
  name_taken: "Somebody else has your name just now.",
  bad_token: "The hall does not accept your name with that token. Sign in again.",
};

/** With a capital letter. */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** An identifier such as `number_of_bases`, as a label. */
export const label = (key) => capital(key.replaceAll("_", " "));

/** A HallError as a sentence. */
export const trouble = (error) => TROUBLES[error.code] ?? `${capital(error.message).replace(/\.$/, "")}.`;

/** The names in some seats. */
export const names = (seats, players) => list.format(seats.map((seat) => players[seat]));

/** A `tournament` event as a sentence. */
export function tournamentNews({ status, rank }) {
  if (status === "withdrawn") return "You have been withdrawn from your tournament.";
  return status === "cancelled" ? "Your tournament is cancelled." : `Your tournament is over. Your rank is ${rank}.`;
}

/** An action, as briefly as it can be written. */
export const spell = (action) => (typeof action === "string" ? action : JSON.stringify(action));
