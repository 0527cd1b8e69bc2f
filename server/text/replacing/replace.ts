import { escapeText } from 'entities/escape';
import { isObject, type Json, textsIn } from '../../common/json.ts';
import { type TextSpan, applySpans } from '../spans.ts';
import { markupSpans } from './markup.ts';
import { countEntities, isAddress, literalSpans, mayChangeAddress, type Replacement } from './spellings.ts';
import { isJson, jsonSpans, looksSerialised, serialisedSpans } from './structured.ts';

/** Keys whose values a program reads, not a person. */
const TECHNICAL_KEY =
  /^_|^(id|name|slug|type|kind|mode|anchor|theme|area|service|orientation|rel|linkTarget|linkDestination|tagName)$|(class(Name)?|align|alignment|color|gradient|size|slug|family|position|justifyContent)$/i;
const MAX_NESTED_FORMATS = 6;

export interface Replaced {
  /** For a text; for structured data, `value` is the whole new value. */
  spans?: TextSpan[];
  value?: Json;
  changed: number;
  /** Matches in tags, scripts, addresses or keys, where replacing would break something. */
  leftAlone: number;
}

/** A literal replacement in one field's value, spelt as each place in it needs. */
export function replaceInValue(
  field: { name: string; type: string; readOnly?: boolean },
  value: Json,
  replacement: Replacement,
): Replaced {
  const { find, replace, finder } = replacement;
  let changed = 0;

  function spansIn(text: string, isHtml: boolean, depth: number): TextSpan[] {
    if (depth > MAX_NESTED_FORMATS) return [];
    const inner = (part: string, key: string): TextSpan[] =>
      TECHNICAL_KEY.test(key) ? [] : spansIn(part, false, depth + 1);
    if (looksSerialised(text)) return serialisedSpans(text, inner);
    if (isJson(text)) return jsonSpans(text, 0, inner);
    if (isHtml || /<\/[a-z]|<(br|img)\b|<!--/i.test(text)) return markupSpans(text, replacement, inner);
    if (isAddress(text) && !mayChangeAddress(text, find)) return [];
    return literalSpans(text, 0, finder, (matched) =>
      countEntities(matched) > countEntities(find) ? escapeText(replace) : replace,
    );
  }

  function inData(data: Json, key: string): Json {
    if (Array.isArray(data)) return data.map((item) => inData(item, key));
    if (isObject(data))
      return Object.fromEntries(Object.entries(data).map(([name, item]) => [name, inData(item ?? null, name)]));
    if (typeof data !== 'string' || TECHNICAL_KEY.test(key)) return data;
    const spans = spansIn(data, false, 1);
    changed += spans.length;
    return applySpans(data, spans);
  }

  const matches = textsIn(value).reduce((sum, text) => sum + finder.countIn(text), 0);
  // A slug is part of the record's address.
  if (field.readOnly || field.name === 'slug') return { changed, leftAlone: matches };
  if (typeof value !== 'string')
    return { value: inData(value, ''), changed, leftAlone: Math.max(0, matches - changed) };
  const spans = spansIn(value, field.type === 'html', 0);
  const covered = spans.reduce((sum, { start, end }) => sum + finder.countIn(value.slice(start, end)), 0);
  return { spans, changed: spans.length, leftAlone: Math.max(0, matches - covered) };
}
