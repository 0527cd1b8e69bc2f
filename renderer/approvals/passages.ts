import type { Row } from '../diff/compare-lines.ts';
import { type Run, textOf } from '../diff/lines.ts';

/** A line of the text under correction: its words and tags, each typed in apart, and the line end that follows. */
export interface Passage {
  runs: Run[];
  end: string;
}

/** What was typed, by passage and then by run. */
export type Typed = Record<number, Record<number, string>>;

/** The browser pads a line break at the end of a run with one that cannot be seen or deleted, so none is taken there. */
function linesIn(typed: string): string[] {
  const lines = typed.split(/\r?\n/);
  return lines.slice(0, lines.findLastIndex(Boolean) + 1);
}

/** The row's side after the change. A removed row has none. */
export function passageOf({ pieces }: Row): Passage {
  const runs: Run[] = [];
  for (const { text, look, fate } of pieces) {
    if (fate === 'removed') continue;
    const last = runs.at(-1);
    if (last && last.look.markup === look.markup) last.text += text;
    else runs.push({ text, look });
  }
  const last = runs.at(-1);
  const end = /\r?\n$/.exec(last?.text ?? '')?.[0] ?? '';
  if (last && end) last.text = last.text.slice(0, -end.length);
  const filled = runs.filter(({ text }) => text);
  return { runs: filled.length > 0 ? filled : [{ text: '', look: {} }], end };
}

/** The whole text again. Only the runs that were typed in can differ, and a line that was emptied goes with its end. */
export function withTyped(passages: Passage[], typed: Typed): string {
  const usualEnd = passages.find(({ end }) => end)?.end ?? '\n';
  return passages
    .map(({ runs, end }, at) => {
      const line = runs
        .map(({ text }, run) => {
          const own = typed[at]?.[run];
          return own === undefined ? text : linesIn(own).join(usualEnd);
        })
        .join('');
      return line === '' && textOf(runs) !== '' ? '' : line + end;
    })
    .join('');
}
