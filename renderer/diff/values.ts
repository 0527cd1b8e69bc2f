import type { Json } from '../../server/common/json.ts';
import { isEmpty, sameValue } from '../../server/sites/contract/values.ts';
import { readDocument } from '../../server/text/documents/document.ts';
import { looksLikeJson } from '../../server/text/documents/json.ts';
import { looksSerialised } from '../../server/text/documents/serialised.ts';
import type { ShownField } from '../../server/writes/model/change.ts';
import type { Texts } from './comparing/compare.ts';

export function asText(value: Json | undefined): string {
  if (value == null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}

export function asList(value: Json | undefined): Json[] {
  return [value ?? []].flat().filter((item) => item !== '');
}

/** Hebrew in an address or a slug is stored as %d7%a9. Only letters are read back, so no escape can pose as a / or a mark. */
export function withLetters(address: string): string {
  return address.replace(/%[cd][\da-f]%[89ab][\da-f]/gi, (escaped) => {
    const letter = new URLSearchParams(`a=${escaped}`).get('a')!;
    return /[\u05D0-\u05EA\u0621-\u064A]/.test(letter) ? letter : escaped;
  });
}

/** WordPress writes "no picture" and "no parent" as 0. */
export function isUnset({ type }: ShownField, value: Json | undefined): boolean {
  return isEmpty(value) || ((type === 'file' || type === 'reference') && sameValue(value, 0));
}

/** Compared by its words, where any other value is shown whole. */
export function isText({ type, multiple }: ShownField): boolean {
  return ['text', 'html', 'json', 'widget'].includes(type) && !multiple;
}

/** WordPress prints a title as HTML, although it is typed as one line. */
export function holdsHtml({ type, role }: ShownField): boolean {
  return type === 'html' || (type === 'text' && role === 'document');
}

/** JSON or PHP's serialised data, stored as such or as text. */
export function isData(value: Json | undefined): boolean {
  if (typeof value !== 'string') return typeof value === 'object' && value !== null;
  return (looksLikeJson(value) || looksSerialised(value)) && readDocument(value, undefined).format !== 'broken';
}

export function textsOf(field: ShownField, before: Json | undefined, after: Json | undefined): Texts {
  const texts = { before: asText(before), after: asText(after) };
  const sides = [before, after].filter((side) => !isEmpty(side));
  if (sides.length > 0 && sides.every(isData)) return { ...texts, form: 'data' };
  const isHtml = field.type === 'html' || (holdsHtml(field) && /<|&#?\w+;/.test(texts.before + texts.after));
  return { ...texts, form: isHtml ? 'html' : 'plain' };
}

/** A slug or an address is read with its letters, unless the change lies in their spelling alone. */
export function readable(texts: Texts): Texts {
  if (texts.form !== 'plain' || /\s/.test(texts.before + texts.after)) return texts;
  const read = { ...texts, before: withLetters(texts.before), after: withLetters(texts.after) };
  return read.before === read.after && texts.before !== texts.after ? texts : read;
}
