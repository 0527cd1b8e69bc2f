import { Problem } from '../../common/problem.ts';
import { type Document, readDocument } from '../documents/document.ts';
import { type Passage, type Range, storedSpans } from '../documents/passage.ts';
import { Finder, MAX_FIND_LENGTH } from '../matching/finder.ts';
import { hitsIn } from '../matching/search.ts';
import { occurrences } from '../occurrences.ts';
import { applySpans, type TextSpan } from '../spans.ts';

export type TextEdit = { find: string; replace: string };

const EXCERPT_LENGTH = 160;
/** Each text that is looked for takes a pass over the whole field. */
const MAX_SEARCHED_CHARACTERS = 200_000_000;

/** The stored text where `find` comes nearest to matching, which shows the tag or entity that is in the way. */
function nearestPassage(text: string, find: string): string | undefined {
  const [hit] = find.length <= MAX_FIND_LENGTH ? hitsIn(readDocument(text, 'document'), new Finder(find, 'loose')) : [];
  if (hit)
    return text
      .slice(hit.stored.start, Math.min(hit.stored.end, hit.stored.start + 8 * MAX_FIND_LENGTH))
      .toWellFormed();
  for (let length = Math.min(find.length - 1, 64); length >= 6; length = Math.floor(length * 0.7)) {
    for (const [part, offset] of [
      [find.slice(0, length), 0],
      [find.slice(-length), find.length - length],
    ] as const) {
      const at = text.indexOf(part);
      if (at >= 0)
        return text.slice(Math.max(0, at - offset - 20), at - offset + Math.min(find.length, 1000) + 60).toWellFormed();
    }
  }
  return undefined;
}

function overlap(spans: TextSpan[]): boolean {
  return spans.some((span, index) => span.start < (spans[index - 1]?.end ?? 0));
}

/** Every `find` is looked for in the text as it stands, and must match exactly once. */
export function locateEdits(text: string, edits: TextEdit[]): TextSpan[] {
  const most = Math.floor(MAX_SEARCHED_CHARACTERS / text.length);
  if (edits.length > most)
    throw new Problem('too_many_edits', `A text this long takes ${most} edits a call. Send them in several calls.`);
  const spans = edits.map(({ find, replace }, index) => {
    const found = occurrences(text, find, 5);
    const [start] = found;
    if (start === undefined) {
      throw new Problem(
        'text_not_found',
        `edits[${index}].find is not in the stored text. Copy it exactly, with any tags, entities and \\r\\n line ends, from get_record (once_approved, where an edit of yours is pending) or find_text.`,
        { nearest: nearestPassage(text, find) },
      );
    }
    if (found.length > 1) {
      const matches = found.map((at) => text.slice(Math.max(0, at - 40), at + EXCERPT_LENGTH).toWellFormed());
      throw new Problem(
        'text_ambiguous',
        `edits[${index}].find matches more than once. Add neighbouring words until it matches once.`,
        { matches },
      );
    }
    return { start, end: start + find.length, text: replace };
  });
  if (overlap(spans.sort((a, b) => a.start - b.start)))
    throw new Problem('edits_overlap', 'Two edits cover the same text. Join them into one.');
  return spans;
}

/** The strings of JSON and serialised data in the document, the most deeply nested first. */
function dataStringsOf({ parts }: Document): { passage: Passage; stored: Range }[] {
  const strings = new Set<Passage>();
  for (const part of parts)
    for (let passage = part.passage; passage.parent; passage = passage.parent)
      if (passage.encoding.unescape) strings.add(passage);
  return [...strings]
    .map((passage) => ({ passage, stored: passage.stored }))
    .sort((a, b) => b.passage.depth - a.passage.depth);
}

/** Text that is already escaped for the strings around it is read as such, and anything else is taken literally. */
function literalText(passage: Passage | undefined, text: string): { text: string; isEscaped: boolean } {
  if (!passage) return { text, isEscaped: true };
  const outer = literalText(passage.parent, text);
  const { unescape, escapes } = passage.encoding;
  if (!outer.isEscaped) return outer;
  if (!unescape)
    return escapes
      ? { ...outer, text: outer.text.replace(escapes.pattern, (escape) => escapes.decode(escape)) }
      : outer;
  const literal = unescape(outer.text);
  return { text: literal ?? outer.text, isEscaped: literal !== undefined };
}

/**
 * The spans of edits to the stored text. Inside a string of JSON or serialised data the new text is escaped and the
 * lengths are mended. An edit that would leave such data unreadable is refused.
 */
export function editDocument(document: Document, edits: TextEdit[]): TextSpan[] {
  const located = locateEdits(document.source, edits);
  const strings = dataStringsOf(document);
  const spans = storedSpans(
    located.map((span): [Passage, TextSpan[]] => {
      const { passage } = strings.find(({ stored }) => stored.start <= span.start && span.end <= stored.end) ?? {};
      if (!passage) return [document.root, [span]];
      const range = passage.rangeOf(span);
      if (range) return [passage, [{ ...range, text: literalText(passage, span.text).text }]];
      throw new Problem(
        'breaks_document',
        'An edit starts or ends in the middle of an escape, such as \\" or \\u05d0. Take all of the escape into its find.',
      );
    }),
  );
  const edited = spans && !overlap(spans) ? readDocument(applySpans(document.source, spans), 'document') : undefined;
  const keepsFormat = edited?.format === document.format || !['json', 'serialised'].includes(document.format);
  if (spans && edited && keepsFormat && edited.brokenParts <= document.brokenParts) return spans;
  const kind =
    { json: 'JSON', serialised: 'PHP-serialised data' }[document.format as string] ??
    "a block's settings, or other data in it,";
  throw new Problem(
    'breaks_document',
    `Nothing was changed: the edits would leave ${kind} unreadable, which can empty the page. Keep each find inside one quoted value, where escapes and lengths are seen to, or replace whole values with valid ones.`,
  );
}
