import { occurrences } from './occurrences.ts';
import { Paragraphs } from './paragraphs.ts';

/** Replaces the text from `start` up to `end`. */
export type TextSpan = { start: number; end: number; text: string };

/** Each text that is looked for takes a pass over the whole field. */
const MAX_SEARCHED_CHARACTERS = 200_000_000;

export function applySpans(text: string, spans: TextSpan[]): string {
  let position = 0;
  let result = '';
  for (const span of spans) {
    result += text.slice(position, span.start) + span.text;
    position = span.end;
  }
  return result + text.slice(position);
}

/** The spans that turn the edited text back into `text`. */
export function invertSpans(text: string, spans: TextSpan[]): TextSpan[] {
  let shift = 0;
  return spans.map((span) => {
    const start = span.start + shift;
    shift += span.text.length - (span.end - span.start);
    return { start, end: start + span.text.length, text: text.slice(span.start, span.end) };
  });
}

function inOrder(spans: TextSpan[]): TextSpan[] | undefined {
  const sorted = spans.toSorted((a, b) => a.start - b.start || a.end - b.end);
  return sorted.every((span, index) => span.start >= (sorted[index - 1]?.end ?? 0)) ? sorted : undefined;
}

/**
 * Moves spans of `before` onto `present`, provided that the paragraphs they touch are unchanged.
 * A paragraph that stands twice is told apart by its neighbours, which must then be unchanged too.
 */
export function rebaseSpans(before: string, spans: TextSpan[], present: string): TextSpan[] | undefined {
  if (before === present) return spans;
  if (before === '') return undefined;
  const [then, now] = [new Paragraphs(before), new Paragraphs(present)];
  const { edges } = then;
  const moved: TextSpan[] = [];
  let first = 0;
  // The paragraphs that were last found unchanged serve every span inside them.
  let unchanged = { from: 0, to: 0, shift: 0 };
  for (const span of spans) {
    while ((edges[first + 1] ?? Infinity) <= span.start) first++;
    let last = first;
    while ((edges[last] ?? Infinity) < span.end) last++;
    let isPlaced = span.start >= unchanged.from && span.start < unchanged.to && span.end <= unchanged.to;
    for (let reach = 0; !isPlaced; reach = reach * 2 + 1) {
      const [firstEdge, lastEdge] = [Math.max(0, first - reach), Math.min(last + reach, edges.length - 1)];
      const [from, to] = [edges[firstEdge] as number, edges[lastEdge] as number];
      if (to - from < before.length) {
        if (before.slice(from, to).trim() === '') continue;
        const twins = then.placesOf(then, firstEdge, lastEdge);
        if (!twins) return undefined;
        if (twins.length > 1) continue;
      }
      const [at, another] = now.placesOf(then, firstEdge, lastEdge) ?? [];
      if (at === undefined || another !== undefined) return undefined;
      [unchanged, isPlaced] = [{ from, to, shift: at - from }, true];
    }
    moved.push({ ...span, start: span.start + unchanged.shift, end: span.end + unchanged.shift });
  }
  return inOrder(moved);
}

/** Moves spans by their own text alone, for a person who has seen that the paragraphs around them changed. */
export function refindSpans(before: string, spans: TextSpan[], present: string): TextSpan[] | undefined {
  const moved: TextSpan[] = [];
  const groups = Map.groupBy(spans, ({ start, end }) => before.slice(start, end));
  if (groups.size * (before.length + present.length) > MAX_SEARCHED_CHARACTERS) return undefined;
  for (const [part, group] of groups) {
    if (part === '') return undefined;
    const [then, now] = [occurrences(before, part), occurrences(present, part)];
    if (then.length !== now.length) return undefined;
    const starts = new Map(then.map((at, index) => [at, now[index] as number]));
    for (const span of group) {
      const start = starts.get(span.start) as number;
      moved.push({ start, end: start + part.length, text: span.text });
    }
  }
  return inOrder(moved);
}
