import { Parser } from 'htmlparser2';
import { type Json, type JsonObject, isObject } from '../../common/json.ts';
import { shorten } from '../../common/text.ts';

export function asText(value: Json | undefined): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

export function asObject(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function asList(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

/** Keeps no list of open tags, which takes quadratic time over tags that are never closed. */
export class FlatParser extends Parser {
  protected override isVoidElement(): boolean {
    return true;
  }
}

/** One line of what a visitor would read. */
export function plainText(html: Json | undefined, maxLength = Infinity): string {
  let text = '';
  new FlatParser({ ontext: (part) => (text += part) }).end(asText(html));
  return shorten(text.replaceAll(/\s+/g, ' ').trim(), maxLength);
}
