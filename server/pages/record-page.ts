import { asList, asText, isObject, type Json, type JsonObject, parseJson } from '../common/json.ts';
import type { Fields, PageFields } from '../sites/contract/panel.ts';
import { sameValue } from '../sites/contract/values.ts';

/** Where the panel does not tell, the page's own answer has to. */
export function isPublished({ published }: PageFields, values: Fields): boolean {
  return !published || sameValue(values[published.field], published.value);
}

/** The elements of an Elementor layout, if the value is one. */
export function layoutIn(value: Json | undefined): JsonObject[] | undefined {
  const data = typeof value === 'string' && value.includes('"elType"') ? parseJson(value) : value;
  const items = asList(data).filter(isObject);
  return items.length > 0 && items.every(({ elType }) => elType) ? items : undefined;
}

/** The field from which a page builder draws the record, in place of its body. */
export function layoutFieldOf(values: Fields): string | undefined {
  return Object.keys(values).find((name) => layoutIn(values[name]));
}

/** The kinds of block and widget in a record, each of which brings its own styles to a page. */
export function kindsIn(values: Fields): Set<string> {
  const text = Object.values(values)
    .map((value) => (typeof value === 'object' ? JSON.stringify(value) : asText(value)))
    .join();
  return new Set(
    text.matchAll(/<!-- wp:([\w/-]+)|"widgetType":"([\w-]+)/g).map(([, block, widget]) => block ?? widget!),
  );
}
