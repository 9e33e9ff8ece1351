// This tab's player: its name and its seat. Both outlast a page, a reload and a connection.
//
// A name can be on one connection only, and its owner's bot may be using it. So nothing logs in until the visitor comes
// to play, and a name that is in use is taken only when they say so.

import { post } from "../api.js";
import { toast } from "../dom.js";
import { identity } from "../identity.js";
import { go } from "../router.js";
import { isPassing, Socket } from "../socket.js";
import { remind } from "./reminder.js";
import { tournamentNews, trouble } from "./words.js";

const SEAT_KEY = "gamehall.seat";
const ENTERED_KEY = "gamehall.entered";
const MAX_KEPT_STATES = 300;
const FAREWELL_TRIES = 10;
const FAREWELL_MS = 500;

export const session = {
  socket: new Socket(greet),
  /** The name that the hall gave. */
  name: "",
  /**
   * The present or last game: `game`, `token`, and as they come `start`, `end` and `states`. Those are the last whole
   * view and the changes since, or null once they are too many. `hasForfeited` if it goes on without the visitor.
   */
  seat: JSON.parse(sessionStorage.getItem(SEAT_KEY)),
};
const { socket } = session;
let credentials = own();
let signedInAs = identity().name;

/** The number of the game that is being played, or null. */
export const playing = () => (session.seat && !session.seat.end ? session.seat.game : null);

/** Note that the visitor has given up a game that goes on. The seat still hears of it, until `walkAway`. */
export function noteForfeit() {
  if (playing()) keep({ ...session.seat, hasForfeited: true });
}

/** Hear no more of a game that was given up. The hall frees a name for another game only with a new connection. */
export function walkAway() {
  keep(null);
  socket.close();
}

/** The game that still needs the visitor, or null. */
const awaited = () => (session.seat?.hasForfeited ? null : playing());

/** Log in, unless that is done. Resolves once online. */
export function enter({ asGuest = false } = {}) {
  const isStale = !playing() && (asGuest || signedInAs !== identity().name);
  if (socket.status.state === "closed" || isStale) {
    credentials = asGuest ? {} : own();
    signedInAs = identity().name;
    socket.open();
  }
  return socket.online();
}

/** Whether entering under the visitor's name would disconnect a bot or another tab that has it. */
export async function isNameInUse() {
  const { name, token } = identity();
  const isOurs = () => socket.status.state !== "closed" && credentials.name === name;
  if (!token || isOurs()) return false;
  return (await isConnected({ name, token })) && !isOurs();
}

async function isConnected(who) {
  // If this fails then so will the login, which says why.
  const { connections } = await post("/api/connections", who).catch(() => ({ connections: [] }));
  return connections.some((connection) => connection.closed_at === null);
}

function own() {
  const { name, token } = identity();
  return name ? { name, token } : {};
}

async function greet(send) {
  const { name } = (await resume(send)) ?? (await send("login", credentials));
  session.name = name;
  // A seat that was taken as a guest is not followed by a login under the visitor's own name.
  if (name.toLowerCase() !== credentials.name?.toLowerCase()) credentials = {};
  sessionStorage.setItem(ENTERED_KEY, credentials.name ?? "");
}

/** The response if the seat and its name are back, or else null. */
async function resume(send) {
  if (!playing()) return null;
  try {
    const response = await send("resume", { token: session.seat.token });
    return response.name ? response : null;
  } catch (error) {
    if (isPassing(error)) throw error;
    keep(null);
    return null;
  }
}

function keep(seat) {
  session.seat = seat;
  if (playing()) sessionStorage.setItem(SEAT_KEY, JSON.stringify(seat, ["game", "token", "hasForfeited"]));
  else sessionStorage.removeItem(SEAT_KEY);
  remind(awaited());
}

socket.on("start", (start) => {
  const isNew = start.game !== playing();
  keep({ game: start.game, token: start.token, start, states: [], hasForfeited: !isNew && session.seat.hasForfeited });
  // Going back to a link that challenges would start another game.
  if (isNew) go(`/games/${start.game}`, { replace: new URLSearchParams(location.search).has("opponent") });
});

socket.on("state", (state) => {
  const { seat } = session;
  if (state.game !== playing()) return;
  if ("view" in state) seat.states = [state];
  else if (seat.states && seat.states.push(state) > MAX_KEPT_STATES) seat.states = null;
  if (!seat.hasForfeited && state.forfeits?.some((forfeit) => forfeit.seat === seat.start?.seat)) noteForfeit();
});

socket.on("end", (end) => {
  if (end.game !== playing()) return;
  keep({ ...session.seat, end });
  if (location.pathname !== `/games/${end.game}`) toast(`Your game is over: ${end.message}`);
});

socket.on("tournament", (news) => toast(tournamentNews(news)));

socket.on("status", ({ state, error }) => {
  remind(state === "closed" ? null : awaited());
  if (state !== "closed") return;
  sessionStorage.removeItem(ENTERED_KEY);
  const hasForfeited = error?.code === "kicked" && playing();
  if (hasForfeited) keep(null);
  if (hasForfeited || (error && !document.querySelector(".connection"))) toast(trouble(error), { bad: true });
});

addEventListener("identity", () => playing() || socket.close());

/** After a reload: take the seat back, or go on waiting for a tournament's next game. */
async function restore() {
  if (playing() || (await isNameFreeAgain())) enter().catch(() => {}); // The status says why.
}

/** The hall may not yet have seen the old page's connection close. One that stays is a bot's or another tab's. */
async function isNameFreeAgain() {
  const { name } = identity();
  const isWanted = () => name && name === identity().name && name === sessionStorage.getItem(ENTERED_KEY);
  for (let tries = 0; tries < FAREWELL_TRIES && isWanted() && socket.status.state === "closed"; tries++) {
    if (!(await isConnected(identity()))) return isWanted();
    await new Promise((resolve) => setTimeout(resolve, FAREWELL_MS));
  }
  return false;
}

restore();
