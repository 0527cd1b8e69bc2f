import { withLetters } from './values.ts';

const SHORTCODE = /\[(\/?)([a-z][\w-]*)((?:\s[^[\]]*)?)\]/gi;

/** `featured_media` as "Featured media". */
export function worded(key: string): string {
  const words = key
    .replaceAll(/(?<=[a-z])(?=[A-Z])|[_.\s-]+/g, ' ')
    .trim()
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function fileNameIn(address: string): string {
  return address.startsWith('data:') ? '' : withLetters(address.split(/[?#]/)[0]!.split('/').at(-1)!);
}

/** "Latest posts" for `<!-- wp:latest-posts /-->`. */
export function blockNameIn(comment: string): string | undefined {
  const name = /^(?:<!--)?\s*wp:(?:[\w-]+\/)?([\w-]+)/.exec(comment)?.[1];
  return name && worded(name);
}

/** A closing one has no name. A word in brackets, such as [sic], is left to be read. */
export function shortcodesIn(text: string): { start: number; end: number; name: string }[] {
  const found = [...text.matchAll(SHORTCODE)];
  const closed = new Set(found.filter(([, slash]) => slash).map(([, , name]) => name));
  return found
    .filter(([, , name, settings]) => closed.has(name) || settings!.includes('=') || /_|^gallery$/.test(name!))
    .map(({ 0: whole, 1: slash, 2: name, index }) => ({
      start: index,
      end: index + whole.length,
      name: slash ? '' : worded(name!),
    }));
}
