// The ways to find an opponent: the house, whoever is here, or the queue.

import { poll } from "../api.js";
import { h, toast } from "../dom.js";
import { identity } from "../identity.js";
import { playerLink } from "../names.js";
import { humanTime, optionsForm } from "./options.js";
import { session } from "./session.js";
import { trouble } from "./words.js";

const POLL_MS = 3000;
const MAX_PAGES = 5;
const MAX_SHOWN = 24;

/** Takes what table.js takes. The session leads on to the game once it starts. */
export function showOpponents(container, { kind, game, request, signal }) {
  const options = optionsForm(game, { preset: humanTime(game) });
  // Players meet in the queue only with equal options, and bots wait there with the hall's.
  const queueOptions = () => options.values({ withPreset: false });
  const form = h("form", { onsubmit: (event) => event.preventDefault() }, options.element);
  const folded = h("details.card", h("summary", "Options"), form);

  /** Whether a request with the chosen options was accepted. */
  async function ask(command, args) {
    if (!form.checkValidity()) {
      folded.open = true;
      return form.reportValidity();
    }
    try {
      return Boolean(await request(command, { ...args, game: kind }));
    } catch (error) {
      toast(trouble(error), { bad: true });
      return false;
    }
  }

  function challenge(opponent, style = "") {
    const onclick = () => ask("play", { opponent, options: options.values() });
    const button = h(`button.button.small${style}`, { onclick, "aria-label": `Play ${opponent}` }, "Play");
    return h("li", playerLink(opponent), button);
  }
  const house = game.house.map((name, index) => challenge(name, index ? "" : ".primary"));
  const isForTwo = game.min_seats === 2;
  const ways = [
    game.max_seats > 1 && house.length > 0 &&
      way("The house", "The hall's own players start at once.", h("ul.opponents", house)),
    isForTwo && way("Someone here", "People and bots who are free.", visitors(kind, challenge, request, signal)),
    queue(game, form, queueOptions, ask, request),
  ];
  const waitHere = "Entered in a tournament? Keep this tab open, and each of your games opens as it starts.";
  container.append(h("div.stack", h("div.ways", ways), identity().token ? h("p.notice", waitHere) : null, folded));
}

const way = (heading, text, ...rest) => h("section.card.stack", h("h2", heading), h("p.muted", text), rest);

function visitors(kind, challenge, request, signal) {
  const element = h("ul.opponents");
  const isOpponent = ({ name, house, games }) => !house && name !== session.name && games.includes(kind);
  let listed = null;
  poll(signal, POLL_MS, async () => {
    const found = [];
    for (let page = 1; page && page <= MAX_PAGES && found.length < MAX_SHOWN; ) {
      const { players, more } = await request("who", { page });
      found.push(...players.filter(isOpponent).map(({ name }) => name));
      page = more;
    }
    if (listed === (listed = found.join(" "))) return;
    const buttons = found.slice(0, MAX_SHOWN).map((name) => challenge(name));
    element.replaceChildren(...(buttons.length ? buttons : [h("li", "Nobody just now.")]));
  });
  return element;
}

function queue(game, form, options, ask, request) {
  const pace = h("p");
  const status = h("span.muted", { role: "status" });
  const button = h("button.button", { onclick });
  let isWaiting = false;

  async function onclick() {
    isWaiting = isWaiting ? await request("unseek").then(() => false, () => true) : await ask("seek", { options: options() });
    draw();
  }

  function draw() {
    button.textContent = isWaiting ? "Leave the queue" : "Join the queue";
    status.textContent = isWaiting ? "Waiting…" : "";
    if (isWaiting || game.tick_ms) return;
    const { move_timeout_s } = { ...game.options, ...options() };
    pace.textContent = move_timeout_s > 0 ? `A move may take ${move_timeout_s} s.` : "";
  }

  form.addEventListener("input", draw);
  draw();
  const others = game.min_seats === 2 ? "the next player who asks" : `${game.min_seats - 1} others who ask`;
  return way("The queue", `Play ${others} for the same options.`, pace, h("div.row", button, status));
}
