import type { Json } from '../../common/json.ts';
import type { Role } from '../role.ts';
import { applySpans, sharedEnds, type TextSpan } from '../spans.ts';
import { isAddress } from './addresses.ts';
import { base64In } from './base64.ts';
import { readData } from './data.ts';
import { HTML_TEXT } from './encodings.ts';
import { looksLikeHtml, readHtml } from './html.ts';
import { looksLikeJson, parseJsonData } from './json.ts';
import type { Part, PartSink, Place } from './part.ts';
import { Passage, storedSpans } from './passage.ts';
import { looksSerialised, parseSerialised } from './serialised.ts';

/** `broken` is meant as JSON or serialised data and does not parse, so it is one part of unknown role. */
export type Format = 'plain' | 'html' | 'json' | 'serialised' | 'broken';

export interface Document {
  /** The stored text, or the JSON of a value that is not text. Every range and span is placed in it. */
  source: string;
  isData: boolean;
  format: Format;
  /** The field's role. Without one, its parts say what they seem to hold, and nothing may be replaced in them. */
  role: Role | undefined;
  parts: Part[];
  /** How many parts are meant as data and do not parse, a block's settings included. No change should add to them. */
  brokenParts: number;
  root: Passage;
}

/** Changes to a part's text, in order, or the whole of its new text. */
export type PartEdit = { part: Part; spans: TextSpan[] } | { part: Part; text: string };

const MAX_NESTED_PASSAGES = 16;

class PartList implements PartSink {
  readonly parts: Part[] = [];
  brokenParts = 0;

  add(passage: Passage, { path, label, within }: Place, role: Part['role'], flows?: boolean): void {
    this.parts.push({ path, label, within, role, text: passage.text, flows, passage });
    for (const [index, sealed] of base64In(passage).entries()) {
      const place = { path: `${path}/~base64-${index}`, label: 'base64', within };
      this.parts.push({ ...place, role: undefined, text: sealed.text, flows: undefined, passage: sealed });
    }
  }

  addBroken(passage: Passage, place: Place): void {
    this.brokenParts++;
    this.add(passage, place, undefined);
  }

  read(passage: Passage, place: Place, role: Role | undefined, isData = false): Format {
    const { text } = passage;
    const isTooDeep = passage.depth > MAX_NESTED_PASSAGES;
    const format = isData || looksLikeJson(text) ? 'json' : looksSerialised(text) ? 'serialised' : undefined;
    const data =
      !format || isTooDeep ? undefined : format === 'json' ? parseJsonData(passage) : parseSerialised(passage);
    if (format && data) {
      readData(data, place, role, this);
      return format;
    }
    if (format || isTooDeep) {
      this.addBroken(passage, place);
      return 'broken';
    }
    if ((role === 'document' || role === 'prose') && isAddress(text) && !/[<>]|&#?\w+;/.test(text)) {
      this.add(passage, place, 'address');
      return 'plain';
    }
    const mayBeHtml = role === 'prose' || (role === undefined && !passage.parent);
    if (role === 'document' || (mayBeHtml && looksLikeHtml(text))) {
      readHtml(passage, place, this);
      return 'html';
    }
    // Whatever it holds, it may be shown as HTML, and has to be found as it is shown.
    this.add(
      role === undefined && text.includes('&') ? passage.slice(0, text.length, HTML_TEXT) : passage,
      place,
      role,
    );
    return 'plain';
  }
}

/** Reads a field's value into its parts, through every format that is nested in it. It never fails. */
export function readDocument(value: Json | undefined, role: Role | undefined): Document {
  const isData = typeof value !== 'string';
  const source = isData ? JSON.stringify(value ?? null) : value;
  const [list, root] = [new PartList(), Passage.of(source)];
  const format = value == null ? 'plain' : list.read(root, { path: '', label: 'text' }, role, isData);
  return { source, isData, format, role, parts: list.parts, brokenParts: list.brokenParts, root };
}

/** The one span between what two texts start and end with. */
function differenceOf(before: string, after: string): TextSpan[] {
  if (before === after) return [];
  const [old, now] = [Array.from(before), Array.from(after)];
  const [head, tail] = sharedEnds(old, now);
  const start = old.slice(0, head).join('').length;
  const kept = old.slice(old.length - tail).join('').length;
  return [{ start, end: before.length - kept, text: after.slice(start, after.length - kept) }];
}

/**
 * The spans of the source that make these edits, each spelt as its place needs, with the lengths of serialised data.
 * Undefined where an edit runs across a tag, or its place cannot hold it: words in a number, anything in base64.
 */
export function spansOfEdits(edits: PartEdit[]): TextSpan[] | undefined {
  return storedSpans(
    edits.map((edit) => [edit.part.passage, 'spans' in edit ? edit.spans : differenceOf(edit.part.text, edit.text)]),
  );
}

/** The field's value once spans of the source are applied. */
export function valueWith({ source, isData }: Document, spans: TextSpan[]): Json {
  const text = applySpans(source, spans);
  return isData ? (JSON.parse(text) as Json) : text;
}

/** The value with these parts changed and every other byte kept. Undefined as for {@link spansOfEdits}. */
export function writeParts(document: Document, edits: PartEdit[]): Json | undefined {
  const spans = spansOfEdits(edits);
  return spans && valueWith(document, spans);
}
