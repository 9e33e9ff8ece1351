/** One pairing's tile: its players with their clocks, its board, and a caption. */

import { seatColour, seatSwatch } from "../boards/seat-colours.js";
import { smallBoard } from "../boards/small.js";
import { h, update } from "../dom.js";
import { clock } from "../format.js";
import { pointsOf } from "../tournament/books.js";
import { score } from "../tournament/marks.js";
import { nameOf } from "./names.js";
import { legName, moveText, reason, seatResult, tieBreak, verdict, wasReplayed } from "./words.js";

const PLAYER_EMS = 1.65;
const CAPTION_EMS = 1.5;
const NAMES_EMS = { inOneColumn: 13.5, inTwoColumns: 21 };
/** A swatch, a clock and a score. */
const BESIDE_NAME_EMS = 8;
const REAL_TIME_SHAPE = 1.2;
/** A longer reason takes two lines of smaller type. */
const LETTERS_IN_CAPTION = 28;

/** A tile's proportions, for `boardGrid`. More than two players stand in two columns. */
export const tileSize = (seats, about, nameEms) => ({
  lines: (seats > 2 ? Math.ceil(seats / 2) : 2) * PLAYER_EMS + CAPTION_EMS,
  ems: seats > 2 ? NAMES_EMS.inTwoColumns : NAMES_EMS.inOneColumn,
  roomyEms: (seats > 2 ? 2 : 1) * (nameEms + BESIDE_NAME_EMS),
  shape: about.tick_ms ? REAL_TIME_SHAPE : 1,
});

export class Tile {
  #above = h("div.tile-players");
  #below = h("div.tile-players");
  #box = h("div.tile-board");
  #cover = h("div.tile-cover");
  #caption = h("p.tile-caption");
  #feed = null;
  #board = null;
  #slots;
  #drawn = [];
  #pairing;
  #name;
  #about;

