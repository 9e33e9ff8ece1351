/** Downloads of submitted files. */
import { entriesOf, entryFor, zipOf } from "../files/zip.js";
import { save } from "../saving.js";
import { asOwner } from "./arena.js";

/** Downloads one version as a zip. */
export async function saveSource(arena, name, version) {
  save(await fetchSource(arena, name, version), `${name}-v${version}.zip`);
}

/** Downloads one zip with a folder for each of `sources` and their `index`, as `/api/arenas/N/export` lists them. */
export async function saveSources(arena, sources, index, onProgress) {
  const [entries, gone] = [[await entryFor(index.file, new Blob([index.text]))], []];
  for (const [done, { folder, name, version }] of sources.entries()) {
    onProgress(done);
    try {
      const inside = await entriesOf(await fetchSource(arena, name, version));
      entries.push(...inside.map((entry) => ({ ...entry, path: `${folder}/${entry.path}` })));
    } catch (error) {
      if (error.code !== "not_found") throw error;
      gone.push(`${name}: ${error.message}`);
    }
  }
  save(zipOf(entries), `arena-${arena.id}-sources.zip`);
  if (gone.length) throw new Error(`The zip has the others, but not these. ${gone.join("; ")}.`);
}

async function fetchSource(arena, name, version) {
  const parts = [];
  for (let part = 0; part !== null; ) {
    const { data, more } = await arena.get("source", { name, version, part }, asOwner(name));
    parts.push(Uint8Array.from(atob(data), (character) => character.charCodeAt(0)));
    part = more;
  }
  return new Blob(parts, { type: "application/zip" });
}
