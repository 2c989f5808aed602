// A verifier for Docket's receipts, written from spec/ alone and to be read beside it.
// It has no dependencies, and runs as a command under Node 20 or as a module in a browser.

const USAGE = `usage: node verify.mjs RECEIPT [--ledger FILE] [--seal-key FILE|HEX]
                       [--public-key HEX] [--require keys-held|isolated] [--json]`;

const BOUNDARIES = ['cooperative', 'keys-held', 'isolated'];

const nodeCrypto = globalThis.process?.versions?.node ? await import('node:crypto') : null;

/** A file that the format does not read: exit 1, with no report. */
class Refusal extends Error { name = 'Refusal'; }
/** An argument or a file that cannot be used: exit 2. */
class Unusable extends Error { name = 'Unusable'; }
/** Why a check fails. */
class Fault extends Error {}

function need(condition, reason) {
  if (!condition) throw new Fault(reason);
}

/** The result of some work, or the Fault that stopped it. */
function attempt(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof Fault) return error;
    throw error;
  }
}

/** Escapes controls, bidi marks and other invisible characters, as JSON would. */
export const printable = (s) => s.replace(/[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu, (c) =>
  c.split('').map((unit) => '\\u' + unit.charCodeAt(0).toString(16).padStart(4, '0')).join(''));
const shortened = (s) => printable(s.length > 80 ? s.slice(0, 80) + '...' : s);
const quoted = (s) => `"${shortened(s)}"`;

// ---- Hashes and Ed25519 ------------------------------------------------------------------------

const encoder = new TextEncoder();
const utf8 = (data) => (typeof data === 'string' ? encoder.encode(data) : data);
const toHex = (bytes) => Array.from(bytes, (b) => b.toString(16).padStart(2, '0')).join('');
const isHex = (v, digits) => isString(v) && v.length === digits && /^[0-9a-f]*$/i.test(v);

function fromHex(hex, bytes = new Uint8Array(hex.length / 2), offset = 0) {
  const digit = (i) => (hex.charCodeAt(i) & 15) + 9 * (hex.charCodeAt(i) >> 6);
  for (let i = 0; i < hex.length; i += 2) bytes[offset + i / 2] = digit(i) * 16 + digit(i + 1);
  return bytes;
}

/** FIPS 180-4's constants: the first 64 fraction bits of the nth roots of the first primes. */
function rootsOfPrimes(n, count) {
  const primes = [];
  for (let p = 2n; primes.length < count; p++) if (primes.every((q) => p % q)) primes.push(p);
  return primes.map((p) => {
    let root = 0n;
    for (let bit = 1n << 67n; bit; bit >>= 1n) if ((root | bit) ** n <= p << 64n * n) root |= bit;
    return BigInt.asUintN(64, root);
  });
}
const [START_512, ROUNDS_512] = [rootsOfPrimes(2n, 8), rootsOfPrimes(3n, 80)];
const [START_256, ROUNDS_256] =
  [START_512, ROUNDS_512].map((words) => Int32Array.from(words, (word) => Number(word >> 32n)));
const schedule = new Int32Array(64);

function compress256(state, block) {
  const turn = (x, n) => (x >>> n) | (x << (32 - n));
  const w = schedule;
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 64; i++) {
    if (i < 16) {
      w[i] = block.getInt32(4 * i);
    } else {
      const x = w[i - 15], y = w[i - 2];
      w[i] = w[i - 16] + (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3))
        + w[i - 7] + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
    }
    const t = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g))
      + ROUNDS_256[i] + w[i];
    const u = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g; g = f; f = e; e = (d + t) | 0; d = c; c = b; b = a; a = (t + u) | 0;
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => { state[i] += word; });
}

function compress512(state, block) {
  const low = (x) => BigInt.asUintN(64, x);
  const turn = (x, n) => (x >> n) | low(x << (64n - n));
  const w = [];
  let [a, b, c, d, e, f, g, h] = state;
  for (let i = 0; i < 80; i++) {
    const x = w[i - 15], y = w[i - 2];
    w[i] = i < 16 ? block.getBigUint64(8 * i)
      : low(w[i - 16] + (turn(x, 1n) ^ turn(x, 8n) ^ (x >> 7n))
        + w[i - 7] + (turn(y, 19n) ^ turn(y, 61n) ^ (y >> 6n)));
    const t = h + (turn(e, 14n) ^ turn(e, 18n) ^ turn(e, 41n)) + ((e & f) ^ (~e & g))
      + ROUNDS_512[i] + w[i];
    const u = (turn(a, 28n) ^ turn(a, 34n) ^ turn(a, 39n)) + ((a & b) ^ (a & c) ^ (b & c));
    h = g; g = f; f = e; e = low(d + t); d = c; c = b; b = a; a = low(t + u);
  }
  [a, b, c, d, e, f, g, h].forEach((word, i) => { state[i] = low(state[i] + word); });
}

/** SHA-256 or SHA-512 for a browser, with as much of the interface of Node's Hash as is used. */
class Sha2 {
  constructor(bits) {
    this.bits = bits;
    this.state = (bits === 256 ? START_256 : START_512).slice();
    this.block = new Uint8Array(bits / 4);
    this.length = 0;
  }

  update(data) {
    const bytes = utf8(data), size = this.block.length, view = new DataView(this.block.buffer);
    for (let i = 0; i < bytes.length;) {
      const part = bytes.subarray(i, i + size - this.length % size);
      this.block.set(part, this.length % size);
      i += part.length;
      this.length += part.length;
      if (this.length % size === 0) (size === 64 ? compress256 : compress512)(this.state, view);
    }
    return this;
  }

  copy() {
    const { state, block, length } = this;
    return Object.assign(new Sha2(this.bits),
      { state: state.slice(), block: block.slice(), length });
  }

  /** The digest in hex. */
  digest() {
    const size = this.block.length, least = 1 + size / 8;
    const padding = new Uint8Array(least + (size - (this.length + least) % size) % size);
    padding[0] = 0x80;
    new DataView(padding.buffer).setBigUint64(padding.length - 8, BigInt(this.length) * 8n);
    return Array.from(this.update(padding).state, (word) =>
      BigInt.asUintN(size / 2, BigInt(word)).toString(16).padStart(size / 8, '0')).join('');
  }
}

const hasher = (bits) => (nodeCrypto ? nodeCrypto.createHash(`sha${bits}`) : new Sha2(bits));
const H = nodeCrypto?.hash ? (data) => nodeCrypto.hash('sha256', data)
  : (data) => hasher(256).update(data).digest('hex');

function digestOf(hash, pieces) {
  for (const piece of pieces) hash.update(piece);
  return hash.digest('hex');
}

function hmac(key, pieces) {
  const block = new Uint8Array(64);
  block.set(key.length > 64 ? fromHex(H(key)) : key);
  const keyed = (pad) => hasher(256).update(block.map((b) => b ^ pad));
  return digestOf(keyed(0x5c), [fromHex(digestOf(keyed(0x36), pieces))]);
}

// RFC 8032, section 5.1. A point is [X, Y, Z, T]. Nothing here is secret, so time may vary.
const P = 2n ** 255n - 19n;
const L = 2n ** 252n + 27742317777372353535851937790883648493n;
const mod = (n) => ((n % P) + P) % P;
const power = (n, e) => (e ? mod(power(mod(n * n), e >> 1n) * (e & 1n ? n : 1n)) : 1n);
const D = mod(-121665n * power(121666n, P - 2n));
const NEUTRAL = [0n, 1n, 1n, 0n];
const littleEndian = (hex) => BigInt('0x' + toHex(fromHex(hex).reverse()));
const samePoint = ([x, y, z], [u, v, w]) => !mod(x * w - u * z) && !mod(y * w - v * z);

function plus([x1, y1, z1, t1], [x2, y2, z2, t2]) {
  const a = (y1 - x1) * (y2 - x2), b = (y1 + x1) * (y2 + x2);
  const c = mod(2n * D * t1 * t2), d = 2n * z1 * z2;
  return [(b - a) * (d - c), (d + c) * (b + a), (d - c) * (d + c), (b - a) * (b + a)].map(mod);
}

function times(n, point) {
  if (n === 0n) return NEUTRAL;
  const even = times(n >> 1n, plus(point, point));
  return n & 1n ? plus(even, point) : even;
}

/** The point with this canonical encoding, or null. */
function decodePoint(hex) {
  const y = BigInt.asUintN(255, littleEndian(hex)), sign = littleEndian(hex) >> 255n;
  const square = mod((y * y - 1n) * power(mod(D * y * y + 1n), P - 2n));
  let x = power(square, (P + 3n) / 8n);
  if (mod(x * x) !== square) x = mod(x * power(2n, (P - 1n) / 4n));
  if (y >= P || mod(x * x) !== square || (x === 0n && sign)) return null;
  if ((x & 1n) !== sign) x = P - x;
  return [x, y, 1n, mod(x * y)];
}

function isWeakPublicKey(hex) {
  const point = decodePoint(hex);
  return !point || samePoint(point, NEUTRAL) || !samePoint(times(L, point), NEUTRAL);
}

function signs(key, signature, pieces) {
  const r = decodePoint(signature.slice(0, 64)), s = littleEndian(signature.slice(64));
  if (!r || s >= L) return false;
  const hash = hasher(512).update(fromHex(signature.slice(0, 64) + key));
  const k = littleEndian(digestOf(hash, pieces)) % L;
  const base = decodePoint('58' + '66'.repeat(31));
  return samePoint(times(s, base), plus(r, times(k, decodePoint(key))));
}

// ---- json.md: reading --------------------------------------------------------------------------
// Absent is undefined. An integer is a number, or a bigint if it is long. A float keeps its
// spelling. An object inherits nothing, so that `__proto__` is a name like any other.

class Float { constructor(spelling) { this.spelling = spelling; } }
function Members() {}
Members.prototype = Object.create(null);
const members = (from) => Object.assign(new Members(), from);

const MAX_DEPTH = 128, MAX_NUMBER = 1000, MAX_NAME = 50_000, MAX_LINE = 16 << 20;
const MAX_VALUES = 1_000_000, MAX_CHARACTERS = 32 << 20;
const END = -1;
const [LF, CR, QUOTE, COMMA, COLON, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] =
  utf8('\n\r",:\\[]{}');
