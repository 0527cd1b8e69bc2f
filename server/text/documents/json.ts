import { parseJson } from '../../common/json.ts';
import { type DataNode, MAX_DATA_DEPTH } from './data.ts';
import { type Encoding, JSON_STRING, PHP_JSON_STRING, scalar } from './encodings.ts';
import type { Passage } from './passage.ts';

const JSON_SCALAR = scalar(/^(?:-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null)$/);

/** Whether it is meant as JSON, valid or not. A shortcode starts with a bracket too. */
export function looksLikeJson(text: string): boolean {
  return (
    /^\s*(?:(?:\[\s*)*\{\s*"[^"]*"\s*:|\[\s*\{)/.test(text) || (/^\s*[[{]/.test(text) && parseJson(text) !== undefined)
  );
}

function endOfString(json: string, start: number): number {
  for (let end = json.indexOf('"', start); ; end = json.indexOf('"', end + 1)) {
    let slashes = 0;
    while (json[end - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return end;
  }
}

/** Undefined for what is not JSON. New text is spelt as `strings`, or else as the rest seems to be. */
export function parseJsonData(passage: Passage, strings?: Encoding): DataNode | undefined {
  const json = passage.text;
  if (parseJson(json) === undefined) return undefined;
  const encoding = strings ?? (json.includes('\\/') ? PHP_JSON_STRING : JSON_STRING);
  const top = { entries: [] as [string, DataNode][], isList: true, range: { start: 0, end: json.length } };
  const open = [top];
  let key: string | undefined;
  const tokens = /["[\]{}]|[^\s"[\]{},:]+/g;
  for (let token = tokens.exec(json); token; token = tokens.exec(json)) {
    const parent = open.at(-1) as typeof top;
    const range = { start: token.index, end: tokens.lastIndex };
    let node: DataNode;
    if (token[0] === ']' || token[0] === '}') {
      parent.range.end = range.end;
      open.pop();
      continue;
    } else if (token[0] === '[' || token[0] === '{') {
      node = { entries: [], isList: token[0] === '[', range };
      if (open.push(node) > MAX_DATA_DEPTH) return undefined;
    } else if (token[0] === '"') {
      const end = endOfString(json, tokens.lastIndex);
      node = { passage: passage.slice(tokens.lastIndex, end, encoding), isText: true, range };
      tokens.lastIndex = range.end = end + 1;
      if (!parent.isList && key === undefined) {
        key = node.passage.text;
        continue;
      }
    } else node = { passage: passage.slice(token.index, tokens.lastIndex, JSON_SCALAR), isText: false, range };
    parent.entries.push([key ?? String(parent.entries.length), node]);
    key = undefined;
  }
  return top.entries[0]?.[1];
}
