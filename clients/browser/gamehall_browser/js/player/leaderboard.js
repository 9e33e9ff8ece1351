/** One game's whole leaderboard. Its address has a `page`, a `search`, or the `name` of a player to show. */

import { get, HallError, poll, withQuery } from "../api.js";
import { h, update } from "../dom.js";
import { emblem } from "../emblems.js";
import { count, title } from "../format.js";
import { trouble } from "../game/words.js";
import { about } from "../hosted.js";
import { playerLink } from "../names.js";
import { setTitle } from "../router.js";
import { howToBeRated, rankMark } from "./rated.js";
import { leaderboardPath, ratingText } from "./words.js";

/** As the hall gives them. */
const ROWS_PER_PAGE = 100;
const EVERY_MS = 15000;
const TYPING_MS = 200;

export async function showLeaderboard(main, kind, query, signal) {
  const ask = (filters) => get("/api/ratings", { kind, ...filters }, { signal });
  const [marked] = query.get("name") ? (await ask({ player: query.get("name") })).ratings : [];
  let page = marked ? Math.ceil(marked.position / ROWS_PER_PAGE) : Math.max(1, parseInt(query.get("page"), 10) || 1);
  let search = query.get("search")?.trim() ?? "";
  let [latest, typing] = [0, null];
  const [size, body, status] = [h("p.muted"), h("section.card"), h("p.visually-hidden", { role: "status" })];
  const path = (filters) => withQuery(leaderboardPath(kind), filters);

  async function refresh() {
    const request = ++latest;
    const { ratings, more } = await ask({ search, page });
    if (request !== latest) return;
    if (ratings.length > 0) update(size, count(ratings[0].total, "rated player"));
    field.hidden = ratings.length === 0 && !search && page === 1;
    const pages = search || ratings.length === 0 ? null : Math.ceil(ratings[0].total / ROWS_PER_PAGE);
    update(
      body,
      ratings.length > 0 ? table(kind, ratings, marked?.name, Boolean(search)) : nobody(kind, search, page),
      (page > 1 || more) && pager(page, more, pages, (to) => path({ search, page: to > 1 ? to : null })),
    );
    update(status, search && `${count(ratings.length, "player")}${more ? " and more" : ""} found`);
  }

  function oninput() {
    clearTimeout(typing);
    typing = setTimeout(() => {
      if (signal.aborted) return;
      [search, page] = [field.value.trim(), 1];
      history.replaceState(null, "", path({ search }));
      refresh().catch((error) => {
        if (error instanceof HallError) update(body, h("p.notice.bad", trouble(error)));
        else if (!signal.aborted) throw error;
      });
    }, TYPING_MS);
  }

  const label = "Find a player";
  const attributes = { type: "search", value: search, maxlength: 100, autocapitalize: "off", spellcheck: "false" };
  const field = h("input", { ...attributes, placeholder: label, "aria-label": label, oninput });
  await refresh();
  setTitle(`${title(kind)} leaderboard`);
  main.append(
    h(
      "div.leaderboard.of-one-kind.stack",
      h("a.back", { href: "/leaderboards" }, "All leaderboards"),
      h("header.row", emblem(kind), h("div", h("h1", `${title(kind)} leaderboard`), size), field),
      body,
      status,
    ),
  );
  body.querySelector("[aria-current]")?.scrollIntoView({ block: "center" });
  setTimeout(() => poll(signal, EVERY_MS, refresh), EVERY_MS);
}

function table(kind, ratings, marked, isSearch) {
  const heading = (look, text) => h(`th${look}`, { scope: "col" }, text);
  function row({ rank, name, rating, mu, sigma, games }) {
    const inPlace = { href: leaderboardPath(kind, name), title: "Show among its neighbours" };
    return h(
      "tr",
      { "data-key": name, "aria-current": name === marked },
      h("td", isSearch ? h("a", inPlace, rankMark(rank)) : rankMark(rank)),
      h("th", { scope: "row" }, playerLink(name)),
      h("td.number", h("strong", ratingText(rating))),
      h("td.number", h("span.skill", ratingText(mu)), h("span.muted", ` ± ${ratingText(sigma)}`)),
      h("td.number", count(games)),
    );
  }
  return [
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          heading(".for-rank", "Rank"),
          heading("", "Player"),
          heading(".number.for-rating", "Rating"),
          heading(".number.for-skill", "Skill"),
          heading(".number.for-games", "Games"),
        ),
      ),
      h("tbody", ratings.map(row)),
    ),
    h(
      "p.muted.note",
      "Skill is an estimate, and the figure after ± is its uncertainty, which shrinks as a player plays. ",
      "The rating is the skill less three times the uncertainty.",
    ),
  ];
}

function nobody(kind, search, page) {
  if (page > 1) return h("p.empty", "The list ends before this page.");
  if (search) return h("p.empty", "No rated player has that in its name.");
  if (!about(kind)) return h("p.empty", "This hall has no such game, and no ratings for it.");
  return howToBeRated(`Nobody is rated at ${title(kind)} yet`);
}

function pager(page, more, pages, pathOf) {
  const step = (text, to) => h("a.button.small", { href: pathOf(to), "data-key": text }, text);
  return h(
    "nav.row.pager",
    { "aria-label": "Pages" },
    h("span.muted", `Page ${count(page)}${pages ? ` of ${count(pages)}` : ""}`),
    page > 2 && step("First", 1),
    page > 1 && step("Previous", page - 1),
    more && step("Next", more),
    pages > page + 1 && step("Last", pages),
  );
}
