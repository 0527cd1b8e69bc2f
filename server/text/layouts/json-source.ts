import type { Json } from '../../common/json.ts';
import { unicodeEscape } from '../../common/text.ts';
import type { DataNode } from '../documents/data.ts';
import { parseJsonData } from '../documents/json.ts';
import { Passage, type Range } from '../documents/passage.ts';

// Edits of JSON as text, which keep the spelling of all that they do not touch. A path holds keys, and places in lists.

function entriesOf(node: DataNode): [string, DataNode][] {
  return 'entries' in node ? node.entries : [];
}

/** As far as the path leads, and the keys that are left of it. */
function follow(source: string, path: string[]): { node: DataNode; rest: string[] } {
  let node = parseJsonData(Passage.of(source))!;
  for (const [at, key] of path.entries()) {
    const inner = entriesOf(node).findLast(([name]) => name === key)?.[1];
    if (!inner) return { node, rest: path.slice(at) };
    node = inner;
  }
  return { node, rest: [] };
}

function spliced(source: string, { start, end }: Range, text: string): string {
  return source.slice(0, start) + text + source.slice(end);
}

/** As PHP spells it, which is how the layout's own editor saves. */
function spelt(value: Json): string {
  return JSON.stringify(value).replaceAll(/[/\u0080-\uFFFF]/g, (sign) => (sign === '/' ? '\\/' : unicodeEscape(sign)));
}

export function sourceAt(source: string, path: string[]): string {
  const { start, end } = follow(source, path).node.range;
  return source.slice(start, end);
}

export function setAt(source: string, path: string[], value: Json): string {
  const { node, rest } = follow(source, path);
  const text = spelt(rest.reduceRight((inner, key): Json => ({ [key]: inner }), value));
  const last = rest.length > 0 ? entriesOf(node).at(-1)?.[1].range.end : undefined;
  // PHP writes an object without keys as a list, so that is replaced too.
  return last === undefined
    ? spliced(source, node.range, text)
    : spliced(source, { start: last, end: last }, `,${text.slice(1, -1)}`);
}

export function insertAt(source: string, list: string[], at: number, text: string): string {
  const { node } = follow(source, list);
  const ranges = entriesOf(node).map(([, { range }]) => range);
  if (ranges.length === 0) return spliced(source, node.range, `[${text}]`);
  const start = at === 0 ? ranges[0]!.start : ranges[at - 1]!.end;
  return spliced(source, { start, end: start }, at === 0 ? `${text},` : `,${text}`);
}

export function removeAt(source: string, path: string[]): string {
  const ranges = entriesOf(follow(source, path.slice(0, -1)).node).map(([, { range }]) => range);
  const at = Number(path.at(-1));
  const [previous, own, next] = [ranges[at - 1], ranges[at]!, ranges[at + 1]];
  return spliced(
    source,
    previous ? { start: previous.end, end: own.end } : { start: own.start, end: next?.start ?? own.end },
    '',
  );
}
