/** Registers names. Tokens are made here and downloaded before the hall hears of them, and it gets only hashes. */
import { get, post } from "../api.js";
import { toCsv } from "../files/csv.js";
import { save } from "../saving.js";
import { newToken, sha256 } from "../tokens.js";
import { sendProfiles } from "../tournament/roster.js";
import { keyOf } from "./arena.js";

/** Each `{name, profile, token}` that this page has made since it was loaded, by the key of the name. */
const made = new Map();

export const hasTokens = () => made.size > 0;

/** Downloads all of them, in the form of the file that `gamehall players import` writes. */
export function saveTokens() {
  const rows = Array.from(made.values(), ({ name, token, profile }) => {
    const columns = Object.entries(profile.columns).map(([heading, cell]) => [heading.toLowerCase(), cell]);
    return new Map([...columns, ["name", name], ["token", token], ["full_name", profile.full_name]]);
  });
  const headings = [...new Set(["name", "token", "full_name", ...rows.flatMap((row) => [...row.keys()])])];
  save(toCsv([headings, ...rows.map((row) => headings.map((heading) => row.get(heading) ?? ""))]), "tokens.csv");
}

/** Registers those of a roster's people whom the hall does not know. Doing it twice changes nothing. */
export async function register(people) {
  const known = await registeredKeys();
  const newcomers = people.filter(({ name }) => !known.has(keyOf(name)));
  if (!newcomers.length) return;
  const tokenless = newcomers.filter(({ name }) => !made.has(keyOf(name)));
  for (const person of tokenless) made.set(keyOf(person.name), { ...person, token: newToken() });
  if (tokenless.length) saveTokens();
  const hashes = Object.fromEntries(newcomers.map(({ name }) => [name, sha256(made.get(keyOf(name)).token)]));
  const issued = new Set((await post("/api/players", { hashes }, { admin: true })).issued);
  await sendProfiles(
    "/api/profiles",
    newcomers.filter(({ name }) => issued.has(name)),
  );
  const refused = newcomers.map(({ name }) => name).filter((name) => !issued.has(name));
  if (!refused.length) return;
  for (const name of refused) made.delete(keyOf(name));
  throw new Error(
    `Already registered, so their tokens in tokens.csv do not work: ${refused.join(", ")}. Try again to go on.`,
  );
}

/** Gives a registered name this token in place of its own. */
export async function reissue(name, token) {
  await post("/api/players", { hashes: { [name]: sha256(token) }, reissue: true }, { admin: true });
  if (made.has(keyOf(name))) made.get(keyOf(name)).token = token;
}

async function registeredKeys() {
  const keys = new Set();
  for (let page = 1; page; ) {
    const { accounts, more } = await get("/api/accounts", { page }, { admin: true });
    for (const { name } of accounts) keys.add(keyOf(name));
    page = more;
  }
  return keys;
}
