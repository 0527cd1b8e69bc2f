import type { TextSpan } from './spans.ts';

/** Leads from a place in a rewritten text back to the text that it was made from. */
export class OffsetMap {
  readonly #spans: TextSpan[];
  /** Where the text of each span starts in the rewritten text. */
  readonly #starts: number[] = [];

  /** `spans` are what was rewritten, in order. */
  constructor(spans: TextSpan[]) {
    this.#spans = spans;
    let shift = 0;
    for (const { start, end, text } of spans) {
      this.#starts.push(start + shift);
      shift += text.length - (end - start);
    }
  }

  /** What was dropped at either edge of the range is left outside it. An empty range follows the character before it. */
  back(start: number, end: number): { start: number; end: number; cutsSpan: boolean } {
    const to = this.#place(end, this.#lastBefore(end), 'end');
    const from = start === end ? to : this.#place(start, this.#lastBefore(start + 1), 'start');
    return { start: from.at, end: to.at, cutsSpan: from.isInside || to.isInside };
  }

  #lastBefore(place: number): number {
    return countBelow(this.#starts, place) - 1;
  }

  #place(place: number, index: number, edge: 'start' | 'end'): { at: number; isInside: boolean } {
    const span = this.#spans[index];
    if (!span) return { at: place, isInside: false };
    const into = place - (this.#starts[index] as number);
    if (into >= span.text.length) return { at: span.end + into - span.text.length, isInside: false };
    return { at: span[edge], isInside: into > 0 };
  }
}

/** The first index below `length` from which `holds` is true on, or `length`. */
export function firstWhere(length: number, holds: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many of the sorted numbers are less than `limit`. */
export function countBelow(sorted: number[], limit: number): number {
  return firstWhere(sorted.length, (index) => (sorted[index] as number) >= limit);
}

/** The spans of `text.replace(pattern, rewrite)`, for a text that starts at `offset`. */
export function spansOfRewrite(
  text: string,
  pattern: RegExp,
  rewrite: (token: string) => string,
  offset = 0,
): TextSpan[] {
  const spans: TextSpan[] = [];
  for (const { 0: token, index } of text.matchAll(pattern)) {
    const rewritten = rewrite(token);
    if (rewritten !== token) spans.push({ start: offset + index, end: offset + index + token.length, text: rewritten });
  }
  return spans;
}
