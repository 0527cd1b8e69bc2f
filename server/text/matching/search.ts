import type { Document } from '../documents/document.ts';
import type { Part } from '../documents/part.ts';
import type { Range } from '../documents/passage.ts';
import { countBelow } from '../offset-map.ts';
import type { Finder, Match } from './finder.ts';
import { type Reading, readingOf } from './reading.ts';

/** A range of one part's text. */
export type PartRange = Range & { part: Part };

export interface Hit {
  /** Where it is in the document's source. */
  stored: Range;
  /** The part in which it starts. Absent where it is in no part's text: in a tag, a key or the name of a shortcode. */
  part?: Part;
  /** As `Match.placeOf`, and undefined too for a stretch that is not within one part. */
  placeOf(start: number, end: number): PartRange | undefined;
}

/** A place between two parts counts as the end of the first. */
function partAt({ parts, starts }: Reading, place: number): { part: Part; offset: number } {
  const index = countBelow(starts, place + 1) - 1;
  return { part: parts[index] as Part, offset: starts[index] as number };
}

function hitOf(reading: Reading, match: Match): Hit {
  const storedIn = ({ part, offset }: ReturnType<typeof partAt>): Range => {
    const within = (place: number): number => Math.min(Math.max(place - offset, 0), part.text.length);
    return part.passage.storedRange({ start: within(match.start), end: within(match.end) });
  };
  const [first, last] = [partAt(reading, match.start), partAt(reading, match.end - 1)];
  const stored = storedIn(first);
  return {
    stored: first.part === last.part ? stored : { start: stored.start, end: Math.max(stored.end, storedIn(last).end) },
    part: first.part,
    placeOf(from, to) {
      const range = match.placeOf(from, to);
      if (!range) return undefined;
      const { part, offset } = partAt(reading, range.start);
      const isWithin = range.end <= offset + part.text.length;
      return isWithin ? { part, start: range.start - offset, end: range.end - offset } : undefined;
    },
  };
}

/** The matches in what a reader sees, and after them those that are only in the markup. */
export function* hitsIn(document: Document, finder: Finder): Generator<Hit> {
  const reading = readingOf(document);
  const seen: Range[] = [];
  for (const match of finder.matchesIn(reading.text)) {
    const hit = hitOf(reading, match);
    seen.push(hit.stored);
    yield hit;
  }
  if (reading.text === document.source) return;
  seen.sort((a, b) => a.start - b.start);
  let next = 0;
  for (const { start, end } of finder.matchesIn(document.source)) {
    while ((seen[next]?.end ?? Infinity) <= start) next++;
    if ((seen[next]?.start ?? Infinity) >= end) yield { stored: { start, end }, placeOf: () => undefined };
  }
}
