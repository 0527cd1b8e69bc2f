import { readDocument } from '../../../server/text/documents/document.ts';
import type { Role } from '../../../server/text/role.ts';
import { applySpans, type TextSpan } from '../../../server/text/spans.ts';
import { placeOf } from './read-parts.ts';

/** One replacement as a reader sees it, with the words around it. */
export interface Match {
  lead: string;
  found: string;
  replacement: string;
  tail: string;
  /** Where it is not in running text. */
  place?: string[];
}

const CONTEXT = 70;
/** Characters that Unicode keeps for a program's own use. */
const MARKED = /\uFDD0(\d+)\uFDD1([^\uFDD2]*)\uFDD2([^\uFDD3]*)\uFDD3/;

/**
 * The spans are marked in the source, and found again in its parts. Undefined where that fails, as in serialised data,
 * whose lengths the marks would spoil.
 */
export function readMatches(source: string, spans: TextSpan[], role: Role | undefined): Match[] | undefined {
  if (/[\uFDD0-\uFDD3]/.test(source + spans.map(({ text }) => text).join(''))) return undefined;
  const marks = spans.map((span, index) => ({
    ...span,
    text: `\uFDD0${index}\uFDD1${source.slice(span.start, span.end)}\uFDD2${span.text}\uFDD3`,
  }));
  const { format, parts } = readDocument(applySpans(source, marks), role);
  const matches = new Map<number, Match>();
  for (const part of format === 'broken' ? [] : parts) {
    const pieces = part.text.split(MARKED);
    const stored = pieces.map((piece, at) => (at % 2 === 0 ? piece : ''));
    for (let at = 1; at < pieces.length; at += 4) {
      const lead = stored
        .slice(Math.max(0, at - CONTEXT), at)
        .join('')
        .split('\n')
        .at(-1)!;
      const tail = stored
        .slice(at + 3, at + CONTEXT)
        .join('')
        .split('\n')[0]!;
      matches.set(Number(pieces[at]), {
        lead: lead.length > CONTEXT ? lead.slice(-CONTEXT).replace(/^\S*\s/, '… ') : lead,
        found: pieces[at + 1]!,
        replacement: pieces[at + 2]!,
        tail: tail.length > CONTEXT ? tail.slice(0, CONTEXT).replace(/\s\S*$/, ' …') : tail,
        place: part.flows || part.path === '' ? undefined : placeOf(part),
      });
    }
  }
  // Tags in a replacement would not be seen among the words.
  const isPlain = spans.every(({ text }) => !text.includes('<'));
  return isPlain && matches.size === spans.length ? spans.map((_, index) => matches.get(index)!) : undefined;
}
