/** Replaces the text from `start` up to `end`. */
export type TextSpan = { start: number; end: number; text: string };

export function applySpans(text: string, spans: TextSpan[]): string {
  let position = 0;
  let result = '';
  for (const span of spans) {
    result += text.slice(position, span.start) + span.text;
    position = span.end;
  }
  return result + text.slice(position);
}

/** How many items two lists share at their start, and then at their end. */
export function sharedEnds<Item>(
  one: Item[],
  other: Item[],
  isSame: (a: Item, b: Item) => boolean = Object.is,
): [head: number, tail: number] {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && isSame(one[head]!, other[head]!)) head++;
  while (head + tail < most && isSame(one.at(-1 - tail)!, other.at(-1 - tail)!)) tail++;
  return [head, tail];
}
