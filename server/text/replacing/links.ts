import { percentDecoded, percentEncoded } from '../documents/addresses.ts';
import type { PartRange } from '../matching/search.ts';

/** How far from a match the start of its link is looked for. */
const REACH = 300;
const PHONE = /^(?:tel:|sms:|https:\/\/(?:wa\.me|api\.whatsapp\.com)\/|[+\d\s().-]+$)/i;

/** The link or e-mail address that the range is in, up to a little past the range. */
export function linkAround({ part, start, end }: PartRange): string | undefined {
  if (part.role === 'address') return part.text.slice(Math.max(0, start - REACH), end + REACH);
  const isInWord = (at: number): boolean => part.text.charCodeAt(at) > 32 && part.text[at] !== '\u00a0';
  let [from, to] = [start, start];
  while (from > start - REACH && isInWord(from - 1)) from--;
  while (to < end + REACH && isInWord(to)) to++;
  if (to < end) return undefined;
  const word = part.text.slice(from, to);
  const link = /https?(?::\/\/|%3A%2F%2F)|\bwww\./i.exec(word);
  if (link) return from + link.index < end ? word.slice(link.index) : undefined;
  return /\w@[\w-]+\.\w/.test(word) ? word : undefined;
}

/**
 * A word inside a link or a file name is not that word, and replacing it would break the link. So a link changes only
 * when the search is for an address, or for a number and the link dials one. Undefined where it must stay.
 */
export function spellInLink(link: string, matched: string, find: string, replace: string): string | undefined {
  if (PHONE.test(link) && /(?:\d\D*){3}/.test(find)) return percentDecoded(matched) === find ? replace : undefined;
  const wanted = percentDecoded(find);
  const isForAddress = !/\s/.test(find) && /\/|\w@|\w\.[a-z]{2}/i.test(wanted);
  if (!isForAddress || /\s/.test(replace) || percentDecoded(matched) !== wanted) return undefined;
  if (matched === find && find !== wanted) return replace;
  const plain = find === wanted ? replace : percentDecoded(replace);
  const upToMatch = link.slice(0, link.indexOf(matched) + matched.length);
  if (/%2F/i.test(upToMatch) && !matched.includes('/')) return percentEncoded(plain);
  return matched === wanted ? plain : plain.replace(/[^!-~]+/g, percentEncoded);
}
