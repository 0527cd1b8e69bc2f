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

/** The spans that turn the edited text back into `text`. */
export function invertSpans(text: string, spans: TextSpan[]): TextSpan[] {
  let shift = 0;
  return spans.map((span) => {
    const start = span.start + shift;
    shift += span.text.length - (span.end - span.start);
    return { start, end: start + span.text.length, text: text.slice(span.start, span.end) };
  });
}
