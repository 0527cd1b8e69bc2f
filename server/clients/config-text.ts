import { createScanner, getNodeValue, parseTree, visit, type Node } from 'jsonc-parser';
import type { Json, JsonObject } from '../common/json.ts';

// jsonc-parser's own `modify` reformats neighbouring lines and drops comments next to a removed entry,
// so the edits here are plain splices at the offsets that it reports.

export const MAX_CONFIG_DEPTH = 200;

const SYNTAX = { allowTrailingComma: true, allowEmptyContent: true };

export class ConfigSyntaxError extends Error {
  readonly line: number;

  constructor(text: string, offset: number) {
    super('The settings cannot be parsed.');
    this.line = text.slice(0, offset).split(/\r\n?|\n/).length;
  }
}

function objectAt(text: string, node: Node | undefined): Node | undefined {
  if (node && node.type !== 'object') throw new ConfigSyntaxError(text, node.offset);
  return node;
}

function parseRoot(text: string): Node | undefined {
  const source = text.replace(/^\uFEFF/, ' ');
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > MAX_CONFIG_DEPTH) throw new ConfigSyntaxError(text, offset);
  };
  const leave = (): void => {
    depth--;
  };
  const onError = (_code: unknown, offset: number): never => {
    throw new ConfigSyntaxError(text, offset);
  };
  visit(source, { onObjectBegin: enter, onArrayBegin: enter, onObjectEnd: leave, onArrayEnd: leave, onError }, SYNTAX);
  return objectAt(text, parseTree(source, undefined, SYNTAX));
}

/** Of a key that is given twice, clients read the last. */
function propertyOf(object: Node | undefined, key: string): Node | undefined {
  return object?.children?.findLast((property) => property.children?.[0]?.value === key);
}

function sectionOf(text: string, root: Node | undefined, section: string): Node | undefined {
  return objectAt(text, propertyOf(root, section)?.children?.[1]);
}

function splice(text: string, start: number, end: number, insert = ''): string {
  return text.slice(0, start) + insert + text.slice(end);
}

function insertFirst(text: string, object: Node, depth: number, key: string, value: Json): string {
  const eol = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const property = `\n${JSON.stringify(key)}: ${JSON.stringify(value, null, indent)}`;
  const comma = object.children?.length ? ',' : '';
  const closingLine = object.length === '{}'.length ? eol + indent.repeat(depth - 1) : '';
  const at = object.offset + 1;
  return splice(text, at, at, property.replaceAll('\n', eol + indent.repeat(depth)) + comma + closingLine);
}

function commaAfter(text: string, node: Node | undefined): number | undefined {
  if (!node) return undefined;
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function removeProperty(text: string, object: Node, property: Node): string {
  const end = property.offset + property.length;
  const before = text.slice(object.offset, property.offset).trimEnd();
  // The line break in front stays where it may be what ends a comment.
  const start = before.slice(before.lastIndexOf('\n') + 1).includes('//')
    ? property.offset
    : object.offset + before.length;
  const ownComma = commaAfter(text, property);
  if (ownComma !== undefined) return splice(splice(text, ownComma, ownComma + 1), start, end);

  const earlierComma = commaAfter(text, object.children?.at(-2));
  if (earlierComma !== undefined) return splice(splice(text, start, end), earlierComma, earlierComma + 1);

  const closingBrace = object.offset + object.length - 1;
  const isEmptied = before === '{' && text.slice(end, closingBrace).trim() === '';
  return splice(text, start, isEmptied ? closingBrace : end);
}

export function entriesIn(text: string, section: string): JsonObject {
  const node = sectionOf(text, parseRoot(text), section);
  return node ? (getNodeValue(node) as JsonObject) : {};
}

export function withoutEntry(text: string, section: string, name: string): string {
  const object = sectionOf(text, parseRoot(text), section);
  const property = propertyOf(object, name);
  return object && property ? withoutEntry(removeProperty(text, object, property), section, name) : text;
}

/** Adds an entry under a name that is not in use. Every byte of `text` stays. */
export function withEntry(text: string, section: string, name: string, entry: Json): string {
  const root = parseRoot(text);
  if (!root) return withEntry(`${text}${text.trim() ? '\n' : ''}{}\n`, section, name, entry);
  const object = sectionOf(text, root, section);
  return object ? insertFirst(text, object, 2, name, entry) : insertFirst(text, root, 1, section, { [name]: entry });
}
