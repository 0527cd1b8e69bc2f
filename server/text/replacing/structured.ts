import { parseJson } from '../../common/json.ts';
import { type TextSpan, applySpans } from '../spans.ts';

/** Answers the spans for a string that stands under `key` in structured data. */
export type InnerSpans = (text: string, key: string) => TextSpan[];

const MAX_DEPTH = 64;
const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"(\s*:)?/g;

export function isJson(text: string): boolean {
  return /^\s*[[{]/.test(text) && parseJson(text) !== undefined;
}

/** Changes strings that are values, never keys or numbers. */
export function jsonSpans(
  json: string,
  offset: number,
  inner: InnerSpans,
  encode = (text: string): string => JSON.stringify(text),
): TextSpan[] {
  const spans: TextSpan[] = [];
  let key = '';
  for (const { 0: token, 1: colon, index } of json.matchAll(JSON_STRING)) {
    const text = JSON.parse(colon ? token.slice(0, -colon.length) : token) as string;
    const parts = colon ? [] : inner(text, key);
    if (colon) key = text;
    if (parts.length > 0)
      spans.push({ start: offset + index, end: offset + index + token.length, text: encode(applySpans(text, parts)) });
  }
  return spans;
}

export function looksSerialised(text: string): boolean {
  return /^(?:[aO]:\d+:[{"]|s:\d+:")/.test(text);
}

/** Changes the strings of PHP's `serialize()` together with their lengths. Data that does not parse gives no spans. */
export function serialisedSpans(text: string, inner: InnerSpans): TextSpan[] {
  const spans: TextSpan[] = [];
  let at = 0;

  function take(pattern: RegExp): string[] | undefined {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (match) at = pattern.lastIndex;
    return match ?? undefined;
  }

  function readString(): string | undefined {
    const bytes = Number(take(/s:(\d+):"/y)?.[1] ?? NaN);
    if (Number.isNaN(bytes)) return undefined;
    const value = Buffer.from(text.slice(at, at + bytes))
      .subarray(0, bytes)
      .toString();
    if (!text.startsWith(`${value}";`, at)) throw new SyntaxError();
    at += value.length + 2;
    return value;
  }

  function readValue(key: string, depth: number): void {
    const start = at;
    const value = readString();
    if (value !== undefined) {
      const changed = applySpans(value, inner(value, key));
      if (changed !== value) spans.push({ start, end: at, text: `s:${Buffer.byteLength(changed)}:"${changed}";` });
      return;
    }
    if (take(/N;|[bidRr]:[^;]{1,400};/y)) return;
    const entries = take(/(?:a|O:\d+:"[^"]*"):(\d+):\{/y)?.[1];
    if (entries === undefined || depth > MAX_DEPTH) throw new SyntaxError();
    for (let left = Number(entries); left > 0; left--) {
      const name = readString() ?? take(/i:-?\d+;/y)?.[0];
      if (name === undefined) throw new SyntaxError();
      readValue(name, depth + 1);
    }
    if (!take(/\}/y)) throw new SyntaxError();
  }

  try {
    readValue('', 0);
    return at === text.length ? spans : [];
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}
