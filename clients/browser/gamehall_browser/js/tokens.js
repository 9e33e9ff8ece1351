/** Tokens are made here, and the hall keeps only their hashes. A page without TLS has no `crypto.subtle` for those. */

const PRIMES = Array.from({ length: 310 }, (_, i) => i + 2).filter(isPrime);
const fractionBits = (root) => ((root % 1) * 2 ** 32) | 0;
const INITIAL = PRIMES.slice(0, 8).map(Math.sqrt).map(fractionBits);
const ROUNDS = PRIMES.map(Math.cbrt).map(fractionBits);

/** The letter keeps a spreadsheet from reading it as a number. */
export const newToken = () => `t${hex(crypto.getRandomValues(new Uint32Array(4)))}`;

/** The SHA-256 of some text, in hexadecimal. */
export function sha256(text) {
  const bytes = new TextEncoder().encode(text);
  const padded = new Uint8Array(Math.ceil((bytes.length + 9) / 64) * 64);
  const message = new DataView(padded.buffer);
  padded.set(bytes);
  padded[bytes.length] = 0x80;
  message.setBigUint64(padded.length - 8, BigInt(bytes.length * 8));
  let state = INITIAL;
  for (let start = 0; start < padded.length; start += 64) {
    state = compress(
      state,
      Array.from({ length: 16 }, (_, i) => message.getInt32(start + 4 * i)),
    );
  }
  return hex(state);
}

function compress(state, words) {
  for (let i = 16; i < 64; i++) {
    const [early, late] = [words[i - 15], words[i - 2]];
    const mixed = (rotations(early, 7, 18) ^ (early >>> 3)) + (rotations(late, 17, 19) ^ (late >>> 10));
    words[i] = (words[i - 16] + words[i - 7] + mixed) | 0;
  }
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    const first = h + rotations(e, 6, 11, 25) + ((e & f) ^ (~e & g)) + ROUNDS[i] + words[i];
    const second = rotations(a, 2, 13, 22) + ((a & b) ^ (a & c) ^ (b & c));
    [a, b, c, d, e, f, g, h] = [(first + second) | 0, a, b, c, (d + first) | 0, e, f, g];
  }
  return [a, b, c, d, e, f, g, h].map((word, i) => (word + state[i]) | 0);
}

function rotations(word, ...distances) {
  return distances.reduce((mixed, bits) => mixed ^ ((word >>> bits) | (word << (32 - bits))), 0);
}

function hex(words) {
  return Array.from(words, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

function isPrime(number) {
  for (let divisor = 2; divisor * divisor <= number; divisor++) if (number % divisor === 0) return false;
  return true;
}
