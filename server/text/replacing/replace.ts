import { type Document, spansOfEdits } from '../documents/document.ts';
import { SEALED } from '../documents/encodings.ts';
import type { Part } from '../documents/part.ts';
import { type Hit, hitsIn, type PartRange } from '../matching/search.ts';
import { firstWhere } from '../offset-map.ts';
import type { TextSpan } from '../spans.ts';
import { linkAround, spellInLink } from './links.ts';
import type { Replacement } from './replacement.ts';

/** Why a match was left alone. `no_room` is a place that cannot hold the new text, such as an unquoted attribute. */
export type Obstacle = 'across_markup' | 'base64' | 'unknown_role' | 'no_room' | 'address' | 'setting' | 'markup';

export interface Replaced {
  /** Of the document's source. */
  spans: TextSpan[];
  changed: number;
  leftAlone: Map<Obstacle, number>;
}

type Edit = PartRange & { text: string };

function obstacleIn({ role, passage }: Part): Obstacle | undefined {
  if (passage.encoding === SEALED) return 'base64';
  if (role === undefined) return 'unknown_role';
  return role === 'prose' || role === 'address' ? undefined : 'setting';
}

/** Letters that happen to stand in base64 are no word. */
function base64Test({ parts }: Document): (hit: Hit) => boolean {
  const runs = parts.flatMap(({ passage }) => (passage.encoding === SEALED ? passage.stored : []));
  runs.sort((a, b) => a.start - b.start);
  return ({ part, stored }) => {
    const run = runs[firstWhere(runs.length, (index) => (runs[index]?.end ?? 0) > stored.start)];
    return run !== undefined && part?.passage.encoding !== SEALED && run.start <= stored.start && stored.end <= run.end;
  };
}

function textOf({ part, start, end }: PartRange): string {
  return part.text.slice(start, end);
}

function editsOf(hit: Hit, { find, replace, finder, changedWords }: Replacement): Edit[] | Obstacle {
  if (!hit.part) return 'markup';
  const obstacle = obstacleIn(hit.part);
  if (obstacle) return obstacle;
  const whole = hit.placeOf(0, finder.folded.length);
  const isPlain = whole?.part.passage.isPlainAt(whole);
  const link = whole && linkAround(whole);
  if (whole && link !== undefined) {
    const text = spellInLink(link, textOf(whole), find, replace);
    return text === undefined ? 'address' : isPlain ? [{ ...whole, text }] : 'across_markup';
  }
  if (isPlain && whole && textOf(whole) === find) return [{ ...whole, text: replace }];

  const edits: Edit[] = [];
  for (const { start, end, text } of changedWords) {
    // Words put before a match go with its first character, and not with what stands before it.
    const first = end === 0 ? hit.placeOf(0, finder.folded.startsWith("''") ? 2 : 1) : undefined;
    const range = end === 0 ? first : hit.placeOf(start, end);
    if (!range?.part.passage.isPlainAt(range)) return 'across_markup';
    if (textOf(range).includes('\n') && !find.includes('\n')) return 'across_markup';
    edits.push({ ...range, text: first ? text + textOf(first) : text });
  }
  return edits;
}

/**
 * Replaces a text in the words and addresses of a document, spelt as each place needs.
 * Undefined, before any text is made, where more than `most` matches would change.
 */
export function replaceIn(document: Document, replacement: Replacement, most = Infinity): Replaced | undefined {
  const leftAlone = new Map<Obstacle, number>();
  const leave = (obstacle: Obstacle, count = 1): void =>
    void leftAlone.set(obstacle, (leftAlone.get(obstacle) ?? 0) + count);
  const byPart = new Map<Part, { part: Part; spans: TextSpan[]; matches: number }>();
  const isInBase64 = base64Test(document);
  let changed = 0;
  for (const hit of hitsIn(document, replacement.finder)) {
    const edits = isInBase64(hit) ? 'markup' : editsOf(hit, replacement);
    if (edits !== 'base64' && document.role === undefined) leave('unknown_role');
    else if (typeof edits === 'string') leave(edits);
    else if (++changed > most) return undefined;
    else {
      for (const [index, { part, start, end, text }] of edits.entries()) {
        const entry = byPart.get(part) ?? { part, spans: [], matches: 0 };
        byPart.set(part, entry).get(part)?.spans.push({ start, end, text });
        if (index === 0) entry.matches++;
      }
    }
  }
  for (const { part, spans, matches } of byPart.values()) {
    if (!part.passage.encoding.accepts || part.passage.lift(spans)) continue;
    byPart.delete(part);
    leave('no_room', matches);
    changed -= matches;
  }
  const spans = spansOfEdits([...byPart.values()]);
  if (!spans) leave('no_room', changed);
  return { spans: spans ?? [], changed: spans ? changed : 0, leftAlone };
}
