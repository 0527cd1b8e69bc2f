import { decodeHTML } from 'entities/decode';
import type { Mark, Node } from 'prosemirror-model';
import { withLetters } from '../../diff/values.ts';
import { fileNameIn, shortcodesIn } from '../../diff/names.ts';
import { type Fixture, schema } from './schema.ts';
import type { Token } from './tokens.ts';

const ENTITY = String.raw`&#?\w{1,32};`;
const SPELT_IN_HTML = new RegExp(String.raw`(${ENTITY}|\r?\n[ \t]*|[&<>])`);
const SPELT_IN_TEXT = new RegExp(String.raw`(${ENTITY}|\r?\n|%[cd][\da-f]%[89ab][\da-f])`, 'i');

export interface Reading {
  isHtml: boolean;
  /** A line end in the source is one on the page. */
  keepsLines: boolean;
}

export function readText(source: string, marks: readonly Mark[], { isHtml, keepsLines }: Reading): Node[] {
  return source.split(isHtml ? SPELT_IN_HTML : SPELT_IN_TEXT).flatMap((part, index) => {
    if (index % 2 === 0) return part ? schema.text(part, marks) : [];
    const isLineEnd = part.includes('\n');
    if (isLineEnd && keepsLines) return schema.nodes.lineBreak.create({ source: part }, null, marks);
    const text = isLineEnd ? ' ' : withLetters(decodeHTML(part));
    return schema.text(text, [...marks, schema.mark('spelling', { text, source: part })]);
  });
}

export function fixtureOf({ kind, tag, attributes }: Token): Fixture {
  const name = fileNameIn(attributes.get('src') ?? '');
  if (kind === 'open' && tag === 'img') return { kind: 'picture', name: attributes.get('alt') || name };
  if (kind === 'open' && tag === 'hr') return { kind: 'rule', name: '' };
  return kind === 'sealed' ? { kind: 'embed', name } : { kind: 'unseen', name: '' };
}

function readAroundShortcodes(source: string, marks: Mark[], reading: Reading): Node[] {
  let position = 0;
  const nodes = shortcodesIn(source).flatMap(({ start, end, name }) => {
    const before = readText(source.slice(position, start), marks, reading);
    const attributes = { kind: name ? 'embed' : 'unseen', name, source: source.slice(start, end) };
    position = end;
    return [...before, schema.nodes.fixture.create(attributes, null, marks)];
  });
  return [...nodes, ...readText(source.slice(position), marks, reading)];
}

/** For each opening tag that is properly closed around something, where it is closed. */
function pairsIn(tokens: Token[]): Map<number, number> {
  const pairs = new Map<number, number>();
  const open: number[] = [];
  for (const [index, { kind, tag }] of tokens.entries()) {
    if (kind === 'open' && !/^(br|img|wbr|input)$/.test(tag)) open.push(index);
    const start = open.at(-1);
    if (kind !== 'close' || start === undefined || tokens[start]!.tag !== tag) continue;
    open.pop();
    if (index > start + 1) pairs.set(start, index);
  }
  return pairs;
}

/** The inside of one passage. */
export function readWords(tokens: Token[], reading: Reading): Node[] {
  const pairs = pairsIn(tokens);
  const closings = new Set(pairs.values());
  const marks: Mark[] = [];
  return tokens.flatMap((token, order) => {
    const { kind, tag, source, attributes } = token;
    const closing = pairs.get(order);
    if (closing !== undefined) {
      const element = { tag, open: source, close: tokens[closing]!.source, order };
      const address = tag === 'a' && !marks.some(({ type }) => type.name === 'link') && attributes.get('href');
      marks.push(address ? schema.mark('link', { ...element, address }) : schema.mark('style', element));
      return [];
    }
    if (closings.has(order)) {
      marks.pop();
      return [];
    }
    const followsBreak = (at: number): string =>
      tokens[at - 1]?.tag === 'br' && tokens[at]?.kind === 'text' ? (/^\r?\n/.exec(tokens[at].source)?.[0] ?? '') : '';
    if (kind === 'text') return readAroundShortcodes(source.slice(followsBreak(order).length), marks, reading);
    if (tag === 'br') return schema.nodes.lineBreak.create({ source: source + followsBreak(order + 1) }, null, marks);
    return schema.nodes.fixture.create({ ...fixtureOf(token), source }, null, marks);
  });
}