  /** @param about The game's entry in /api/hall. */
  constructor(pairing, name, about, onEnlarge) {
    this.#pairing = pairing;
    this.#about = about;
    this.#name = name;
    this.button = h("button.tile-enlarge", { type: "button", "aria-label": `Enlarge ${name}`, onclick: onEnlarge });
    const middle = h("div.tile-middle", this.#box, this.#cover, this.button);
    this.element = h("li.showing-tile", { "aria-label": name }, this.#above, middle, this.#below, this.#caption);
    this.element.classList.toggle("of-many", pairing.match.slots.length > 2);
  }

  draw(known, showing) {
    const pairing = this.#pairing;
    this.#drawBoard();
    const { frame, feed } = pairing;
    const clocks = clocksOf(pairing);
    const isNews = pairing.isNews(showing.speed);
    const inputs = [known, frame, frame?.move, feed, feed?.isSpent, feed?.ending, isNews, `${clocks}`];
    if (inputs.every((input, index) => input === this.#drawn[index])) return;
    this.#drawn = inputs;

    const match = known.matchOf(pairing);
    // Once the last result is no longer new, the tile stands for the whole pairing.
    const isSummed = pairing.isOver && !isNews;
    const ahead = pairing.hasResult ? (isSummed ? aheadIn(known, match) : firstIn(match.bouts[pairing.leg])) : [];
    const player = (entrant, seat) => this.#player(known, entrant, seat, { clocks, ahead, isSummed });
    const rows = seated(known, match, pairing.leg).map(player);
    update(this.#above, rows.length === 2 && rows[1]);
    update(this.#below, rows.length === 2 ? rows[0] : rows);
    update(this.#cover, (isNews || !frame) && this.#coverOf(known, match, showing));
    update(this.#caption, this.#captionOf(known, match, showing));
  }

  destroy() {
    this.#board?.destroy();
    this.#feed = this.#board = null;
  }

  #drawBoard() {
    const { feed, frame } = this.#pairing;
    if (this.#feed && feed !== this.#feed) {
      this.destroy();
      this.#box.replaceChildren();
    }
    this.#slots = frame?.state.view?.slots ?? feed?.setting?.options?.slots ?? this.#slots;
    if (!this.#feed && frame) this.#openBoard(feed);
    for (const state of this.#board ? this.#pairing.takeStates() : []) this.#board.show(state);
  }

  async #openBoard(feed) {
    this.#feed = feed;
    const board = await smallBoard(feed.setting);
    if (feed !== this.#feed) return board.destroy();
    this.#board = board;
    this.#box.replaceChildren(board.element);
  }

  #player(known, entrant, seat, { clocks, ahead, isSummed }) {
    const match = known.matchOf(this.#pairing);
    const { leg, frame, feed, hasResult } = this.#pairing;
    const bout = match.bouts[leg];
    const state = frame?.state;
    const isToAct = !hasResult && !feed?.tickMs && state?.to_act.includes(seat);
    const hasLeft = !hasResult && state?.forfeits?.some((forfeit) => forfeit.seat === seat);
    const total = match.bouts.length > 1 && score(known.scoreOf(match, known.entrants[entrant].slot));
    const slots = this.#about.tick_ms && this.#slots?.length > 0 ? this.#slots : undefined;
    return h(
      `div.tile-player${isToAct ? ".to-act" : ""}${ahead.includes(entrant) ? ".won" : ""}${hasLeft ? ".lost" : ""}`,
      seatSwatch(seatColour(this.#about, seat, slots)),
      nameOf(known, entrant),
      bout.missing?.includes(entrant) ? h("span.remark", "absent") : hasLeft && h("span.remark", "forfeited"),
      hasResult && known.hasTables && !isSummed && h("span.tile-place", seatResult(bout, seat)),
      clocks[seat] && !hasResult && h("span.tile-clock", { role: "timer" }, clocks[seat]),
      (total || hasResult) && h("span.tile-score", total || seatResult(bout, seat)),
    );
  }

  /** What stands over the board while a result is new, and in its place if there is no position. */
  #coverOf(known, match, { books }) {
    const { leg, feed, hasResult, isCutShort, bout } = this.#pairing;
    if (hasResult) {
      const { name, words } = verdict(known, match.bouts[leg]);
      const why = [reason(known, match.bouts[leg], feed?.ending), this.#tieBreak(known, match)].filter(Boolean);
      const headline = h("strong", name && h("bdi.short-name", name), " ", words);
      return h("div.tile-result", headline, h("span", why.join(". ")));
    }
    if (isCutShort) return h("div.tile-result", h("strong", "No result"), h("span", "The tournament was cancelled"));
    if (feed?.isSpent) return h("p", "This game cannot be replayed");
    if (bout.points) return null;
    if (bout.game) return h("p", "Joining the game…");
    return h("p", books.head.status === "paused" ? "The tournament is paused" : "Waiting for the game to start");
  }

  #tieBreak(known, match) {
    return this.#pairing.leg === match.bouts.length - 1 ? tieBreak(known, match) : "";
  }

  #captionOf(known, match, { books }) {
    const { leg, bout, feed, frame, hasResult, isRestarted } = this.#pairing;
    if (hasResult && frame) {
      const game = [legName(known.spec, leg), reason(known, match.bouts[leg], feed.ending)].filter(Boolean).join(": ");
      const why = this.#tieBreak(known, match) || game;
      return h(`span.tile-reason${why.length > LETTERS_IN_CAPTION ? ".long" : ""}`, { title: why }, why);
    }
    const isUnplayed = Boolean(bout.points) && !bout.game;
    const notes = [
      legName(known.spec, leg) || this.#name,
      !isUnplayed && (isRestarted || wasReplayed(books, match)) && "played again",
      feed?.isJoinedLate && "joined late",
    ];
    const time = feed?.tickMs > 0 && frame?.step < Infinity && clock(frame.step * feed.tickMs).split(".")[0];
    return [
      h("span.tile-notes", notes.filter(Boolean).join(" · ")),
      !hasResult && feed?.wasLive && h("span.tile-live", "live"),
      h("bdi.tile-move", time || moveText(frame?.move)),
    ];
  }
}

/** A game's entrants by seat, even before it starts. Each slot moves on a seat every game. */
function seated(known, match, leg) {
  const sides = known.sidesOf(match);
  return match.bouts[leg].entrants ?? sides.map((_, seat) => sides.at((seat - leg) % sides.length));
}

/** The entrant that has won a game alone, if any has. */
function firstIn({ entrants, points }) {
  const first = entrants.filter((_, seat) => points[seat] === Math.max(...points));
  return first.length === 1 ? first : [];
}

/** Those who go on from a cup's pairing, or else the one who has the most points in it. */
function aheadIn(known, match) {
  const sides = known.sidesOf(match);
  if (known.layout !== "bracket") return firstIn({ entrants: sides, points: pointsOf(match) });
  const slots = known.hasTables ? known.goingOnFrom(match) : [known.winnerOf(match)];
  return sides.filter((entrant) => slots.includes(known.entrants[entrant].slot));
}

/** Each seat's clock as it was. In a game that is watched, it runs until the next move came. */
function clocksOf({ frame, feed }) {
  const { clocks_ms: clocks = [], to_act: toAct } = frame?.state ?? {};
  const ranMs = frame?.heardAt ? (feed.peek()?.heardAt ?? feed.endedAt ?? performance.now()) - frame.heardAt : 0;
  return clocks.map((ms, seat) => (ms === null ? "" : clock(ms - (toAct.includes(seat) ? ranMs : 0))));
}
