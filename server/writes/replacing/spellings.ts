import { escapeAttribute, escapeText } from 'entities/escape';
import type { TextSpan } from '../change.ts';

export interface Replacement {
  find: string;
  replace: string;
}

const ENTITY = /&(?:#\d+|#x[\da-f]+|[a-z][a-z\d]*);/gi;

/** What editors store for the characters that HTML escapes. */
const STORED_AS: Record<string, string> = {
  '&': '(?:&amp;|&#0?38;|&)',
  '"': '(?:&quot;|&#0?34;|")',
  "'": "(?:&#0?39;|&#x27;|&apos;|')",
  '<': '(?:&lt;|<)',
  '>': '(?:&gt;|>)',
  ' ': '(?:&nbsp;|\u00a0| )',
};

export function patternFor(find: string, flags = 'g'): RegExp {
  return new RegExp(
    find.replace(/[^]/g, (character) => STORED_AS[character] ?? character.replace(/[\\^$.*+?()[\]{}|]/, '\\$&')),
    flags,
  );
}

export function asAsciiJson(text: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return JSON.stringify(text)
    .slice(1, -1)
    .replaceAll('/', '\\/')
    .replace(/[^ -~]/g, escaped);
}

/** Ways in which the text may be stored, for a site's own search, which knows none of this. */
export function spellingsOf(find: string): string[] {
  const parts = find.split(/[ &"'<>]/);
  // The longest plain part is there whichever way the characters around it are spelt.
  const plain = parts.reduce((longest, part) => (part.length > longest.length ? part : longest));
  const whole = [
    find,
    escapeText(find),
    escapeAttribute(find),
    find.replaceAll("'", '&#039;'),
    find.replaceAll(' ', '&nbsp;'),
    find.replaceAll(' ', '\u00a0'),
  ];
  return [...new Set([...whole, ...(parts.length > 2 && plain.length >= 6 ? [plain] : []), asAsciiJson(find)])];
}

/** Spans for the matches in `text`, which starts at `offset`. A match that would cut an entity in two is none. */
export function literalSpans(
  text: string,
  offset: number,
  find: string,
  spell: (matched: string, at: number) => string | undefined,
): TextSpan[] {
  const matches = [...text.matchAll(patternFor(find))];
  if (matches.length === 0) return [];
  const insideEntity = new Set<number>();
  for (const entity of text.matchAll(ENTITY))
    for (let at = 1; at < entity[0].length; at++) insideEntity.add(entity.index + at);
  return matches.flatMap(({ 0: matched, index }) => {
    const end = index + matched.length;
    const replacement = insideEntity.has(index) || insideEntity.has(end) ? undefined : spell(matched, index);
    return replacement === undefined ? [] : [{ start: offset + index, end: offset + end, text: replacement }];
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
