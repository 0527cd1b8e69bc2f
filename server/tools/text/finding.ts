import type { HeldRecord } from '../../mirror/records/records.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { SEALED } from '../../text/documents/encodings.ts';
import type { Range } from '../../text/documents/passage.ts';
import { Finder } from '../../text/matching/finder.ts';
import { readingOf } from '../../text/matching/reading.ts';
import { hitsIn } from '../../text/matching/search.ts';
import { documentsOf } from './record-documents.ts';

const SNIPPETS_A_FIELD = 3;
const SNIPPET_MARGIN = 50;
/** A match may run across any amount of markup. */
const MAX_SNIPPET_LENGTH = 12_500;

export type FieldMatch = {
  panel: string;
  id: RecordId;
  title: string;
  field: string;
  count: number;
  snippets: string[];
  in_base64?: number;
  display_only?: true;
};

/** A match with the words around it, in the field of that label. */
export type Sighting = { label: string; lead: string; match: string; tail: string };

export const looseFinder = (text: string): Finder => new Finder(text, 'loose');

const whole = (text: string): string => text.replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');

function snippetOf(source: string, { start, end }: Range): string {
  return whole(
    source.slice(Math.max(0, start - SNIPPET_MARGIN), Math.min(end, start + MAX_SNIPPET_LENGTH) + SNIPPET_MARGIN),
  );
}

/** One entry for each field that holds the text. */
export function matchesIn({ panel, record }: HeldRecord, finder: Finder): FieldMatch[] {
  return documentsOf(panel.schema, record).flatMap(({ field, document, isDisplayOnly }) => {
    const snippets: string[] = [];
    let [count, inBase64] = [0, 0];
    for (const { stored, part } of hitsIn(document, finder)) {
      const isSealed = part?.passage.encoding === SEALED;
      if (isSealed) inBase64++;
      if (count++ < SNIPPETS_A_FIELD)
        snippets.push(snippetOf(document.source, isSealed ? { start: stored.start, end: stored.start } : stored));
    }
    if (count === 0) return [];
    const place = { panel: panel.address.panel, id: record.id, title: record.title, field: field.name };
    return { ...place, count, snippets, in_base64: inBase64 || undefined, display_only: isDisplayOnly || undefined };
  });
}

/** For a person: the first match in what a reader sees, rather in a text than in the title, which is shown anyway. */
export function sightingIn({ panel, record }: HeldRecord, finder: Finder): Sighting | undefined {
  let inTitle: Sighting | undefined;
  for (const { field, document } of documentsOf(panel.schema, record)) {
    const { text, parts, starts } = readingOf(document);
    const [found] = finder.matchesIn(text);
    if (!found) continue;
    // The neighbouring parts may be settings, so the context ends with the paragraph.
    const at = starts.findLastIndex((start) => start <= found.start);
    const [first, last] = [starts[at]!, Math.max(found.end, starts[at]! + parts[at]!.text.length)];
    const [from, to] = [Math.max(first, found.start - SNIPPET_MARGIN), Math.min(last, found.end + 2 * SNIPPET_MARGIN)];
    const sighting = {
      label: field.label,
      lead: (from > first ? '…' : '') + whole(text.slice(from, found.start)),
      match: text.slice(found.start, found.end),
      tail: whole(text.slice(found.end, to)) + (to < last ? '…' : ''),
    };
    if (text.trim() !== record.title) return sighting;
    inTitle = sighting;
  }
  return inTitle;
}
