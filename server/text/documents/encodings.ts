import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { escapeText } from 'entities/escape';
import { parseJson } from '../../common/json.ts';
import { unicodeEscape } from '../../common/text.ts';
import { percentEncoded } from './addresses.ts';

/** How a text is spelt in the place where it stands. */
export interface Encoding {
  /** The escapes, and what each stands for. */
  escapes?: { pattern: RegExp; decode: (escape: string) => string };
  /** `before` is the end of what is stored before the text. */
  encode: (text: string, before: string) => string;
  /** For a string in data: what a text means if it is already spelt for this place, and undefined if it is not. */
  unescape?: (spelt: string) => string | undefined;
  /** For a place that cannot hold every text. */
  accepts?: (text: string) => boolean;
}

export const PLAIN: Encoding = { encode: (text) => text };

/** PHP escapes nothing: it states the length. */
export const SERIALISED_STRING: Encoding = { ...PLAIN, unescape: (spelt) => spelt };

/** A number, a boolean or null in data, which can become only another of its kind. */
export function scalar(pattern: RegExp): Encoding {
  return { ...PLAIN, accepts: (text) => pattern.test(text) };
}

function numericEntity(character: string): string {
  return `&#${String(character.charCodeAt(0)).padStart(3, '0')};`;
}

/** Square brackets are escaped unless they are a pair that no shortcode looks like. */
function escapeBrackets(text: string): string {
  return text.replace(/\[[^a-z/[\]][^[\]=]*\]|[[\]]/g, (token) => (token.length > 1 ? token : numericEntity(token)));
}

/** After a bare `&` or `<`, a text's first character could make an entity or a tag of it. */
function keptApart(escaped: string, before: string): string {
  const joins = before.endsWith('<') ? /^[a-z/!?]/i.test(escaped) : /&#?\w*$/.test(before) && /^#?\w*;/.test(escaped);
  return joins ? numericEntity(escaped) + escaped.slice(1) : escaped;
}

export const HTML_TEXT: Encoding = {
  escapes: { pattern: /&(?:#\d+;?|#x[\da-f]+;?|[a-z][a-z\d]{1,31};|(?:amp|lt|gt|quot|nbsp))/gi, decode: decodeHTML },
  encode: (text, before) => keptApart(escapeBrackets(escapeText(text)), before),
};

/** For a text with no markup so far, which may also be shown where entities are not decoded. */
export const UNMARKED_TEXT: Encoding = {
  ...HTML_TEXT,
  encode: (text, before) =>
    keptApart(escapeBrackets(text.replace(/&(?=#|\w+;|[a-z]{2}|$)|<(?=[A-Za-z/!?]|$)/g, escapeText)), before),
};

export const QUOTED_ATTRIBUTE: Encoding = {
  escapes: { pattern: /&(?:#\d+;?|#x[\da-f]+;?|[a-z][a-z\d]{1,31};)/gi, decode: decodeHTMLAttribute },
  encode: (text) =>
    escapeText(text).replace(/["'[\]]/g, (character) => (character === '"' ? '&quot;' : numericEntity(character))),
};

export const BARE_ATTRIBUTE: Encoding = { ...QUOTED_ATTRIBUTE, accepts: (text) => /^[^\s`]+$/.test(text) };

/** An address in `url()` or in a `srcset`, which these characters would end. */
export const LISTED_ADDRESS: Encoding = {
  encode: (text) => text.replace(/[\s"'()<>\\]/g, (character) => percentEncoded(character)),
  accepts: (text) => text !== '',
};

const SHORT_ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

function jsonString(respell: (escaped: string) => string): Encoding {
  return {
    escapes: {
      pattern: /\\(?:u[\da-fA-F]{4}|.)/g,
      decode: (escape) =>
        escape.length > 2
          ? String.fromCharCode(Number.parseInt(escape.slice(2), 16))
          : (SHORT_ESCAPES[escape.charAt(1)] ?? escape.charAt(1)),
    },
    encode: (text) => respell(JSON.stringify(text).slice(1, -1)),
    unescape: (spelt) => parseJson(`"${spelt}"`) as string | undefined,
  };
}

export const JSON_STRING = jsonString((escaped) => escaped);

/** As `json_encode` writes it. Plugins that move a site look for its address in this spelling. */
export const PHP_JSON_STRING = jsonString((escaped) =>
  escaped.replaceAll('/', '\\/').replace(/[^ -~]/g, unicodeEscape),
);

/** As WordPress writes a block's settings, so that none of them can end the comment. */
export const BLOCK_STRING = jsonString((escaped) =>
  escaped.replace(/--|[<>&]|\\./g, (token) => {
    if (token === '\\"' || token === '\\\\') return unicodeEscape(token.charAt(1));
    return token.startsWith('\\') ? token : token.replace(/./g, unicodeEscape);
  }),
);

/** What is read out of base64 is never written back. */
export const SEALED: Encoding = { ...PLAIN, accepts: () => false };
