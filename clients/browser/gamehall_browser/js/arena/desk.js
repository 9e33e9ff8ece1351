/** The organiser's buttons, on an arena's page and on an entrant's. */
import { h, toast } from "../dom.js";
import { withCode } from "../game/stage.js";
import { trouble } from "../game/words.js";
import { adminToken, setAdminToken } from "../identity.js";
import { copyable } from "../saving.js";
import { askOrganiser } from "../tournament/dialogs.js";
import { leftUndone } from "./entries.js";
import { final } from "./final.js";
import * as powers from "./powers.js";
import { hasTokens, saveTokens } from "./registering.js";
import { action, entrantLink, localTime } from "./words.js";

const OTHER_ADDRESS = `In links for others, write this machine's name or address in place of ${location.hostname}.`;
const OUT_OF_REACH =
  "Other machines cannot reach this hall. To let them, start it again with `gamehall serve --host 0.0.0.0`, " +
  "or under Compose with `HALL_ADDRESS=0.0.0.0`. The arena is kept.";

const isLocal = () => /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

export class Desk {
  #main;
  #arena;
  #onChange;
  /** `undefined` until the hall has been asked. */
  #invitation;
  #extensions = [];

  constructor(main, arena, onChange) {
    [this.#main, this.#arena, this.#onChange] = [main, arena, onChange];
  }

  /** Puts the question of one of powers.js. */
  async ask(power, ...details) {
    try {
      askOrganiser(this.#main, await power(this.#arena, ...details), () => {
        this.#invitation = undefined;
        this.#onChange();
      });
    } catch (error) {
      this.#noteRefusal(error);
      toast(trouble(error), { bad: true });
    }
  }

  /** Fetches what only the organiser may know of the arena. */
  async refresh() {
    if (!adminToken()) return;
    try {
      this.#extensions = (await this.#arena.get("extensions", {}, { admin: true })).extensions;
      if (this.#invitation !== undefined) return;
      this.#invitation = (await this.#arena.get("invitation", {}, { admin: true })).invitation;
    } catch (error) {
      this.#noteRefusal(error);
      throw error;
    }
  }

  /** `isPublic` is whether other machines can reach the site. */
  forArena(isPublic) {
    const { id, report } = this.#arena;
    const link = this.#invitation && `${location.origin}/arenas/${id}/join#${this.#invitation}`;
    const buttons = [
      action(report.is_paused ? ".small.primary" : ".small", "pause", report.is_paused ? "Resume" : "Pause", () =>
        this.ask(powers.pauseOrResume),
      ),
      this.#button("Change", powers.change),
      this.#button("Admit", powers.admit),
      this.#button("Invitation", powers.invite),
      report.deadline && this.#button("Extension", powers.extend),
      this.#button("Withdraw", powers.withdraw),
      this.#button("Grade sheet", powers.gradeSheet),
      this.#button("Sources", powers.allSources),
      report.is_closed
        ? this.#button("Hold a final", final, ".primary")
        : this.#button("Close arena", powers.close, ".danger"),
    ];
    const tokens = "Give each entrant its token from tokens.csv. The hall cannot show them again.";
    return this.#card(
      buttons,
      this.#extensions.length > 0 && this.#openExtensions(),
      link &&
        h(
          "div.invitation-link",
          { "data-key": link },
          h("span", "Invitation link"),
          copyable(link, "the invitation link"),
        ),
      hasTokens() &&
        h(
          "div.row",
          { "data-key": "tokens" },
          tokens,
          action(".small", "save", "Download tokens.csv again", saveTokens),
        ),
      !report.is_closed &&
        isLocal() &&
        h("p.muted", { "data-key": "reach" }, withCode(isPublic ? OTHER_ADDRESS : OUT_OF_REACH)),
      leftUndone.get(id)?.map((sentence) => h("p.notice.bad", sentence)),
    );
  }

  /** `own` is an `OwnReport`. */
  forEntrant({ row, withdrawn, deadline }) {
    const common = this.#arena.report.deadline;
    const extension = Date.parse(deadline) > Date.parse(common) ? deadline : null;
    const isPerson = row.kind === "person";
    return this.#card([
      isPerson &&
        common &&
        action(".small", `until ${extension}`, "Extension", () => this.ask(powers.extend, row, extension)),
      isPerson && this.#button("New token", powers.replaceToken, "", row),
      withdrawn
        ? this.#button("Admit", powers.readmit, "", row)
        : this.#button("Withdraw", powers.withdraw, ".danger", row),
    ]);
  }

  #openExtensions() {
    const line = ({ name, until }) => {
      const link = entrantLink(this.#arena.id, name, this.#arena.inFull(name));
      return h("li", { "data-key": name }, link, " may hand in until ", localTime(until));
    };
    return h(
      "div.notice",
      { "data-key": "extensions" },
      h("p", "The grades are not final while an extension is open."),
      h("ul", this.#extensions.map(line)),
    );
  }

  #button(text, power, look = "", ...details) {
    return action(`.small${look}`, text, text, () => this.ask(power, ...details));
  }

  #card(buttons, ...rest) {
    const forget = action(".small", "lock", "Lock", () => this.#lock(), "Lock, and forget the admin token");
    const attributes = { "data-key": "desk", "aria-label": "Organiser" };
    return h("section.card.desk", attributes, h("div.row", h("h2", "Organiser"), buttons, forget), rest);
  }

  #lock() {
    setAdminToken("");
    this.#invitation = undefined;
    this.#main.focus({ preventScroll: true });
    this.#onChange();
  }

  #noteRefusal(error) {
    if (error.code === "bad_token") this.#lock();
  }
}
