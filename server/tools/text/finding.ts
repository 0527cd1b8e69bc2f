import type { JsonObject } from '../../common/json.ts';
import { SEALED } from '../../text/documents/encodings.ts';
import type { Range } from '../../text/documents/passage.ts';
import { Finder } from '../../text/matching/finder.ts';
import { hitsIn } from '../../text/matching/search.ts';
import type { Search } from '../site-search.ts';
import { documentsOf, inTurns } from './record-documents.ts';

const SNIPPETS_A_FIELD = 3;
const SNIPPET_MARGIN = 50;
/** A match may run across any amount of markup. */
const MAX_SNIPPET_LENGTH = 12_500;

function snippetOf(source: string, { start, end }: Range): string {
  return source
    .slice(Math.max(0, start - SNIPPET_MARGIN), Math.min(end, start + MAX_SNIPPET_LENGTH) + SNIPPET_MARGIN)
    .replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
}

/** One entry for each field that holds the text. */
export async function matchesIn(found: Search['found'], text: string): Promise<JsonObject[]> {
  const finder = new Finder(text, 'loose');
  const matches: JsonObject[] = [];
  for await (const { panel, record } of inTurns(found)) {
    for (const { field, document, isDisplayOnly } of documentsOf(panel.schema, record)) {
      const snippets: string[] = [];
      let [count, inBase64] = [0, 0];
      for (const { stored, part } of hitsIn(document, finder)) {
        const isSealed = part?.passage.encoding === SEALED;
        if (isSealed) inBase64++;
        if (count++ < SNIPPETS_A_FIELD)
          snippets.push(snippetOf(document.source, isSealed ? { start: stored.start, end: stored.start } : stored));
      }
      if (count === 0) continue;
      const place = { panel: panel.address.panel, id: record.id, title: record.title, field: field.name };
      matches.push({
        ...place,
        count,
        snippets,
        in_base64: inBase64 || undefined,
        display_only: isDisplayOnly || undefined,
      });
    }
  }
  return matches;
}
