/**
 * Writes zips, and moves entries from one into another without unpacking them.
 * An entry is `{path, data, method, crc, size, attributes}`: `data` is a Blob as it is stored, and `size` is unpacked.
 */

const [LOCAL_HEADER, CENTRAL_HEADER, END] = [0x04034b50, 0x02014b50, 0x06054b50];
const [LOCAL_BYTES, CENTRAL_BYTES, END_BYTES] = [30, 46, 22];
const [VERSION, MADE_ON_UNIX, UTF8_NAMES, STORED] = [20, 3 << 8, 1 << 11, 0];
const FIRST_OF_JANUARY_1980 = 0x21;
const PLAIN_FILE = 0o100644 * 2 ** 16;
const MAX_ENTRIES = 0xfffe;
const MAX_BYTES = 0xfffffffe;
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

/** An entry that holds a Blob uncompressed. */
export async function entryFor(path, blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const crc = ~bytes.reduce((sum, byte) => CRC_TABLE[(sum ^ byte) & 0xff] ^ (sum >>> 8), -1);
  return { path, data: new Blob([bytes]), method: STORED, crc, size: bytes.length, attributes: PLAIN_FILE };
}

/** The entries of a zip that the hall has packed, which has no comment at its end. */
export async function entriesOf(zip) {
  const view = new DataView(await zip.arrayBuffer());
  const [short, long] = [(at) => view.getUint16(at, true), (at) => view.getUint32(at, true)];
  const end = zip.size - END_BYTES;
  let next = long(end + 16);
  return Array.from({ length: short(end + 10) }, () => {
    const [at, local] = [next, long(next + 42)];
    const start = local + LOCAL_BYTES + short(local + 26) + short(local + 28);
    next += CENTRAL_BYTES + short(at + 28) + short(at + 30) + short(at + 32);
    return {
      path: new TextDecoder().decode(new Uint8Array(view.buffer, at + CENTRAL_BYTES, short(at + 28))),
      data: zip.slice(start, start + long(at + 20)),
      method: short(at + 10),
      crc: long(at + 16),
      size: long(at + 24),
      attributes: long(at + 38),
    };
  });
}

/** A Blob of a zip of these entries. */
export function zipOf(entries) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const { path, data, method, crc, size, attributes } of entries) {
    const name = new TextEncoder().encode(path);
    const kind = shorts(VERSION, UTF8_NAMES, method, 0, FIRST_OF_JANUARY_1980);
    const both = [kind, longs(crc, data.size, size), shorts(name.length, 0)];
    files.push(longs(LOCAL_HEADER), ...both, name, data);
    directory.push(longs(CENTRAL_HEADER), shorts(MADE_ON_UNIX | VERSION), ...both);
    directory.push(shorts(0, 0, 0), longs(attributes, offset), name);
    offset += LOCAL_BYTES + name.length + data.size;
  }
  if (entries.length > MAX_ENTRIES || offset > MAX_BYTES)
    throw new Error("That is more than a browser can put in one zip.");
  const listed = new Blob(directory);
  const end = [longs(END), shorts(0, 0, entries.length, entries.length), longs(listed.size, offset), shorts(0)];
  return new Blob([...files, listed, ...end], { type: "application/zip" });
}

const shorts = (...numbers) => Uint8Array.from(numbers.flatMap((number) => [number, number >>> 8]));

const longs = (...numbers) => shorts(...numbers.flatMap((number) => [number, number >>> 16]));
