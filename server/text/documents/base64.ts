import { SEALED } from './encodings.ts';
import type { Passage } from './passage.ts';

const RUN = /(?<![A-Za-z\d+/])[A-Za-z\d+/]{20}[A-Za-z\d+/]*/g;
/** Enough to tell a picture from a text, before all of it is decoded. */
const SAMPLE_LENGTH = 64;
const utf8 = new TextDecoder();

function decode(run: string): string | undefined {
  if (run.length < 20 || run.length % 4 === 1) return undefined;
  const text = utf8.decode(Uint8Array.from(atob(run), (byte) => byte.charCodeAt(0)));
  return /[^\t\n\r -\ufffc\ufffe\uffff]/.test(text.slice(0, -1)) ? undefined : text;
}

/** The stretches of a text that read as text in base64, which is how page builders keep raw HTML and maps. */
export function base64In(passage: Passage): Passage[] {
  const found: Passage[] = [];
  if (passage.text.length < 20) return found;
  for (const { 0: run, index } of passage.text.matchAll(RUN)) {
    // In a link, the run starts with the path before it.
    for (const skipped of new Set([0, run.lastIndexOf('/') + 1])) {
      const text = decode(run.slice(skipped, skipped + SAMPLE_LENGTH)) && decode(run.slice(skipped));
      if (!text) continue;
      found.push(passage.sliceAs(index + skipped, index + run.length, SEALED, text));
      break;
    }
  }
  return found;
}
