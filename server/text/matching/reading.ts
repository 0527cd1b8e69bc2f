import type { Document } from '../documents/document.ts';
import type { Part } from '../documents/part.ts';
import { fold } from './fold.ts';

/** Stands between texts that no match may run across. */
const BARRIER = '\u001f';

/** The text of all parts in one string: running text first, as a reader meets it, and then each other part. */
export interface Reading {
  text: string;
  parts: Part[];
  starts: number[];
}

export function readingOf(document: Document): Reading {
  const parts = [...document.parts.filter((part) => part.flows), ...document.parts.filter((part) => !part.flows)];
  const starts: number[] = [];
  let text = '';
  for (const part of parts) {
    if (starts.length > 0) text += part.flows ? '\n' : BARRIER;
    starts.push(text.length);
    text += part.text;
  }
  return { text, parts, starts };
}

/**
 * What to index. Whenever a text is found in the document, this includes `fold(text)`.
 * The source is in it too, since a search may be for a tag, a shortcode or a key.
 */
export function searchableText(document: Document): string {
  const { text } = readingOf(document);
  return text === document.source ? fold(text) : fold(text) + BARRIER + fold(document.source);
}
