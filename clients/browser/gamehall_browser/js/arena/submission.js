/** Makes one submission of what was dropped or chosen: a zip, a source file, several files or a folder. */
import { upload } from "../api.js";
import { entryFor, zipOf } from "../files/zip.js";
import { isPassing } from "../socket.js";
import { newNonce } from "../tournament/forms.js";
import { asOwner } from "./arena.js";

/** These keep the browser from reading a whole disk. The hall has lower limits, and names them. */
const MAX_FILES = 10000;
const MAX_BYTES = 256 << 20;
const ATTEMPTS = 5;
const RETRY_MS = 2000;
const LEFT_OUT = /(^|\/)(\.git|\.venv|__pycache__)(\/|$)/;

/** The `{path, file}` of each file of an input. */
export const chosenFiles = (input) =>
  Array.from(input.files, (file) => ({ path: file.webkitRelativePath || file.name, file }));

/** The same for a drop, with the files in its folders. It must be called during the event. */
export async function droppedFiles(transfer) {
  const entries = Array.from(transfer.items, (item) => item.webkitGetAsEntry()).filter(Boolean);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(transfer);
  const found = [];
  while (entries.length && found.length <= MAX_FILES) {
    const entry = entries.pop();
    const path = entry.fullPath.slice(1);
    if (LEFT_OUT.test(path)) continue;
    if (entry.isDirectory) entries.push(...(await entriesIn(entry)));
    else found.push({ path, file: await new Promise((resolve, reject) => entry.file(resolve, reject)) });
  }
  return found;
}

/** Hands in files for an entrant, and gives the hall's `{version, is_new, left_out}`. */
export async function submit(arena, name, files) {
  const kept = files.filter(({ path }) => !LEFT_OUT.test(path));
  if (!kept.length) throw new Error("There is no file in that.");
  if (kept.length > MAX_FILES || kept.reduce((sum, { file }) => sum + file.size, 0) > MAX_BYTES) {
    throw new Error("That is far more than a submission may hold. Hand in only your program's own files.");
  }
  const [{ path, file }] = kept;
  const isAlone = kept.length === 1 && !path.includes("/");
  const body = isAlone ? new Blob([await file.arrayBuffer()]) : await zipped(kept);
  const params = { name, file: isAlone ? path : null, upload: newNonce() };
  for (let attempt = 1; ; attempt++) {
    try {
      return await upload(`${arena.path}/versions`, params, body, asOwner(name));
    } catch (error) {
      if (!isPassing(error) || attempt === ATTEMPTS) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

async function zipped(files) {
  const entries = [];
  for (const { path, file } of files) entries.push(await entryFor(path, file));
  return zipOf(entries);
}

/** A folder is read a batch at a time. */
async function entriesIn(folder) {
  const [reader, entries] = [folder.createReader(), []];
  while (entries.length <= MAX_FILES) {
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!batch.length) break;
    entries.push(...batch);
  }
  return entries;
}
