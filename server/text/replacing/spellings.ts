import { escapeAttribute, escapeText } from 'entities/escape';
import type { TextSpan } from '../spans.ts';
import { type Finder, unicodeEscape } from './finder.ts';

export interface Replacement {
  find: string;
  replace: string;
  finder: Finder;
}

const ENTITY = /&(?:#\d+|#x[\da-f]+|[a-z][a-z\d]*);/gi;

export function countEntities(text: string): number {
  return text.match(ENTITY)?.length ?? 0;
}

/** As WordPress writes a block's attributes, so that none of them can end the comment. */
export function encodeBlockString(text: string): string {
  const escapes: Record<string, string> = {
    '--': '\\u002d\\u002d',
    '<': '\\u003c',
    '>': '\\u003e',
    '&': '\\u0026',
    '\\"': '\\u0022',
  };
  return `"${JSON.stringify(text)
    .slice(1, -1)
    .replace(/--|[<>&]|\\./g, (token) => escapes[token] ?? token)}"`;
}

/** As JSON has it, as PHP writes that with and without its escapes for other alphabets, and in a block. */
function jsonSpellingsOf(text: string): string[] {
  const plain = JSON.stringify(text).slice(1, -1);
  const slashed = plain.replaceAll('/', '\\/');
  return [plain, slashed, slashed.replace(/[^ -~]/g, unicodeEscape), encodeBlockString(text).slice(1, -1)];
}

/** Ways in which the text may be stored, for a site's own search, which knows none of this. */
export function spellingsOf(find: string): string[] {
  const parts = find.split(/[ &"'<>\r\n]/);
  // The longest plain part is there whichever way the characters around it are spelt.
  const plain = parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
  const whole = [
    find,
    escapeText(find),
    escapeAttribute(find),
    find.replaceAll("'", '&#039;'),
    find.replace(/\r?\n/g, '\n'),
    find.replace(/\r?\n/g, '\r\n'),
    find.replaceAll(' ', '&nbsp;'),
    find.replaceAll(' ', '\u00a0'),
  ];
  return [...new Set([...whole, ...(parts.length > 2 && plain.length >= 6 ? [plain] : []), ...jsonSpellingsOf(find)])];
}

/** Spans for the matches in `text`, which starts at `offset`. A match that would cut an entity in two is none. */
export function literalSpans(
  text: string,
  offset: number,
  finder: Finder,
  spell: (matched: string, at: number) => string | undefined,
): TextSpan[] {
  const matches = [...finder.matchesIn(text)];
  if (matches.length === 0) return [];
  const insideEntity = new Set<number>();
  for (const entity of text.matchAll(ENTITY))
    for (let at = 1; at < entity[0].length; at++) insideEntity.add(entity.index + at);
  return matches.flatMap(({ start, end }) => {
    const cutsEntity = insideEntity.has(start) || insideEntity.has(end);
    const replacement = cutsEntity ? undefined : spell(text.slice(start, end), start);
    return replacement === undefined ? [] : [{ start: offset + start, end: offset + end, text: replacement }];
  });
}

/**
 * A word inside a link or a file name is not that word: replacing it would break the link. Addresses that carry a phone
 * number or an e-mail address are fair game, and so is any address when the search is for one.
 */
export function mayChangeAddress(address: string, find: string): boolean {
  return (
    /^(tel:|sms:|mailto:|https:\/\/(wa\.me|api\.whatsapp\.com)\/)/i.test(address) ||
    (!/\s/.test(find) && /\/|\w\.[a-z]{2}/i.test(find))
  );
}

export function isAddress(text: string): boolean {
  return /^(https?:\/\/|\/|tel:|sms:|mailto:)\S*$/i.test(text);
}
