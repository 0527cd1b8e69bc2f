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
