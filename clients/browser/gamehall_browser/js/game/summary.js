// What the record says of a finished game, and its files.

import { h } from "../dom.js";
import { ago } from "../format.js";
import { capital, names, spell } from "./words.js";

/** A card for the details of /api/games/N. */
export function summaryCard({ game, players, ended_at, forfeit, ruling, trouble, formats }) {
  const download = (format) => {
    const href = `/api/games/${game}/download?format=${format}`;
    return h("a.button.small", { href, download: true }, `Download ${format.toUpperCase()}`);
  };
  return h(
    "section.summary.card.stack",
    h("p.muted", "Ended ", h("time", { datetime: ended_at }, ago(ended_at)), "."),
    forfeit && forfeitNote(forfeit, players),
    ruling && h("p.notice", rulingInWords(ruling, players)),
    trouble && h("p.notice.bad", `${capital(trouble)}.`),
    h("div.row", formats.map(download)),
  );
}

function forfeitNote({ seat, detail, sent, refused, elapsed_ms }, players) {
  if (!detail && !refused) return null;
  const after = elapsed_ms ? `After ${elapsed_ms / 1000} s it` : "It";
  return h(
    "p.notice",
    h("strong", `Why ${players[seat]} forfeited: `),
    detail && `${detail}. `,
    refused && ["Its last move was refused: ", h("code", spell(sent))],
    !refused && sent !== null && [`${after} sent `, h("code", spell(sent))],
  );
}

function rulingInWords({ message, counts, winners }, players) {
  const effect = winners.length ? `It counts as a win for ${names(winners, players)}.` : "It counts as a draw.";
  return `${capital(message)}. ${counts ? effect : "This game does not count."}`;
}