const ESCAPES =
  members({ '"': '"', '\\': '\\', '/': '/', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' });
const LITERALS = new Map([['true', true], ['false', false], ['null', null]]);
const isWordCharacter = (c) =>
  (c >= 48 && c <= 57) || ((c | 32) >= 97 && (c | 32) <= 122) || c === 43 || c === 45 || c === 46;
const strictDecoder = () => new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

function decode(decoder, bytes, options) {
  try {
    return decoder.decode(bytes, options);
  } catch {
    throw new Refusal('it is not well-formed UTF-8');
  }
}

function* decodeAll(chunks) {
  const decoder = strictDecoder();
  for (const chunk of chunks) yield decode(decoder, chunk, { stream: true });
  yield decode(decoder);
}

/** Reads JSON from `text`, and then from the strings that the iterator `more` gives. */
class Parser {
  constructor(text, more = null) {
    this.text = text;
    this.more = more;
    this.i = 0;
    this.passed = 0; // the characters before `text`
    this.values = 0;
    this.characters = 0;
    this.names = []; // at each depth, the name of the member that is being read
    this.readRows = null; // if set, reads the array at appendix.usage
  }

  peek() {
    while (this.i >= this.text.length) {
      const next = this.more?.next();
      if (!next || next.done) return END;
      this.passed += this.text.length;
      this.i -= this.text.length;
      this.text = next.value;
    }
    return this.text.charCodeAt(this.i);
  }

  /** The next character that is no blank, left unread. */
  token() {
    for (;; this.i++) {
      const c = this.peek();
      if (c !== 32 && c !== LF && c !== CR && c !== 9) return c;
    }
  }

  take(c) {
    if (this.token() !== c) return false;
    this.i++;
    return true;
  }

  expect(c) {
    if (!this.take(c)) throw this.unexpected();
  }

  unexpected(word = this.word()) {
    if (word) return new Refusal(`unexpected token ${quoted(word)}`);
    if (this.peek() === END) return new Refusal('the JSON ends too soon');
    if (this.peek() === 0xfeff) return new Refusal('unexpected byte-order mark (BOM)');
    const character = String.fromCodePoint(this.text.codePointAt(this.i));
    return new Refusal(`unexpected character ${quoted(character)}`);
  }

  whole() {
    const value = this.value(0);
    if (this.token() !== END) throw new Refusal(`${this.unexpected().message} after the value`);
    return value;
  }

  value(depth) {
    const c = this.token();
    this.values += c === OPEN_OBJECT ? 3 : 1;
    if (this.values > MAX_VALUES) throw new Refusal(`it has over ${MAX_VALUES} values`);
    if (c === QUOTE) return this.string();
    if (c !== OPEN_OBJECT && c !== OPEN_ARRAY) return this.scalar();
    if (depth >= MAX_DEPTH) throw new Refusal(`nesting is too deep: over ${MAX_DEPTH} levels`);
    if (c === OPEN_OBJECT) return this.object(depth);
    const areRows = depth === 2 && this.names[0] === 'appendix' && this.names[1] === 'usage';
    if (areRows && this.readRows) return this.readRows();
    this.names[depth] = null;
    const array = [];
    this.i++;
    if (this.take(CLOSE_ARRAY)) return array;
    do array.push(this.value(depth + 1)); while (this.take(COMMA));
    this.expect(CLOSE_ARRAY);
    return array;
  }

  object(depth) {
    const object = new Members();
    this.i++;
    if (this.take(CLOSE_OBJECT)) return object;
    do {
      if (this.token() !== QUOTE) throw this.unexpected();
      const name = this.names[depth] = this.string();
      if (name.length > MAX_NAME) throw new Refusal(`a name has over ${MAX_NAME} characters`);
      if (object[name] !== undefined) throw new Refusal(`duplicate member ${quoted(name)}`);
      this.expect(COLON);
      object[name] = this.value(depth + 1);
    } while (this.take(COMMA));
    this.expect(CLOSE_OBJECT);
    return object;
  }

  /** The elements of appendix.usage, one at a time and each under limits of its own. */
  * rows() {
    const { values, characters } = this;
    this.names[2] = null;
    this.expect(OPEN_ARRAY);
    if (this.take(CLOSE_ARRAY)) return;
    do {
      this.values = this.characters = 0;
      yield this.value(3);
    } while (this.take(COMMA));
    this.expect(CLOSE_ARRAY);
    Object.assign(this, { values, characters });
  }

  string() {
    let result = '';
    for (this.i++; ;) {
      const text = this.text, from = this.i;
      let i = from;
      for (; i < text.length; i++) {
        const c = text.charCodeAt(i);
        if (c === QUOTE || c === BACKSLASH || c < 32) break;
      }
      result += text.slice(from, i);
      this.i = i;
      if (this.characters + result.length > MAX_CHARACTERS) {
        throw new Refusal(`it has over ${MAX_CHARACTERS} characters`);
      }
      const c = this.peek();
      if (c === QUOTE) break;
      if (c === BACKSLASH) result += this.escape();
      else if (c < 32) throw this.unexpected();
    }
    this.i++;
    this.characters += result.length;
    return result;
  }

  escape() {
    const next = () => (this.peek() === END ? '' : this.text[this.i++]);
    this.i++;
    const letter = next();
    if (ESCAPES[letter]) return ESCAPES[letter];
    const digits = letter === 'u' ? next() + next() + next() + next() : '';
    if (!isHex(digits, 4)) throw new Refusal(`bad escape ${quoted('\\' + letter + digits)}`);
    return String.fromCharCode(parseInt(digits, 16));
  }

  word() {
    let word = '';
    while (word.length <= MAX_NUMBER && isWordCharacter(this.peek())) word += this.text[this.i++];
    return word;
  }

  scalar() {
    const word = this.word();
    if (word.length > MAX_NUMBER) throw new Refusal(`a token has over ${MAX_NUMBER} characters`);
    if (/^-?(?:0|[1-9]\d*)$/.test(word)) return word.length > 15 ? BigInt(word) : Number(word) || 0;
    if (/^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/.test(word)) return new Float(word);
    if (LITERALS.has(word)) return LITERALS.get(word);
    throw this.unexpected(word);
  }
}

/** A receipt's rows. They are not kept, but read again from the file for each use. */
class Rows {
  length = 0;

  constructor(source, parser) {
    this.source = source;
    this.offset = parser.passed + parser.i;
    for (const rows = parser.rows(); !rows.next().done;) this.length++;
  }

  [Symbol.iterator]() {
    const parser = new Parser('', decodeAll(this.source()));
    parser.i = this.offset;
    return parser.rows();
  }
}

/** Says where a refusal arose. */
const located = (error, place) =>
  (error instanceof Refusal ? new Refusal(`${place} is refused: ${error.message}`) : error);

/** A source is a function that gives a file's bytes, from the start, in chunks. */
function readReceipt(source) {
  const parser = new Parser('', decodeAll(source()));
  parser.readRows = () => new Rows(source, parser);
  try {
    return parser.whole();
  } catch (error) {
    throw located(error, 'the receipt');
  }
}

// ---- json.md: kinds of value, the canonical form and money -------------------------------------

const EMPTY = Object.freeze(new Members());
const isString = (v) => typeof v === 'string';
const isInteger = (v) => typeof v === 'number' || typeof v === 'bigint';
const isNumber = (v) => isInteger(v) || v instanceof Float;
const isNothing = (v) => v === undefined || v === null;
const isObject = (v) => typeof v === 'object' && v !== null && !Array.isArray(v)
  && !(v instanceof Float) && !(v instanceof Rows);
const object = (v) => (isObject(v) ? v : EMPTY);
const at = (v, path) => path.split('.').reduce((outer, name) => object(outer)[name], v);
const text = (v, otherwise) => (isString(v) ? v : otherwise);
const items = (v) => (Array.isArray(v) ? v : []);
const fits64 = (n) => n !== null && BigInt.asIntN(64, n) === n;
const isTrueInteger = (v) => typeof v === 'number' || (typeof v === 'bigint' && fits64(v));
const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const sum = (list, of) => list.reduce((total, item) => total + of(item), 0n);
const tally = (counts, name) => { counts[name] = (counts[name] ?? 0) + 1; };

function trimmed(s) {
  let from = 0, to = s.length;
  while (from < to && ' \t\n\r'.includes(s[from])) from++;
  while (from < to && ' \t\n\r'.includes(s[to - 1])) to--;
  return s.slice(from, to);
}

function without(v, ...names) {
  const rest = new Members();
  for (const name of Object.keys(v)) if (!names.includes(name)) rest[name] = v[name];
  return rest;
}

/** A loose integer as a bigint, or null. */
function loose(v) {
  if (isInteger(v) || (isString(v) && /^\d{1,1000}$/.test(v))) return BigInt(v);
  const double = v instanceof Float ? Number(v.spelling) : NaN;
  return Number.isInteger(double) ? BigInt(double) : null;
}
const loose64 = (v) => (fits64(loose(v)) ? loose(v) : null);

function truthy(v) {
  if (v instanceof Float) return /^[^eE]*[1-9]/.test(v.spelling);
  if (Array.isArray(v)) return v.length > 0;
  return isObject(v) ? Object.keys(v).length > 0 : Boolean(v);
}

function same(a, b) {
  if (a === b) return true;
  if (isNumber(a) && isNumber(b)) {
    return loose(a) === null ? a.spelling === b.spelling : loose(a) === loose(b);
  }
  if (Array.isArray(a) && Array.isArray(b)) {
    return a.length === b.length && a.every((item, i) => same(item, b[i]));
  }
  if (!isObject(a) || !isObject(b)) return false;
  const names = Object.keys(a);
  return names.length === Object.keys(b).length
    && names.every((name) => Object.hasOwn(b, name) && same(a[name], b[name]));
}

function byCodePoint(a, b) {
  for (let i = 0; i < a.length && i < b.length; i++) {
    const difference = a.codePointAt(i) - b.codePointAt(i);
    if (difference) return difference;
  }
  return a.length - b.length;
}

/** The canonical form, as a string. A value that has none is a Fault. */
function C(v) {
  if (isString(v)) {
    if (!/["\\\0-\x1f\ud800-\udfff]/.test(v)) return `"${v}"`;
    need(!/\p{Cs}/u.test(v), 'an unpaired surrogate has no canonical form');
    return JSON.stringify(v);
  }
  if (typeof v !== 'object' || v === null) return String(v);
  if (Array.isArray(v)) return `[${v.map(C).join(',')}]`;
  if (v instanceof Float) {
    need(loose(v) !== null, 'a number that is not whole has no canonical form');
    return String(loose(v));
  }
  let form = '';
  for (const name of Object.keys(v).sort(byCodePoint)) {
    form += `${form && ','}${C(name)}:${C(v[name])}`;
  }
  return `{${form}}`;
}

/** C(v) in pieces, so that a receipt's rows are never in memory together. */
function* canonicalPieces(v) {
  let comma = '';
  if (v instanceof Rows) {
    yield '[';
    for (const row of v) {
      yield comma + C(row);
      comma = ',';
    }
    yield ']';
  } else if (isObject(v)) {
    yield '{';
    for (const name of Object.keys(v).sort(byCodePoint)) {
      yield `${comma}${C(name)}:`;
      yield* canonicalPieces(v[name]);
      comma = ',';
    }
    yield '}';
  } else {
    yield C(v);
  }
}

// A decimal is a bigint count of 10^-206, so that even a millionth of the finest rate is exact.
const PLACES = 206;
const TENS = Array.from({ length: PLACES + 201 }, (_, n) => 10n ** BigInt(n));
const DOLLAR = TENS[PLACES], MICRO = TENS[PLACES - 6];

/** A decimal, or null. */
function decimal(v) {
  const spelling = v instanceof Float ? v.spelling : isInteger(v) ? String(v) : v;
  if (!isString(spelling) || spelling.length > 200) return null;
  const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?$/.exec(trimmed(spelling));
  if (!match) return null;
  const [, sign, whole, fraction = '', exponent = '0'] = match;
  const scale = fraction.length - Number(exponent);
  return Math.abs(scale) > 200 ? null : BigInt(sign + whole + fraction) * TENS[PLACES - scale];
}
const amount = (v) => (v instanceof Float ? null : decimal(v));

function rounded(money) {
  if (money < 0n) return -rounded(-money);
  const micros = money / MICRO, twiceRest = 2n * (money - micros * MICRO);
  return (twiceRest > MICRO || (twiceRest === MICRO && micros & 1n) ? micros + 1n : micros) * MICRO;
}

function spelled(money) {
  const micros = rounded(money) / MICRO;
  const digits = String(micros < 0n ? -micros : micros).padStart(7, '0');
  const fraction = digits.slice(-6).replace(/0000$/, '');
  return `${micros < 0n ? '-' : ''}${digits.slice(0, -6)}.${fraction}`;
}

// ---- ledger.md ---------------------------------------------------------------------------------

const GENESIS = H('docket/genesis/v1');
const NO_HASH = '0'.repeat(64);
const EVENT_MEMBERS = ['data', 'hash', 'prev', 'seq', 'ts', 'type'];
const MAX_PROVED_EVENTS = 4000;

const leafBytes = new Uint8Array(33).fill(0), parentBytes = new Uint8Array(65).fill(1);
const leafOf = (hash) => H(fromHex(hash, leafBytes, 1));
const parentOf = (left, right) => H(fromHex(right, fromHex(left, parentBytes, 1), 33));

/** The events' hashes, at 32 bytes each, and the tree over them. */
class Tree {
  size = 0;
  pages = []; // of 4,096 hashes
  peaks = []; // the roots of the full subtrees so far, largest first
  levels = null;

  add(hash) {
    if (this.size % 4096 === 0) this.pages.push(new Uint8Array(4096 * 32));
    fromHex(hash, this.pages.at(-1), this.size % 4096 * 32);
    let node = leafOf(hash);
    for (let n = this.size++; n & 1; n >>>= 1) node = parentOf(this.peaks.pop(), node);
    this.peaks.push(node);
  }

  bytesAt(seq) {
    return this.pages[Math.floor(seq / 4096)].subarray(seq % 4096 * 32, (seq % 4096 + 1) * 32);
  }

  has(seq, hash) {
    if (!(seq >= 0 && seq < this.size && isString(hash) && /^[0-9a-f]{64}$/.test(hash))) {
      return false;
    }
    const known = this.bytesAt(Number(seq));
    return fromHex(hash).every((byte, i) => byte === known[i]);
  }

  root() {
    return this.size ? this.peaks.reduceRight((right, left) => parentOf(left, right)) : H('');
  }

  /** An event's proof, or absent if the ledger is too long to have proofs. */
  proof(seq) {
    if (this.size > MAX_PROVED_EVENTS) return undefined;
    this.levels ??= [Array.from({ length: this.size }, (_, i) => leafOf(toHex(this.bytesAt(i))))];
    for (let top; (top = this.levels.at(-1)).length > 1;) {
      this.levels.push(top.flatMap((node, i) =>
        (i & 1 ? [] : [top[i + 1] ? parentOf(node, top[i + 1]) : node])));
    }
    return this.levels.flatMap((level, height) => {
      const index = seq >> height, hash = level[index ^ 1];
      return hash ? [{ hash, side: index & 1 ? 'left' : 'right' }] : [];
    });
  }
}

const isProof = (path) => Array.isArray(path) && path.every((step) =>
  ['left', 'right'].includes(object(step).side) && isHex(step.hash, 64));

function leads(path, hash, root) {
  if (!isProof(path) || !isHex(hash, 64) || !isHex(root, 64)) return false;
  const up = (node, step) =>
    (step.side === 'left' ? parentOf(step.hash, node) : parentOf(node, step.hash));
  return path.reduce(up, leafOf(hash)) === root.toLowerCase();
}

/** Reads a ledger once, and hands each event to `visit`. */
class Ledger {
  tree = new Tree();
  head = null;
  broken = null; // where and why
  lines = 0;
  decoder = strictDecoder();

  constructor(source, visit) {
    const file = hasher(256);
    let stripped = null, pending = [], pendingBytes = 0;
    const add = (bytes) => {
      pending.push(bytes);
      pendingBytes += bytes.length;
      if (pendingBytes > MAX_LINE) throw new Refusal('it is over 16 MiB long');
    };
    const endLine = () => {
      const line = pending.map((bytes, i) =>
        decode(this.decoder, bytes, { stream: i < pending.length - 1 })).join('');
      if (!/^[ \t\r]*$/.test(line)) visit(this.link(new Parser(line).whole()));
      [pending, pendingBytes] = [[], 0];
      this.lines++;
    };
    try {
      for (const chunk of source()) {
        if (chunk.includes(CR)) stripped ??= file.copy();
        stripped?.update(chunk.filter((byte) => byte !== CR));
        file.update(chunk);
        let from = 0;
        for (let to; (to = chunk.indexOf(LF, from)) >= 0; from = to + 1) {
          add(chunk.subarray(from, to));
          endLine();
        }
        add(chunk.subarray(from));
      }
      endLine();
    } catch (error) {
      throw located(error, `line ${this.lines + 1} of the ledger`);
    }
    this.digest = file.digest('hex');
    this.digestWithoutReturns = stripped?.digest('hex') ?? this.digest;
  }

  link(line) {
    if (!isObject(line)) throw new Refusal('it is not an object');
    for (const name of ['seq', 'ts', 'type', 'prev']) {
      if (line[name] === undefined) throw new Refusal(`it lacks "${name}"`);
    }
    const seq = this.tree.size, statedSeq = loose64(line.seq);
    const data = truthy(line.data) ? line.data : EMPTY;
    const form = attempt(() => `{"data":${C(data)},"prev":${C(line.prev)},"seq":${statedSeq}`
      + `,"ts":${C(line.ts)},"type":${C(line.type)}}`);
    const hash = form instanceof Fault ? NO_HASH : H(form);
    const breakIf = (is, why) => { if (is) this.broken ??= `broken at event ${seq}: ${why}`; };
    breakIf(form instanceof Fault, form.message);
    breakIf(statedSeq !== BigInt(seq), 'its seq is not its position');
    breakIf(line.prev !== (this.head ?? GENESIS), 'its prev is not the hash before it');
    breakIf(line.hash !== hash, 'its hash is not that of its content');
    this.tree.add(hash);
    this.head = hash;
    return {
      seq, hash, ts: text(line.ts, ''), type: text(line.type, ''), data: object(data),
      asserted: object(data).reported_by === 'agent',
      stray: Object.keys(line).find((name) => !EVENT_MEMBERS.includes(name)),
    };
  }
}

// ---- receipt.md --------------------------------------------------------------------------------

const V1 = 'docket/receipt/v1', ITEMIZED = 'docket/receipt/v1+itemized';
const MAX_COUNT = 1e15; // Counts are numbers: a sum of nine is still below 2^53.
const FEES = ['web_searches', 'file_searches', 'audio_seconds'];

/** Every kind of usage, each after its parent. */
const KINDS = Object.entries({
  input: null, cached_input: 'input', output: null,
  cache_write: 'input', input_audio: 'input', input_image: 'input', input_video: 'input',
  cached_audio: 'cached_input', cached_image: 'cached_input',
  cache_write_1h: 'cache_write', cache_write_12h: 'cache_write',
  reasoning: 'output', output_audio: 'output', output_image: 'output', output_video: 'output',
  web_searches: null, file_searches: null, audio_seconds: null,
}).map(([name, parent], index, all) => ({
  name, index, parent: all.findIndex(([other]) => other === parent),
  member: FEES.includes(name) ? name : `${name}_tokens`,
  per: FEES.includes(name) ? 1000n : 1_000_000n,
}));
const BASIC = KINDS.slice(0, 3);
// Counts and rates are arrays in the order of KINDS, of which they may have only the basic three.
const [INPUT, CACHED_INPUT, OUTPUT, CACHE_WRITE] = KINDS.keys();

const modelOf = (v) => text(object(v).model, '') || 'unknown';

const counts = (v, kinds = KINDS) => kinds.map(({ member }) => {
  const count = object(v)[member];
  return isTrueInteger(count) ? Math.min(Math.max(Number(count), 0), MAX_COUNT) : 0;
});

function writtenOut(usage) {
  const written = new Members();
  for (const { member, index } of KINDS) {
    if (index < BASIC.length || usage[index]) written[member] = usage[index];
  }
  return written;
}

const strictCounts = (v, kinds) => kinds.map(({ member, index }) => {
  const stated = object(v)[member];
  if (stated === undefined && index >= BASIC.length) return 0;
  const count = stated instanceof Float ? null : loose(stated);
  need(count !== null && count >= 0 && count <= MAX_COUNT, `${member} is no count`);
  return Number(count);
});

const globsOf = (pattern) =>
  pattern.split('/').map((glob) => trimmed(glob).toLowerCase()).filter((glob) => glob);

/** A glob as a list of steps: null for a star, and otherwise a test of one code point. */
function compileGlob(glob) {
  const points = [...glob], steps = [], lastClose = points.lastIndexOf(']');
  for (let i = 0; i < points.length; i++) {
    const point = points[i], negated = points[i + 1] === '!', first = i + (negated ? 2 : 1);
    if (point === '[' && lastClose > first) {
      const ranges = [];
      i = points.indexOf(']', first + 1);
      for (let j = first; j < i; j++) {
        const low = points[j];
        if (points[j + 1] === '-' && j + 2 < i) j += 2;
        ranges.push([low.codePointAt(0), points[j].codePointAt(0)]);
      }
      steps.push((c) => ranges.some(([low, high]) => low <= c && c <= high) !== negated);
    } else {
      steps.push(point === '*' ? null : (c) => point === '?' || c === point.codePointAt(0));
    }
  }
  return steps;
}

function globFits(steps, model) {
  const name = Array.from(model.toLowerCase(), (point) => point.codePointAt(0));
  let step = 0, star = -1, resume = 0;
  for (let i = 0; i < name.length;) {
    if (steps[step] === null) [star, resume] = [step++, i];
    else if (steps[step]?.(name[i])) [step, i] = [step + 1, i + 1];
    else if (star >= 0) [step, i] = [star + 1, ++resume];
    else return false;
  }
  return steps.slice(step).every((rest) => rest === null);
}

function remembered(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

class Family {
  fitted = new Map();
  rates = []; // for one token, or one of a fee

  constructor(data, kinds) {
    need(isObject(data), 'a family is not an object');
    need(data.input !== undefined && data.output !== undefined, 'a family lacks input or output');
    for (const { name, parent, per } of kinds) {
      if (data[name] === undefined) {
        this.rates.push(this.rates[parent] ?? 0n);
      } else {
        const rate = amount(data[name]);
        need(rate !== null && rate >= 0n && rate <= 1_000_000n * DOLLAR,
          `a family's ${name} rate is not an amount from 0 to 1,000,000`);
        this.rates.push(rate / per);
      }
    }
    const pattern = data.pattern === undefined ? '*' : data.pattern;
    need(isString(pattern), "a family's pattern is not a string");
    const globs = globsOf(pattern);
    this.data = data;
    this.id = isTrueInteger(data.id) && data.id >= 0 ? BigInt(data.id) : null;
    this.assumed = pattern === '*';
    this.isFallback = globs.includes('*');
    this.globs = globs.filter((glob) => glob !== '*').map(compileGlob);
  }

  /** Whether a glob other than exactly a star fits. */
  names(model) {
    return this.globs.some((steps) => globFits(steps, model));
  }

  fits(model) {
    return this.isFallback || remembered(this.fitted, model, () => this.names(model));
  }

  cost(usage) {
    const own = [...usage];
    usage.forEach((count, i) => { if (KINDS[i].parent >= 0) own[KINDS[i].parent] -= count; });
    return own.reduce((total, n, i) => (n > 0 ? total + BigInt(n) * this.rates[i] : total), 0n);
  }
}

class Families {
  list = [];
  ids = new Map();
  found = new Map();

  add(family) {
    this.list.push(family);
    if (family.id !== null && !this.ids.has(family.id)) this.ids.set(family.id, family);
  }

  byName(model) {
    return remembered(this.found, model, () => {
      const named = this.list.find((family) => family.names(model));
      const family = named ?? this.list.find((other) => other.isFallback);
      if (!family) throw new Fault(`no family prices ${quoted(model)}`);
      return { family, assumed: !named };
    });
  }

  byId(id) {
    const family = isTrueInteger(id) && this.ids.get(BigInt(id));
    need(family, 'its tariff names no recorded family');
    return family;
  }
}

/** The embedded rates, under the receipt's tag. */
class PriceTable {
  families = new Families();

  constructor(receipt) {
    this.itemized = receipt.format === ITEMIZED;
    this.kinds = this.itemized ? KINDS : BASIC;
    const families = at(receipt, 'price_table.document.families');
    need(Array.isArray(families) && families.length <= 20_000,
      'the price table has no array of at most 20,000 families');
    for (const data of families) this.families.add(new Family(data, this.kinds));
  }

  /** The cost of a row with these strict counts, and the models that were assumed for it. */
  price(row, usage) {
    if (!this.itemized) {
      const { family, assumed } = this.families.byName(modelOf(row));
      return { cost: rounded(family.cost(usage)), assumed: assumed ? [modelOf(row)] : [] };
    }
    const assumed = [];
    const familyOf = (portion, model) => {
      const family = this.families.byId(portion.tariff);
      if (!family.fits(model)) throw new Fault(`its tariff does not fit ${quoted(model)}`);
      if (family.assumed) assumed.push(model);
      return family;
    };
    const family = familyOf(row, modelOf(row));
    let cost = 0n, rest = usage;
    for (const part of items(row.parts)) {
      strictCounts(part, KINDS);
      const served = counts(part);
      cost += familyOf(part, text(part.model, 'unknown')).cost(served);
      rest = rest.map((count, i) => Math.max(count - served[i], 0));
    }
    if (row.stated_cost_usd === undefined) {
      return { cost: rounded(cost + family.cost(rest)), assumed };
    }
    const stated = decimal(row.stated_cost_usd);
    need(stated !== null && stated >= 0n, 'stated_cost_usd is no decimal, or is negative');
    return { cost: rounded(stated), assumed: [] };
  }

  /** What each hit of a cache group saved. */
  saving(group) {
    const usage = strictCounts(group.usage, this.kinds);
    if (this.itemized) {
      usage[CACHED_INPUT] = Math.min(usage[CACHED_INPUT] + usage[CACHE_WRITE], MAX_COUNT);
      for (const { name, index } of KINDS) if (name.startsWith('cache_write')) usage[index] = 0;
    }
    return { cost: this.price(group, usage).cost, tokens: BigInt(usage[INPUT] + usage[OUTPUT]) };
  }
}

// ---- derivation.md -----------------------------------------------------------------------------

const pick = (v, ...names) =>
  Object.fromEntries(names.map((name) => [name, object(v)[name] ?? null]));
const sorted = (names) => [...names].sort(byCodePoint);
const statedClass = (totals) => trimmed(text(totals.cost_basis, '').split(':')[0]).toLowerCase();

/** Sums over rows: the stated ones in steps 7 and 8, and the derived ones in step 20. */
class Totals {
  models = new Map();
  sources = { usage_reported_calls: 0, usage_estimated_calls: 0, asserted_calls: 0 };

  add(row, usage, cost) {
    const model = modelOf(row);
    const sums = remembered(this.models, model, () => ({
      model, calls: 0n, input_tokens: 0n, cached_input_tokens: 0n, output_tokens: 0n, cost: 0n,
    }));
    sums.calls++;
    sums.cost += cost;
    for (const { member, index } of BASIC) sums[member] += BigInt(usage[index]);
    if (row.usage_source === 'reported') this.sources.usage_reported_calls++;
    if (row.usage_source === 'estimated') this.sources.usage_estimated_calls++;
    if (row.asserted_by === 'agent') this.sources.asserted_calls++;
  }

  of(name) {
    if (name === 'total_tokens') return this.of('input_tokens') + this.of('output_tokens');
    return sum([...this.models.values()], (sums) => sums[name]);
  }

  rowsClass() {
    if (!this.sources.usage_estimated_calls) return 'reported';
    return this.sources.usage_reported_calls ? 'mixed' : 'estimated';
  }
}
const SUMS = ['calls', 'input_tokens', 'cached_input_tokens', 'output_tokens'];

function latencyOf(times, rows) {
  const n = times.sort(ascending).length;
  const percentile = (p) => times[Math.floor((p * n + 99) / 100) - 1];
  return n === 0 ? undefined : {
    method: 'nearest-rank', measured_calls: n, total_rows: rows, total_ms: sum(times, BigInt),
    max_ms: times[n - 1], p50_ms: percentile(50), p95_ms: percentile(95), p99_ms: percentile(99),
  };
}

/** The six members that identify a cache group. */
function identity(owner, seq, hash, perHit) {
  return {
    origin_seq: loose64(seq) ?? -1n, origin_hash: text(hash, ''), key: text(owner.key, ''),
    model: modelOf(owner), usage: writtenOut(counts(owner.usage)),
    avoided_usd_per_hit: text(perHit, ''),
  };
}
const groupIdentity = (group) =>
  identity(group, group.origin_seq, group.origin_hash, group.avoided_usd_per_hit);
const identityKey = (id) => JSON.stringify({ ...id, origin_seq: String(id.origin_seq) });
const replayKey = (key, usage) => JSON.stringify([key, counts(usage, BASIC)]);

/** A response's row, less its proof. */
function deriveRow({ seq, hash, data, asserted }, usage, cost) {
  const row = writtenOut(usage);
  row.seq = seq;
  row.event_hash = hash;
  row.model = modelOf(data);
  row.provider = text(data.provider, 'unknown');
  row.usage_source = text(data.usage_source, 'reported');
  row.cost_usd = spelled(cost);
  for (const name of ROW_COPIES) if (!isNothing(data[name])) row[name] = data[name];
  if (asserted) row.asserted_by = 'agent';
  const { stored, key } = object(data.cache);
  if (stored === true && key !== undefined) row.cache_key = key;
  return row;
}
const ROW_COPIES = ['hold_usd', 'latency_ms', 'parts', 'service_tier', 'stated_cost_usd', 'tariff'];

/** The section "Tariffs". */
class Tariffs {
  recorded = new Families();
  uses = new Map(); // for each used family, its models
  assumedModels = new Set();
  plain = true; // the first two points of the tag

  use(data, statedCost) {
    const stated = decimal(data.stated_cost_usd) !== null;
    const useFor = (portion, model) => {
      const family = this.recorded.byId(portion.tariff);
      remembered(this.uses, family, () => new Set()).add(model);
      if (family.assumed && !stated) this.assumedModels.add(model);
      return family;
    };
    const family = useFor(data, modelOf(data)), parts = items(data.parts).map(object);
    for (const part of parts) useFor(part, text(part.model, 'unknown'));
    this.plain &&= parts.length === 0 && !(stated && family.assumed)
      && rounded(family.cost(counts(data.usage, BASIC))) === (decimal(statedCost) ?? 0n);
  }

  used() {
    return [...this.uses.keys()].sort((a, b) => ascending(a.id, b.id));
  }

  tag() {
    if (!this.plain) return ITEMIZED;
    const used = new Families();
    for (const family of this.used()) used.add(family);
    const agreements = [...this.uses].flatMap(([family, models]) =>
      [...models].map((model) => used.byName(model).family === family));
    return agreements.includes(false) ? ITEMIZED : V1;
  }
}

/** Folds the events into all that a receipt derives, and into what steps 10 and 18 ask. */
class Derivation {
  ours = false;
  start = EMPTY;
  end = EMPTY;
  prices = EMPTY;
  first = new Members(); // by type, the data of the first event that is not asserted
  lastTs = null;
  underivable = null;
  malformed = null;
  tariffs = new Tariffs();
  totals = new Totals();
  latencies = [];
  eventCounts = new Members();
  providers = new Members();
  toolNames = new Set();
  tools = { by_provenance: new Members(), requested_by_models: new Members(), failures: 0 };
  files = { added: 0, modified: 0, removed: 0, top_paths: [], violations: 0 };
  disclosures = new Map();
  writeFailures = 0;
  ops = members(pick(EMPTY, 'circuit_breaker', 'fault_injection', 'health', 'proxy',
    'rate_limiter', 'rollback', 'snapshot'));
  stored = new Map(); // by seq, the replayKey of each stored response
  groups = new Map(); // by identityKey
  orphanHit = null; // the seq of the first hit with no earlier stored response
  ceilingNote = false;

  constructor(onRow) {
    this.onRow = onRow;
  }

  count(type) {
    return this.eventCounts[type] ?? 0;
  }

  add(event) {
    const { seq, type, data, asserted } = event;
    if (seq === 0 && type === 'session.start' && !asserted) {
      this.start = data;
      this.ours = at(data, 'writer.name') === 'docket-java';
    }
    const flaw = this.flaw(event);
    if (flaw) this.malformed ??= `event ${seq} ${flaw}`;
    this.lastTs = event.ts;
    tally(this.eventCounts, type);
    this.addAny(event);
    if (!asserted) this.addObserved(event);
  }

  /** Step 18's last three reasons, as far as one event shows them. */
  flaw({ seq, ts, type, asserted, stray }) {
    const starts = type === 'session.start' && !asserted, ended = this.first['session.end'];
    if (starts !== (seq === 0)) return starts ? 'starts a second session' : 'is no session.start';
    if (ended && type === 'session.end' && !asserted) return 'is a second session.end';
    if (stray !== undefined) return `has the member ${quoted(stray)}, which no hash covers`;
    if (!this.ours) return null;
    if (ended) return 'follows the session.end';
    if (!/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/.test(ts)) return 'has a malformed time';
    return seq > 0 && ts < this.lastTs ? 'is dated before the one before it' : null;
  }

  derive(seq, work) {
    const fault = this.underivable ? null : attempt(work);
    if (fault instanceof Fault) this.underivable = `event ${seq}: ${fault.message}`;
  }

  /** What counts whether it is asserted or not. */
  addAny(event) {
    const { seq, type, data } = event;
    if (type === 'model.response') {
      this.addResponse(event);
    } else if (type === 'model.cache_hit') {
      this.addHit(event);
    } else if (type === 'tool.call') {
      if (isString(data.name)) this.toolNames.add(data.name);
      tally(this.tools.by_provenance, text(data.provenance, 'agent'));
    } else if (type === 'tool.result') {
      if (data.ok === false) this.tools.failures++;
    } else if (type === 'fs.change') {
      if (['added', 'modified', 'removed'].includes(data.change)) this.files[data.change]++;
      if (this.files.top_paths.length < 25) this.files.top_paths.push(text(data.path, ''));
    } else if (type === 'policy.violation') {
      if (data.rule === 'files.deny_write') this.files.violations++;
    } else if (type === 'x-docket.disclosure') {
      const kind = text(data.kind, ''), message = text(data.message, '');
      remembered(this.disclosures, JSON.stringify([kind, message]),
        () => ({ kind, message, first_seq: seq, count: 0 })).count++;
      if (kind === 'ledger-unwritable') this.writeFailures++;
    }
  }

  /** What counts only if it is not asserted. */
  addObserved({ seq, type, data }) {
    if (['session.start', 'policy.applied', 'session.end'].includes(type)) {
      this.first[type] ??= data;
    }
    if (type === 'session.end') this.end = data;
    if (type === 'x-docket.prices') this.prices = data;
    if (type === 'x-docket.ops') this.ops[text(data.name, '')] = data.value ?? null;
    if (type === 'note' && data.event === 'cache.hits_ceiling_reached') this.ceilingNote = true;
    if (type === 'x-docket.tariff') {
      this.derive(seq, () => this.tariffs.recorded.add(new Family(data, KINDS)));
    }
  }

  addResponse(event) {
    const { seq, data } = event, cache = object(data.cache);
    const usage = counts(data.usage), cost = decimal(data.cost_usd) ?? 0n;
    const row = deriveRow(event, usage, cost);
    this.totals.add(row, usage, cost);
    tally(this.providers, row.provider);
    if (isTrueInteger(row.latency_ms)) this.latencies.push(row.latency_ms);
    for (const request of items(data.tool_requests)) {
      tally(this.tools.requested_by_models, text(object(request).name, 'unknown'));
    }
    if (cache.stored === true) this.stored.set(seq, replayKey(text(cache.key, ''), data.usage));
    if (this.ours) this.derive(seq, () => this.tariffs.use(data, data.cost_usd));
    this.onRow(row, event, this.ours);
  }

  addHit({ seq, hash, data }) {
    const origin = object(data.origin);
    const id = identity(data, origin.seq, origin.hash, data.avoided_cost_usd);
    const { group } = remembered(this.groups, identityKey(id), () => {
      const fresh = { ...id, hits: 0n, first_seq: seq, event_hash: hash };
      fresh.usage_source = text(data.usage_source, 'reported');
      for (const name of ['parts', 'stated_cost_usd', 'tariff']) {
        if (data[name] !== undefined) fresh[name] = data[name];
      }
      return { group: fresh, perHit: decimal(data.avoided_cost_usd) ?? 0n };
    });
    group.hits++;
    group.last_seq = seq;
    if (this.stored.get(Number(id.origin_seq)) !== replayKey(id.key, id.usage)) {
      this.orphanHit ??= seq;
    }
    if (this.ours) this.derive(seq, () => this.tariffs.use(data, data.avoided_cost_usd));
  }

  /** The section "Members", less the rows. */
  receipt(ledger, tag) {
    const { start, end, prices } = this, { tree } = ledger;
    const policy = pick(this.first['policy.applied'], 'digest', 'document', 'name', 'source');
    const resilience = object(at(policy, 'document.resilience'));
    const rows = this.count('model.response');
    const table = { schema: 'docket/prices/v1', as_of: prices.as_of ?? null };
    const document = {
      families: this.tariffs.used().map((family) => family.data),
      fallback_marker: 'assumed',
      _meta: {
        ...table, currency: 'USD', unit: 'per_million_tokens',
        table_digest: prices.digest ?? null, table_origin: prices.origin ?? null,
      },
    };
    return {
      format: tag,
      ...pick(start, 'docket_number', 'label'),
      created_at: this.lastTs,
      tool: { ...pick(start.tool, 'name', 'version'), format: tag },
      session: {
        ...pick(start, 'argv', 'cwd', 'host'),
        ...pick(end, 'breached', 'duration_seconds', 'exit_code', 'interrupted'),
        id: start.session_id ?? null, recovered: end.recovered === true,
      },
      policy,
      ledger: {
        events: tree.size, head: ledger.head, merkle_root: tree.root(), file_sha256: ledger.digest,
        genesis: GENESIS, format: 'docket/ledger/v1', chain: 'sha256(prev + canonical_json(event))',
      },
      price_table: { ...table, document, digest: H(C(document)) },
      appendix: { proof_included: rows > 0 && tree.size <= MAX_PROVED_EVENTS },
      totals: this.totalsMember(at(policy, 'document.budget.mode') === 'quota'),
      latency: latencyOf(this.latencies, rows),
      cache: this.cacheMember(at(policy, 'document.cache'), tree),
      event_counts: this.eventCounts,
      model_calls: {
        count: rows, denied: this.count('model.denied'), errors: this.count('model.error'),
        by_provider: this.providers,
      },
      tools: {
        ...this.tools, calls: this.count('tool.call'), denied: this.count('tool.denied'),
        names: sorted(this.toolNames),
      },
      files: { ...this.files, changed: this.count('fs.change') },
      network: {
        tunnels_allowed: this.count('net.allowed'), tunnels_denied: this.count('net.denied'),
      },
      caps: { exceeded: this.count('cap.exceeded'), warnings: this.count('cap.warning') },
      disclosures: [...this.disclosures.values()],
      evidence: {
        ledger_complete: true, unwritten_events: 0, first_failing_seq: null,
        write_failures: this.writeFailures, fail_fast: resilience.fail_fast_evidence === true,
        policy_limits: pick(resilience, 'max_events', 'max_ledger_bytes'),
      },
      ops: Object.assign(members(this.ops), { chaos_run: this.ops.fault_injection !== null }),
    };
  }

  totalsMember(quota) {
    const { totals } = this;
    return {
      ...Object.fromEntries([...SUMS, 'total_tokens'].map((name) => [name, totals.of(name)])),
      ...totals.sources,
      cost_usd: spelled(totals.of('cost')),
      by_model: [...totals.models.values()]
        .sort((a, b) => ascending(b.cost, a.cost) || byCodePoint(a.model, b.model))
        .map(({ cost, ...sums }) => ({ ...sums, cost_usd: spelled(cost) })),
      assumed_price_models: sorted(this.tariffs.assumedModels),
      cost_basis: quota ? 'quota mode' : totals.rowsClass(),
    };
  }

  cacheMember(policy, tree) {
    const groups = [...this.groups.values()];
    if (object(policy).enabled !== true && groups.length === 0) return undefined;
    return {
      enabled: true, policy: policy ?? null,
      hits: this.count('model.cache_hit'), hits_ceiling_reached: this.ceilingNote,
      by_origin: groups.map(({ group, perHit }) => {
        const proof = tree.proof(group.first_seq);
        const total = spelled(group.hits * perHit);
        return { ...group, avoided_usd_total: total, ...(proof && { merkle_path: proof }) };
      }),
      saved_usd: spelled(sum(groups, ({ group, perHit }) => group.hits * perHit)),
      avoided_tokens: sum(groups, ({ group: { hits, usage } }) =>
        hits * BigInt(usage.input_tokens + usage.output_tokens)),
    };
  }
}

// ---- verification.md ---------------------------------------------------------------------------

const NO_LEDGER = 'no ledger was checked';
const RECOVERED = 'the session was recovered after a crash';
const OBJECT_MEMBERS = ['tool', 'session', 'policy', 'ledger', 'totals', 'caps', 'model_calls',
  'files', 'network', 'event_counts', 'appendix', 'price_table', 'evidence', 'ops',
  'limits_disclosure'];
const DERIVED_MEMBERS = {
  'x-session': ['session', 'label', 'docket_number', 'created_at', 'tool', 'ledger'],
  'x-policy': ['policy'],
  'x-prices': ['format', 'price_table'],
  'x-summaries': ['totals', 'model_calls', 'tools', 'files', 'network', 'caps', 'event_counts',
    'latency', 'cache', 'disclosures', 'evidence', 'ops', 'appendix'],
};
const KNOWN_MEMBERS =
  [...Object.values(DERIVED_MEMBERS).flat(), 'findings', 'limits_disclosure', 'seal', 'signature'];
const FOREIGN_ROW = ['model', 'provider', 'input_tokens', 'cached_input_tokens', 'output_tokens',
  'usage_source', 'latency_ms', 'cache_key'];
const FOREIGN_SUMMARIES = ['event_counts', 'latency', 'model_calls.count',
  'model_calls.by_provider', 'model_calls.denied', 'model_calls.errors', 'tools.calls',
  'tools.names', 'tools.failures', 'files.changed', 'files.added', 'files.modified',
  'files.removed', 'files.top_paths', 'files.violations', 'network.tunnels_allowed',
  'network.tunnels_denied', 'caps.exceeded', 'caps.warnings', 'appendix.proof_included'];

const skip = (detail) => ({ status: 'skip', detail });

/** Fails, naming the innermost member that differs, unless the two are the same. */
function needSame(stated, derived, path) {
  if (same(stated, derived)) return;
  if (isObject(stated) && isObject(derived)) {
    const [a, b] = [members(stated), members(derived)];
    for (const name of Object.keys(members({ ...a, ...b }))) {
      needSame(a[name], b[name], `${path}.${name}`);
    }
  }
  throw new Fault(`${shortened(path)} is not what the ledger gives`);
}

function hold(stated, source, path, names) {
  for (const name of names) {
    const value = object(source)[name];
    if (value !== undefined) needSame(stated[name], value, path + name);
  }
}

/** Step 19. The stated rows are read in step with the ledger's responses. */
class RowComparison {
  fault = null;
  compared = 0;
  paths = []; // Proofs are known only once the ledger has been read.

  constructor(rows) {
    this.length = rows.length;
    this.stated = rows[Symbol.iterator]();
  }

  next(derived, event, ours) {
    const index = this.compared++;
    if (this.fault || index >= this.length) return;
    const row = object(this.stated.next().value), name = `appendix.usage[${index}]`;
    const path = ours || truthy(row.merkle_path) ? row.merkle_path : undefined;
    this.fault = attempt(() => {
      if (event.seq < MAX_PROVED_EVENTS) this.paths.push({ name, path, seq: event.seq });
      else needSame(path, undefined, `${name}.merkle_path`);
      if (ours) return needSame(without(row, 'merkle_path'), derived, name);
      const names = ['seq', 'event_hash', 'asserted_by', ...(event.asserted ? [] : FOREIGN_ROW)];
      for (const member of names) needSame(row[member], derived[member], `${name}.${member}`);
      if (event.asserted || event.data.cost_usd === undefined) return undefined;
      const cost = decimal(row.cost_usd);
      return need(cost === rounded(decimal(event.data.cost_usd) ?? 0n),
        `${name}.cost_usd is not what the ledger gives`);
    });
  }

  finish(tree) {
    need(this.length === this.compared, `${this.length} rows for ${this.compared} billed calls`);
    if (this.fault) throw this.fault;
    for (const { name, path, seq } of this.paths) {
      needSame(path, tree.proof(seq), `${name}.merkle_path`);
    }
    return `${this.length} rows are the ledger's billed calls`;
  }
}

class Verification {
  checks = new Map();
  ledger = null;

  record(name, status, detail) {
    const earlier = this.checks.get(name);
    if (earlier && (earlier.status === 'fail' || status !== 'fail')) return;
    this.checks.delete(name);
    this.checks.set(name, { name, status, detail });
  }

  fail(name, detail) {
    this.record(name, 'fail', detail);
  }

  /** Runs a check, which returns the detail of a pass, or a skip, or throws a Fault. */
  check(name, work) {
    const outcome = attempt(work);
    if (outcome instanceof Fault) this.fail(name, outcome.message);
    else if (isString(outcome)) this.record(name, 'pass', outcome);
    else this.record(name, outcome.status, outcome.detail);
  }

  /** Fails receipt-shape if the member is there and is no loose integer. */
  integer(owner, name) {
    const value = loose(owner[name]);
    if (value === null && owner[name] !== undefined) {
      this.fail('receipt-shape', `${name} is not an integer`);
    }
    return value;
  }

  compareCounts(owner, truths) {
    const wrong = Object.entries(truths)
      .filter(([name, truth]) => this.integer(owner, name) !== BigInt(truth));
    need(wrong.length === 0, wrong.map(([name, truth]) => `${name} should be ${truth}`).join('; '));
  }

  /** The member if it is an object. If not, receipt-shape fails. */
  section(name) {
    if (isObject(this.receipt[name])) return this.receipt[name];
    this.fail('receipt-shape', `${name} is not an object`);
    return null;
  }

  run({
    receipt: receiptSource, ledger: ledgerSource, sealKey, publicKey, boundary, onReceipt, onEvent,
  }) {
    const receipt = this.receipt = readReceipt(receiptSource);
    if (!isObject(receipt)) {
      this.fail('receipt-format', 'the receipt is not a JSON object');
      return;
    }
    onReceipt?.(plain(receipt));
    const usage = at(receipt, 'appendix.usage');
    this.rows = usage instanceof Rows ? usage : [];
    this.root = at(receipt, 'ledger.merkle_root');
    this.groups = items(at(receipt, 'cache.by_origin')).map(object);
    this.table = attempt(() => new PriceTable(receipt));
    if (ledgerSource) this.readLedger(ledgerSource, onEvent);

    for (const name of OBJECT_MEMBERS) if (!isNothing(receipt[name])) this.section(name);
    this.check('format', () => {
      need(receipt.format === V1 || receipt.format === ITEMIZED, 'the tag is not a known one');
      return receipt.format;
    });
    if (this.section('ledger')) this.checkLedger(receipt.ledger);
    const seen = this.checkRows(usage);
    const priced = this.section('price_table') && this.checkCosts(seen);
    if (priced && this.section('totals')) this.checkTotals(receipt.totals, seen);
    this.checkLatency(seen);
    if (receipt.cache === undefined) {
      this.record('cache-savings', 'skip', 'the run had no cache');
    } else {
      this.checkCache(object(receipt.cache), seen);
      if (this.ledger) this.checkHits(object(receipt.cache));
    }
    this.checkSeal(sealKey);
    this.checkSignature(publicKey);
    this.checkDisclosures();
    this.checkDigests();
    this.checkDerivation();
    if (boundary !== undefined) this.check('x-boundary', () => this.checkBoundary(boundary));
    this.record('x-price-source', 'skip',
      'the embedded rates are not compared with a table from outside');
  }

  checkBoundary(required) {
    need(this.ledger && !this.ledger.broken, 'only an intact ledger can show the boundary');
    const stated = this.derivation.ours ? at(this.derivation.start, 'host.boundary') : null;
    const level = Math.max(0, BOUNDARIES.indexOf(stated));
    need(level >= BOUNDARIES.indexOf(required),
      `the run was ${BOUNDARIES[level]}, and ${required} is required`);
    return `the ledger says that the run was ${BOUNDARIES[level]}`;
  }

  readLedger(source, onEvent) {
    this.comparison = new RowComparison(this.rows);
    this.derivation = new Derivation((...row) => this.comparison.next(...row));
    this.ledger = new Ledger(source, (event) => {
      this.derivation.add(event);
      const { seq, ts, type, data, hash } = event;
      onEvent?.({ seq, ts, type, data: plain(data), hash });
    });
  }

  /** Step 4. */
  checkLedger(stated) {
    const { ledger } = this;
    this.check('ledger-chain', () => {
      if (!ledger) return skip(NO_LEDGER);
      need(!ledger.broken, ledger.broken);
      return `${ledger.tree.size} events are linked from the genesis`;
    });
    if (!ledger) return;
    this.check('head', () => {
      if (ledger.broken) return skip('the chain is broken');
      need((stated.head ?? null) === ledger.head, `the ledger's head is ${ledger.head}`);
      return ledger.head ?? 'there is no event';
    });
    this.check('event-count', () => {
      this.compareCounts(stated, { events: ledger.tree.size });
      return `${ledger.tree.size} events`;
    });
    this.check('merkle-root', () => {
      need(stated.merkle_root === ledger.tree.root(), `the true root is ${ledger.tree.root()}`);
      return stated.merkle_root;
    });
    this.check('ledger-file-digest', () => {
      need(stated.file_sha256 === ledger.digest, stated.file_sha256 === ledger.digestWithoutReturns
        ? "the file's line ends were converted: it has the stated digest without carriage returns"
        : `the file's digest is ${ledger.digest}`);
      return ledger.digest;
    });
  }

  /** Step 5. The same pass over the rows gathers what steps 6 to 9 need. */
  checkRows(usage) {
    const seen = {
      totals: new Totals(), cost: 0n, assumed: new Set(), latencies: [],
      origins: new Map(this.groups.map((group) => [groupIdentity(group).origin_seq, null])),
      unpriced: this.table instanceof Fault ? this.table.message : null,
      mispriced: null, badLatency: null,
    };
    let index = 0, proved = 0;
    for (const row of this.rows) {
      const name = `row ${index++}`;
      this.gather(seen, object(row), name);
      if (!isObject(row)) {
        this.fail('usage-inclusion-proofs', `${name} is not an object`);
        continue;
      }
      if (row.usage_source !== 'reported' && row.usage_source !== 'estimated') {
        this.fail('receipt-shape', `${name} has an unknown usage_source`);
      }
      if (truthy(row.merkle_path)) {
        proved++;
        if (!leads(row.merkle_path, row.event_hash, this.root)) {
          this.fail('usage-inclusion-proofs', `the proof of ${name} does not lead to the root`);
        }
      }
      if (this.ledger
        && !(isTrueInteger(row.seq) && this.ledger.tree.has(row.seq, row.event_hash))) {
        this.fail('usage-rows-rebound', `${name} does not have the hash of the event at its seq`);
      }
    }
    this.check('usage-inclusion-proofs', () => {
      need(usage instanceof Rows || isNothing(usage), 'appendix.usage is not an array');
      if (proved === index) return `${proved} proofs lead to the root`;
      need(proved === 0, `only ${proved} of ${index} rows have a proof`);
      return skip('the rows have no proofs');
    });
    if (this.ledger && index > 0) {
      this.record('usage-rows-rebound', 'pass', `${index} rows name events of the ledger`);
    }
    return seen;
  }

  gather(seen, row, name) {
    if (isTrueInteger(row.latency_ms) && row.latency_ms >= 0) seen.latencies.push(row.latency_ms);
    else if (row.latency_ms !== undefined) seen.badLatency ??= name;
    if (isTrueInteger(row.seq) && seen.origins.has(BigInt(row.seq))) {
      seen.origins.set(BigInt(row.seq), row);
    }
    if (seen.unpriced) return;
    const fault = attempt(() => {
      const usage = strictCounts(row, this.table.kinds), stated = decimal(row.cost_usd);
      const { cost, assumed } = this.table.price(row, usage);
      const statesNone = isNothing(row.cost_usd) || row.cost_usd === '';
      if (!statesNone && (stated !== cost || cost > TENS[PLACES + 12])) {
        seen.mispriced ??= `${name} costs $${spelled(cost)}, and states otherwise or over 10^12`;
      }
      seen.cost += cost;
      seen.totals.add(row, usage, stated ?? 0n);
      for (const model of assumed) seen.assumed.add(model);
    });
    if (fault) seen.unpriced = `${name} cannot be priced: ${fault.message}`;
  }

  /** Step 6. Returns whether every row could be priced. */
  checkCosts({ unpriced, mispriced }) {
    this.check('cost-recomputation', () => {
      need(!unpriced && !mispriced, unpriced ?? mispriced);
      return `${this.rows.length} costs follow from the counts and the embedded rates`;
    });
    return !unpriced;
  }

  /** Step 7. */
  checkTotals(stated, { totals, cost, assumed }) {
    const compare = (...names) =>
      this.compareCounts(stated, Object.fromEntries(names.map((name) => [name, totals.of(name)])));
    this.check('totals', () => {
      compare('calls');
      need((stated.cost_usd === undefined ? 0n : amount(stated.cost_usd)) === cost,
        `cost_usd should be "${spelled(cost)}"`);
      return `${this.rows.length} calls cost $${spelled(cost)}`;
    });
    this.check('token-totals', () => {
      compare('input_tokens', 'output_tokens', 'total_tokens');
      return `${totals.of('input_tokens')} in, ${totals.of('output_tokens')} out`;
    });
    if (stated.cached_input_tokens !== undefined) {
      this.check('cached-totals', () => {
        compare('cached_input_tokens');
        return `${totals.of('cached_input_tokens')} cached input tokens`;
      });
    }
    this.check('assumed-prices', () => {
      const disclosed = new Set(items(stated.assumed_price_models));
      for (const model of assumed) {
        need(disclosed.has(model), `the price of ${quoted(model)} is assumed, and not disclosed`);
      }
      return assumed.size ? `${assumed.size} assumed prices are disclosed` : 'no price is assumed';
    });
    this.check('by-model-totals', () => {
      need(Array.isArray(stated.by_model), 'by_model is not an array');
      const left = new Map(totals.models);
      for (const entry of stated.by_model.map(object)) {
        const sums = left.get(entry.model);
        need(left.delete(entry.model), 'by_model repeats a model, or has one that no row has');
        need(SUMS.every((name) => loose(entry[name]) === sums[name])
          && amount(entry.cost_usd) === sums.cost, `the sums of ${quoted(sums.model)} are wrong`);
      }
      need(left.size === 0, 'by_model leaves out a model');
      return `${totals.models.size} models`;
    });
    this.check('usage-source-counts', () => Object.entries(totals.sources).map(([name, count]) => {
      need(loose(stated[name]) === BigInt(count), `${name} should be ${count}`);
      return `${count} ${name.replace(/usage_|_calls/g, '')}`;
    }).join(', '));
    this.check('cost-basis', () => {
      const basis = statedClass(stated);
      if (basis === 'quota mode') return skip('quota mode: the dollars are not a bill');
      need(basis === totals.rowsClass() || (basis === 'estimated' && this.rows.length === 0),
        `the rows' basis is ${totals.rowsClass()}, not ${quoted(basis)}`);
      return basis;
    });
  }

  /** Step 8. */
  checkLatency({ latencies, badLatency }) {
    this.check('latency-summary', () => {
      if (this.receipt.latency === undefined) return skip('the receipt states no latency');
      need(!badLatency, `the latency_ms of ${badLatency} is no integer, or is negative`);
      need(same(this.receipt.latency, latencyOf(latencies, this.rows.length)),
        'the summary is not that of the rows');
      return `${latencies.length} measured calls`;
    });
  }

  /** Step 9. */
  checkCache(cache, { origins }) {
    const { groups, table } = this;
    this.check('cache-savings', () => {
      need(Array.isArray(cache.by_origin), 'cache.by_origin is not an array');
      let allHits = 0n, avoided = 0n, saved = 0n;
      groups.forEach((group, i) => {
        const hits = this.integer(group, 'hits');
        need(fits64(hits) && hits >= 1n, `group ${i} has no count of hits`);
        need(text(group.key, ''), `group ${i} has no key`);
        need(!truthy(group.merkle_path) || isProof(group.merkle_path),
          `the proof of group ${i} is malformed`);
        const saving = table instanceof Fault ? table : attempt(() => table.saving(group));
        need(!(saving instanceof Fault), `group ${i} cannot be priced: ${saving.message}`);
        need(group.avoided_usd_per_hit === spelled(saving.cost),
          `avoided_usd_per_hit of group ${i} should be "${spelled(saving.cost)}"`);
        allHits += hits;
        avoided += hits * saving.tokens;
        saved += hits * saving.cost;
      });
      this.compareCounts(cache, { hits: allHits });
      this.compareCounts(cache, { avoided_tokens: avoided });
      need(amount(cache.saved_usd) === saved, `saved_usd should be "${spelled(saved)}"`);
      return `${allHits} hits saved $${spelled(saved)}`;
    });
    if (groups.length === 0) return;
    this.check('cache-hit-origins', () => {
      groups.forEach((group, i) => {
        this.integer(group, 'origin_seq');
        const id = groupIdentity(group), row = origins.get(id.origin_seq);
        need(row && row.cache_key === id.key && modelOf(row) === id.model
          && same(counts(row, BASIC), counts(id.usage, BASIC)), `group ${i} replays no stored row`);
      });
      return `${groups.length} groups replay stored rows`;
    });
    this.check('cache-hit-proofs', () => {
      const proved = groups.filter((group) => truthy(group.merkle_path));
      need(proved.every((group) => leads(group.merkle_path, group.event_hash, this.root)),
        "a group's proof does not lead to the root");
      return proved.length ? `${proved.length} proofs lead to the root` : skip('there is no proof');
    });
  }

  /** Step 10. */
  checkHits(cache) {
    const { derivation, groups, ledger } = this, hits = derivation.count('model.cache_hit');
    if (sum(groups, (group) => loose(group.hits) ?? 0n) !== BigInt(hits)) {
      this.fail('cache-savings', `the ledger has ${hits} hits`);
    }
    const orphan = derivation.orphanHit ?? [...derivation.groups.values()]
      .find(({ group }) => !ledger.tree.has(group.origin_seq, group.origin_hash))?.group.first_seq;
    if (orphan !== undefined) {
      this.fail('cache-hit-origins', `the hit at event ${orphan} replays no stored response`);
    }
    groups.forEach((group, i) => {
      const truth = derivation.groups.get(identityKey(groupIdentity(group)))?.group.hits ?? 0n;
      if (loose(group.hits) !== truth) {
        this.fail('cache-hit-origins', `the ledger has ${truth} hits of group ${i}`);
      }
    });
    if ((cache.hits_ceiling_reached === true) !== derivation.ceilingNote) {
      this.fail('cache-savings', 'hits_ceiling_reached is not what the ledger gives');
    }
  }

  /** Step 11. */
  checkSeal(key) {
    const { seal } = this.receipt;
    this.check('seal', () => {
      if (isNothing(seal)) {
        need(!key, 'a seal key was given, but the receipt has no seal');
        return skip('the receipt has no seal');
      }
      need(hasExactly(seal, 'hmac-sha256', 'key_id'), 'the seal is malformed');
      if (!key) return skip('the receipt is sealed, but no key was given');
      need(seal.key_id === H(key).slice(0, 16), 'the seal was made with another key');
      need(seal.value === hmac(key, canonicalPieces(without(this.receipt, 'seal', 'signature'))),
        'the seal does not match the receipt');
      return `sealed with the key ${seal.key_id}`;
    });
  }

  /** Step 12. */
  checkSignature(givenKey) {
    const { signature } = this.receipt;
    this.check('signature', () => {
      if (isNothing(signature)) {
        need(!givenKey, 'a public key was given, but the receipt is not signed');
        return skip('the receipt is not signed, so the sender could have rewritten both files');
      }
      const { public_key: key, value } = object(signature);
      need(hasExactly(signature, 'ed25519', 'public_key') && /^[0-9a-f]{64}$/.test(key)
        && /^[0-9a-f]{128}$/.test(value), 'the signature is malformed');
      need(!isWeakPublicKey(key), 'the public key is weak');
      need(!givenKey || key === givenKey, `it is signed by another key, ${key}`);
      need(signs(key, value, canonicalPieces(without(this.receipt, 'signature'))),
        'the signature does not match the receipt');
      return givenKey ? `signed by the given key, ${key}`
        : `signed by ${key}, but the signer is unidentified: no public key was given`;
    });
  }

  /** Steps 13 to 15. */
  checkDisclosures() {
    const { limits_disclosure: limits, evidence, ops, session } = this.receipt;
    this.check('limits-disclosure', () => {
      need(isObject(limits) && truthy(limits), 'the receipt does not say what it leaves out');
      return 'the receipt says what it does not cover';
    });
    const note = object(session).recovered === true ? `; ${RECOVERED}` : '';
    this.check('evidence-completeness', () => {
      if (isNothing(evidence)) return skip(`the receipt does not say if events were lost${note}`);
      need(isObject(evidence), `evidence is not an object${note}`);
      need(evidence.ledger_complete !== false, `the writer says that it lost events${note}`);
      return `the writer admits to no lost event${note}`;
    });
    if (truthy(object(ops).chaos_run)) {
      this.record('chaos-run', 'skip', 'faults were injected into this run on purpose');
    }
  }

  /** Step 16. */
  checkDigests() {
    this.check('x-digests', () => {
      for (const name of ['policy', 'price_table']) {
        const { digest, document } = object(this.receipt[name]);
        need(digest === H(C(document ?? null)), `${name}.digest is not that of its document`);
      }
      for (const family of items(at(this.receipt, 'price_table.document.families'))) {
        need(!globsOf(text(object(family).pattern, '')).some((glob) => /^\*{2,}$/.test(glob)),
          'a glob of stars alone hides an assumed price');
      }
      return 'the policy and the price table match their digests';
    });
  }

  /** Steps 17 to 20. */
  checkDerivation() {
    const { ledger, derivation } = this;
    if (!ledger || ledger.broken) {
      for (const name of ['x-ledger-form', 'x-rows', ...Object.keys(DERIVED_MEMBERS)]) {
        this.record(name, 'skip', ledger ? 'the chain is broken' : NO_LEDGER);
      }
      return;
    }
    let tag;
    this.check('x-ledger-form', () => {
      need(!derivation.ours || at(derivation.start, 'writer.derivation') === 1,
        'the ledger has a derivation other than 1, which this verifier does not know');
      need(!derivation.underivable, `the ledger is underivable at ${derivation.underivable}`);
      tag = derivation.tariffs.tag();
      need(!derivation.malformed, derivation.malformed);
      need(derivation.first['session.end'], 'the ledger has no session.end');
      return 'the ledger is one whole session';
    });
    if (!tag) return;
    this.check('x-rows', () => this.comparison.finish(ledger.tree));
    const derived = derivation.receipt(ledger, tag);
    if (derivation.ours) this.compareOurs(derived);
    else this.compareForeign(derived);
  }

  /** Step 20. */
  compareOurs(derived) {
    const stated = members(this.receipt), appendix = object(stated.appendix);
    stated.appendix = appendix.usage instanceof Rows ? without(appendix, 'usage') : appendix;
    if (isObject(stated.totals)) {
      stated.totals =
        Object.assign(members(stated.totals), { cost_basis: statedClass(stated.totals) });
    }
    for (const [id, names] of Object.entries(DERIVED_MEMBERS)) {
      this.check(id, () => {
        for (const name of names) needSame(stated[name], derived[name], name);
        if (id !== 'x-summaries') return `as the ledger gives: ${names.join(', ')}`;
        for (const name of Object.keys(stated)) {
          need(KNOWN_MEMBERS.includes(name), `the receipt has the unknown member ${quoted(name)}`);
        }
        return "every other fact is the ledger's; findings and prose are not compared";
      });
    }
  }

  /** The section "A ledger that is not ours". */
  compareForeign(derived) {
    const { receipt, derivation } = this, { session, policy, cache } = receipt;
    const asDerived = (paths) =>
      paths.forEach((path) => needSame(at(receipt, path), at(derived, path), path));
    this.check('x-session', () => {
      const start = object(derivation.first['session.start']);
      need(isObject(session) && isObject(receipt.ledger), 'session or ledger is not an object');
      hold(session, start, 'session.', ['argv', 'cwd', 'host']);
      hold(receipt, start, '', ['label']);
      if (!isNothing(start.session_id)) needSame(session.id, start.session_id, 'session.id');
      hold(session, derivation.first['session.end'], 'session.',
        ['exit_code', 'duration_seconds', 'breached', 'interrupted']);
      needSame(session.recovered, undefined, 'session.recovered');
      asDerived(['ledger.format', 'ledger.genesis']);
      return "the session is the ledger's, as far as v1 defines it";
    });
    this.check('x-policy', () => {
      need(isObject(policy), 'policy is not an object');
      hold(policy, derivation.first['policy.applied'], 'policy.', ['name', 'digest', 'document']);
      return "the policy is the ledger's, as far as it records one";
    });
    this.check('x-prices', () => {
      need(receipt.format === V1, `another writer's ledger needs the tag ${V1}`);
      return skip("another writer's ledger does not record its prices");
    });
    this.check('x-summaries', () => {
      asDerived(FOREIGN_SUMMARIES);
      need(!derivation.count('x-docket.fault') || at(receipt, 'ops.chaos_run') === true,
        'faults were injected, but ops.chaos_run is not true');
      need(cache !== undefined || derivation.groups.size === 0, 'the cache hits are left out');
      const groups = object(cache).by_origin;
      need(cache === undefined || (Array.isArray(groups) && groups.every(isObject)),
        'cache.by_origin is not an array of objects');
      const keyOf = (group) => identityKey(groupIdentity(group));
      const truths = new Map(items(derived.cache?.by_origin).map((group) => [keyOf(group), group]));
      items(groups).forEach((group, i) =>
        hold(group, truths.get(keyOf(group)), `cache.by_origin[${i}].`,
          ['avoided_usd_total', 'first_seq', 'last_seq', 'event_hash', 'merkle_path']));
      return "the summaries that v1 defines are the ledger's; other members are not compared";
    });
  }
}

const hasExactly = (v, alg, keyName) => isObject(v) && Object.keys(v).length === 3
  && v.alg === alg && isString(v[keyName]) && isString(v.value);

// ---- The interface -----------------------------------------------------------------------------

/** A value as JSON.parse would give it, except that an integer beyond 2^53 is a bigint. */
function plain(v) {
  if (v instanceof Float) return Number(v.spelling);
  if (typeof v === 'bigint') return Number.isSafeInteger(Number(v)) ? Number(v) : v;
  if (Array.isArray(v) || v instanceof Rows) return Array.from(v, plain);
  if (!isObject(v)) return v;
  return Object.fromEntries(Object.entries(v).map(([name, value]) => [name, plain(value)]));
}

function readSealKey(hex) {
  if (!/^(?:[0-9a-f]{2})*$/i.test(hex)) throw new Unusable('the seal key is not in hex');
  const key = fromHex(hex);
  if (key.length < 16 || new Set(key).size < 8) {
    throw new Unusable('the seal key is weak: it needs 16 bytes, and 8 distinct ones');
  }
  return key;
}

function readPublicKey(hex) {
  if (!isHex(hex, 64)) throw new Unusable('the public key is not 64 hex digits');
  return hex.toLowerCase();
}

function verifySources({ sealKey, publicKey, ...options }) {
  const verification = new Verification();
  verification.run({
    ...options,
    sealKey: isNothing(sealKey) ? null : readSealKey(sealKey.trim()),
    publicKey: isNothing(publicKey) ? null : readPublicKey(publicKey.trim()),
  });
  const checks = [...verification.checks.values()];
  return {
    ok: checks.every(({ status }) => status !== 'fail'),
    receipt: text(object(verification.receipt).docket_number, null),
    checks,
  };
}

const CHUNK = 1 << 16;
const bytesSource = (bytes) => function* chunks() {
  for (let i = 0; i < bytes.length; i += CHUNK) yield bytes.subarray(i, i + CHUNK);
};

/**
 * Verifies `receipt` and `ledger` (Uint8Arrays; the ledger may be null) under `sealKey` and
 * `publicKey` (hex, or nothing), and gives the report {ok, receipt, checks}. Throws an error
 * named Refusal for a refused file, and one named Unusable for a malformed or weak key.
 *
 * `onReceipt(receipt)` and `onEvent({seq, ts, type, data, hash})` are given plain copies of what
 * is read, before the verdict is known: trust them only if the report is ok.
 */
export async function verify({ receipt, ledger, ...options }) {
  return verifySources({
    ...options, receipt: bytesSource(receipt), ledger: ledger ? bytesSource(ledger) : null,
  });
}

/** A report's verdict, in one line that is safe to print. */
export function headline({ ok, receipt, checks }) {
  const detail = (id) => checks.find(({ name }) => name === id)?.detail ?? '';
  const failed = checks.filter(({ status }) => status === 'fail').map(({ name }) => name);
  const notes = [
    !ok && `failed: ${failed.join(', ')}`,
    detail('x-rows') === NO_LEDGER && NO_LEDGER,
    detail('evidence-completeness').endsWith(RECOVERED) && RECOVERED,
  ].filter((note) => note);
  return `${ok ? 'VERIFIED' : 'NOT VERIFIED'}  ${shortened(receipt ?? '(no docket number)')}`
    + (notes.length ? `  (${notes.join('; ')})` : '');
}

// ---- The command -------------------------------------------------------------------------------

/** Opens a file as a source. One that is read `repeatedly` must give the same bytes each time. */
function fileSource(fs, path, repeatedly) {
  const reading = (work) => {
    try {
      return work();
    } catch (error) {
      throw new Unusable(`cannot read ${path}: ${error.message.split(',')[0]}`);
    }
  };
  const file = reading(() => fs.openSync(path, 'r'));
  if (repeatedly && !fs.fstatSync(file).isFile()) {
    return bytesSource(reading(() => fs.readFileSync(file)));
  }
  const digests = [];
  return function* chunks() {
    for (let i = 0, position = 0; ; i++) {
      const buffer = Buffer.allocUnsafe(CHUNK);
      const size = reading(() => fs.readSync(file, buffer, 0, CHUNK, repeatedly ? position : null));
      const chunk = buffer.subarray(0, size), digest = repeatedly && H(chunk);
      if ((digests[i] ??= digest) !== digest) throw new Unusable(`${path} changed as it was read`);
      if (size === 0) return;
      position += size;
      yield chunk;
    }
  };
}

async function command(fs) {
  const { parseArgs } = await import('node:util');
  const [string, boolean] = [{ type: 'string' }, { type: 'boolean' }];
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      ledger: string, 'seal-key': string, 'public-key': string, require: string,
      json: boolean, help: boolean,
    },
  });
  if (values.help || positionals.length !== 1 || !BOUNDARIES.includes(values.require ?? 'isolated')) {
    (values.help ? console.log : console.error)(USAGE);
    return values.help ? 0 : 2;
  }
  let sealKey = values['seal-key'];
  if (sealKey !== undefined && (fs.existsSync(sealKey) || !/^[0-9a-f]*$/i.test(sealKey))) {
    const [chunk = ''] = fileSource(fs, sealKey, false)();
    sealKey = chunk.toString();
  }
  const report = verifySources({
    receipt: fileSource(fs, positionals[0], true),
    ledger: values.ledger === undefined ? null : fileSource(fs, values.ledger, false),
    sealKey,
    publicKey: values['public-key'],
    boundary: values.require,
  });
  const lines = values.json ? [JSON.stringify(report)] : [headline(report), ...report.checks.map(
    ({ name, status, detail }) => `  ${status.toUpperCase()}  ${name}: ${detail}`)];
  console.log(lines.map(printable).join('\n'));
  return report.ok ? 0 : 1;
}

if (nodeCrypto && process.argv[1]) {
  const fs = await import('node:fs');
  const real = (path) => fs.existsSync(path) && fs.realpathSync(path);
  const started = real(process.argv[1]);
  if (started && started === real(new URL(import.meta.url))) {
    process.exitCode = await command(fs).catch((error) => {
      console.error(`verify: ${printable(error.message)}`);
      return error instanceof Refusal ? 1 : 2;
    });
  }
}
