// What the record says of a finished game, and its files.

import { h } from "../dom.js";
import { ago } from "../format.js";
import { linker, withLinks } from "./naming.js";
import { isDrawn, ranking, resultOf } from "./result.js";
import { capital, names, spell } from "./words.js";

/** A card for the details of /api/games/N. */
export function summaryCard(details) {
  const { game, ended_at, forfeit, ruling, sealed, trouble, formats } = details;
  const download = (format) => {
    const href = `/api/games/${game}/download?format=${format}`;
    return h("a.button.small", { href, download: true }, `Download ${format.toUpperCase()}`);
  };
  return h(
    "section.summary.card.stack",
    h("p.muted", "Ended ", h("time", { datetime: ended_at }, ago(ended_at)), "."),
    earlierForfeitsNote(details),
    forfeit && forfeitNote(forfeit, details),
    ruling && h("p.notice", rulingInWords(details)),
    sealed && h("p.notice", sealed),
    trouble && h("p.notice.bad", `${capital(trouble)}.`),
    formats.length > 0 && h("div.row", formats.map(download)),
  );
}

function earlierForfeitsNote(details) {
  const { forfeits, forfeit, stand_ins, tick_ms } = details;
  const seats = forfeits.map(({ seat }) => seat).filter((seat) => seat !== forfeit?.seat);
  if (!seats.length) return null;
  const whom = seats.length > 1 ? "those seats" : "that seat";
  const moved = stand_ins && !tick_ms && ` The hall made random moves for ${whom}.`;
  const who = withLinks(details, (players) => names(seats, players));
  return h("p.notice", who, " forfeited, and the game went on.", moved);
}

function forfeitNote({ seat, detail, sent, refused, elapsed_ms }, details) {
  if (!detail && !refused) return null;
  const after = elapsed_ms ? `After ${elapsed_ms / 1000} s it` : "It";
  return h(
    "p.notice",
    h("strong", "Why ", linker(details)(seat), " forfeited: "),
    detail && `${detail}. `,
    refused && ["Its last move was refused: ", h("code", spell(sent))],
    !refused && sent !== null && [`${after} sent `, h("code", spell(sent))],
  );
}

function rulingInWords(details) {
  const effect = withLinks(details, (players) => effectOf(resultOf(details), players));
  return [`${capital(details.ruling.message)}. `, effect];
}

function effectOf(result, players) {
  if (!result.places) return "This game does not count.";
  if (isDrawn(result)) return "It counts as a draw.";
  if (players.length > 2) return `It counts as ${ranking(result, players)}.`;
  return `It counts as a win for ${names(result.winners, players)}.`;
}
