import { OffsetMap, spansOfRewrite } from '../offset-map.ts';

/** Soft hyphens, zero-width spaces and marks of direction. */
const UNSEEN = '\\u00ad\\u200b\\u200e\\u200f\\u202a-\\u202e\\u2060\\u2066-\\u2069';
const DASHES = '\\u05be\\u2010-\\u2015\\u2212';
const SINGLE_QUOTES = '‘’‚‛′׳ʼ´`';
const DOUBLE_QUOTES = '"“”„‟″״';

/** One character in percent-encoding. Letters and digits are never written so, and "50%50" is no escape. */
const PERCENT_ESCAPE =
  '%(?:2[\\dA-Fa-f]|3[A-Fa-f]|40|[57][B-Db-d]|[CDcd][\\dA-Fa-f]@|[Ee][\\dA-Fa-f]@@|[Ff][0-4]@@@)'.replaceAll(
    '@',
    '%[89ABab][\\dA-Fa-f]',
  );

const FOLDED = new RegExp(
  [
    `[\\s${UNSEEN}]{2,}|[^\\S ]|[${UNSEEN}]`,
    `[-${DASHES}]{2,}|[${DASHES}]`,
    `[${SINGLE_QUOTES}${DOUBLE_QUOTES}…×]`,
    '[A-Za-z\\u0370-\\u04ff][\\u0300-\\u036f]+',
    PERCENT_ESCAPE,
  ].join('|'),
  'g',
);
const IS_DASH = new RegExp(`^[-${DASHES}]`);
const IS_UNSEEN = new RegExp(`^[${UNSEEN}]`);

function foldToken(token: string): string {
  // Two single quotes are how a double one is often typed, and WordPress shows them as one.
  if (DOUBLE_QUOTES.includes(token)) return "''";
  if (SINGLE_QUOTES.includes(token)) return "'";
  if (/\s/.test(token)) return ' ';
  if (IS_DASH.test(token)) return '-';
  if (IS_UNSEEN.test(token)) return '';
  if (token === '…') return '...';
  if (token === '×') return 'x';
  if (!token.startsWith('%')) return token.normalize();
  try {
    return foldSpelling(decodeURIComponent(token));
  } catch {
    return token;
  }
}

/** One spelling for what readers take as the same: quotes, dashes, spaces, accents typed apart, percent-encoding. */
export function foldSpelling(text: string): string {
  return text.replace(FOLDED, foldToken);
}

/** Leads from a place in `foldSpelling(text)` back to `text`. */
export function foldMap(text: string): OffsetMap {
  return new OffsetMap(spansOfRewrite(text, FOLDED, foldToken));
}

/** Keeps the length, and treats a letter alike wherever it stands, which `toLowerCase` alone does not. */
export function foldCase(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase().replaceAll('ς', 'σ');
}

/** The form in which a text is looked for. It is empty for a text of unseen characters alone. */
export function fold(text: string): string {
  return foldCase(foldSpelling(text));
}
