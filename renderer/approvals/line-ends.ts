import { diffArrays } from 'diff';

const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;

/** A text box turns every line end into \n. This gives each line that the user left alone its own end back. */
export function keepLineEnds(original: string, typed: string): string {
  const lines = original.match(LINE) ?? [];
  const usualEnd = /\r\n?|\n/.exec(original)?.[0] ?? '\n';
  const asTyped = lines.map((line) => line.replace(/\r\n?/, '\n'));
  let position = 0;
  return diffArrays(asTyped, typed.match(LINE) ?? [])
    .flatMap(({ added, removed, value }) => {
      if (added) return value.map((line) => line.replace('\n', usualEnd));
      position += value.length;
      return removed ? [] : lines.slice(position - value.length, position);
    })
    .join('');
}
