import { createHash } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { characters } from '../php.ts';

export type SqlValue = string | number | Buffer | null;
type Present = NonNullable<SqlValue>;
type SqlFunction = (...values: SqlValue[]) => SqlValue;

export const DATABASE_NAME = 'stand_in';
const SECONDS: Record<string, number> = { SECOND: 1, MINUTE: 60, HOUR: 3600, DAY: 86_400, WEEK: 604_800 };
/** Without such a character, a long text need not be split to be counted. */
const TWO_UNITS = /[\ud800-\udbff]/;

const bytes = (value: Present): Buffer => (Buffer.isBuffer(value) ? value : Buffer.from(String(value)));
const digest = (algorithm: string, value: Present): string => createHash(algorithm).update(bytes(value)).digest('hex');
const dateTime = (milliseconds: number): string => new Date(milliseconds).toISOString().slice(0, 19).replace('T', ' ');
const length = (value: Present): number => (Buffer.isBuffer(value) ? value : characters(String(value))).length;

/** Most MySQL functions answer NULL when any argument is NULL. */
function strict(implementation: (...values: Present[]) => SqlValue): SqlFunction {
  return (...values) => (values.includes(null) ? null : implementation(...(values as Present[])));
}

function substring(value: Present, position: Present, count: Present = Infinity): SqlValue {
  const start = Number(position) < 0 ? length(value) + Number(position) : Number(position) - 1;
  const end = start < 0 ? start : start + Math.max(0, Number(count));
  if (Buffer.isBuffer(value)) return value.subarray(start, end);
  const whole = String(value);
  return TWO_UNITS.test(whole) ? characters(whole).slice(start, end).join('') : whole.slice(start, end);
}

function locate(needle: Present, haystack: Present, from: Present = 1): number {
  const skipped = Number(from) - 1;
  if (Buffer.isBuffer(needle) || Buffer.isBuffer(haystack)) return bytes(haystack).indexOf(bytes(needle), skipped) + 1;
  const rest = String(substring(haystack, from)).toLowerCase();
  const index = rest.indexOf(String(needle).toLowerCase());
  return index < 0 ? 0 : skipped + length(rest.slice(0, index)) + 1;
}

/** Matches the pieces between `%` signs one after another, so no pattern takes long. */
function like(pattern: Present, value: Present, escape: Present = '\\'): number {
  const pieces = [''];
  let escaped = false;
  for (const character of String(pattern)) {
    if (!escaped && character === '%') pieces.push('');
    else if (!escaped && character === '_') pieces[pieces.length - 1] += '.';
    else if (escaped || character !== escape) pieces[pieces.length - 1] += RegExp.escape(character);
    escaped = !escaped && character === escape;
  }
  let position = 0;
  for (const [index, piece] of pieces.entries()) {
    const matcher = new RegExp(index === pieces.length - 1 ? `${piece}$` : piece, index === 0 ? 'yisu' : 'gisu');
    matcher.lastIndex = position;
    if (!matcher.test(String(value))) return 0;
    position = matcher.lastIndex;
  }
  return 1;
}

function addInterval(date: Present, amount: Present, unit: Present): string {
  const start = Date.parse(`${String(date).replace(' ', 'T')}Z`);
  return dateTime(start + Number(amount) * (SECONDS[String(unit).toUpperCase()] ?? Number.NaN) * 1000);
}

/** The functions that SQLite lacks, or has with another meaning. */
export const MYSQL_FUNCTIONS: Record<string, SqlFunction> = {
  CRC32: strict((value) => crc32(bytes(value))),
  MD5: strict((value) => digest('md5', value)),
  SHA1: strict((value) => digest('sha1', value)),
  SHA2: strict((value, bits) => digest(`sha${Number(bits) || 256}`, value)),
  LENGTH: strict((value) => bytes(value).length),
  CHAR_LENGTH: strict(length),
  CHARACTER_LENGTH: strict(length),
  SUBSTRING: strict(substring),
  SUBSTR: strict(substring),
  MID: strict(substring),
  LEFT: strict((value, count) => substring(value, 1, count)),
  RIGHT: strict((value, count) => substring(value, -Math.min(Number(count), length(value)), count)),
  HEX: strict((value) => (typeof value === 'number' ? value.toString(16) : bytes(value).toString('hex')).toUpperCase()),
  TO_BASE64: strict((value) =>
    bytes(value)
      .toString('base64')
      .replace(/.{76}(?=.)/g, '$&\n'),
  ),
  FROM_BASE64: strict((value) => Buffer.from(String(value), 'base64')),
  CONCAT: strict((...values) =>
    values.some((value) => Buffer.isBuffer(value)) ? Buffer.concat(values.map(bytes)) : values.join(''),
  ),
  CONVERT: strict((value, charset) => (/^binary$/i.test(String(charset)) ? bytes(value) : String(value))),
  LOWER: strict((value) => String(value).toLowerCase()),
  UPPER: strict((value) => String(value).toUpperCase()),
  LOCATE: strict(locate),
  INSTR: strict((haystack, needle) => locate(needle, haystack)),
  LIKE: strict(like),
  REPEAT: strict((value, count) => String(value).repeat(Math.max(0, Number(count)))),
  GREATEST: strict((...values) => Math.max(...values.map(Number))),
  LEAST: strict((...values) => Math.min(...values.map(Number))),
  IS_NULL: (value) => Number(value === null),
  NOW: () => dateTime(Date.now()),
  CURDATE: () => dateTime(Date.now()).slice(0, 10),
  DATE_ADD: strict(addInterval),
  DATE_SUB: strict((date, amount, unit) => addInterval(date, -Number(amount), unit)),
  YEAR: strict((date) => Number(String(date).slice(0, 4))),
  MONTH: strict((date) => Number(String(date).slice(5, 7))),
  DATABASE: () => DATABASE_NAME,
  VERSION: () => 'stand-in on SQLite',
};
