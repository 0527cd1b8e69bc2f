import { type DataNode, type DataValue, MAX_DATA_DEPTH } from './data.ts';
import { type Encoding, scalar, SERIALISED_STRING } from './encodings.ts';
import type { Passage } from './passage.ts';

const SCALARS: Record<string, Encoding> = { i: scalar(/^-?\d+$/), d: scalar(/^-?\d+(?:\.\d+)?$/) };

/** Whether it is meant as the output of PHP's `serialize()`, valid or not. */
export function looksSerialised(text: string): boolean {
  return /^(?:a:\d+:\{|[OCs]:\d+:")/.test(text);
}

/** Where that many bytes of UTF-8 end. */
function endOfBytes(text: string, start: number, bytes: number): number {
  let [at, left] = [start, bytes];
  while (left > 0 && at < text.length) {
    const point = text.codePointAt(at) as number;
    left -= point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    at += point < 0x10000 ? 1 : 2;
  }
  return left === 0 ? at : text.length;
}

/** Undefined for data that PHP would not read back, or that holds an object in a format of its own. */
export function parseSerialised(passage: Passage): DataNode | undefined {
  const { text } = passage;
  let at = 0;

  function take(pattern: RegExp): string[] | undefined {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match ?? undefined;
  }

  function readString(digits: string): DataValue | undefined {
    const [start, end] = [at, endOfBytes(text, at, Number(digits))];
    if (!text.startsWith('";', end)) return undefined;
    at = end + 2;
    const byteCount = { start: start - 2 - digits.length, end: start - 2 };
    return { passage: passage.slice(start, end, SERIALISED_STRING, { byteCount }), isText: true };
  }

  function readEntries(count: number, depth: number): DataValue | undefined {
    const entries: [string, DataNode][] = [];
    let isList = true;
    while (entries.length < count) {
      const key = readValue(MAX_DATA_DEPTH);
      const value = key && readNode(depth + 1);
      if (!value || !('passage' in key)) return undefined;
      isList &&= !key.isText;
      // The name of a property that is not public follows its class and a NUL.
      entries.push([key.passage.text.slice(key.passage.text.lastIndexOf('\0') + 1), value]);
    }
    return take(/\}/y) && { entries, isList };
  }

  function readNode(depth: number): DataNode | undefined {
    const start = at;
    const value = readValue(depth);
    return value && { ...value, range: { start, end: at } };
  }

  function readValue(depth: number): DataValue | undefined {
    const digits = take(/s:(\d+):"/y)?.[1];
    if (digits) return readString(digits);
    const [, kind = '', number = ''] = take(/([id]):([^;]{1,400});/y) ?? [];
    if (kind) return { passage: passage.slice(at - 1 - number.length, at - 1, SCALARS[kind]), isText: false };
    if (take(/N;|[bRr]:\d+;|E:\d+:"[^"]*";/y)) return { entries: [], isList: true };
    const count = depth < MAX_DATA_DEPTH ? take(/(?:a|O:\d+:"[^"]*"):(\d+):\{/y)?.[1] : undefined;
    return count === undefined ? undefined : readEntries(Number(count), depth);
  }

  const root = readNode(0);
  return at === text.length ? root : undefined;
}
