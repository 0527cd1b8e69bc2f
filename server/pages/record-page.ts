import { asText, type Json, type JsonObject } from '../common/json.ts';
import type { Fields, PageFields } from '../sites/contract/panel.ts';
import { sameValue } from '../sites/contract/values.ts';
import { looksLikeLayout, readLayout } from '../text/layouts/elements.ts';

/** Where the panel does not tell, the page's own answer has to. */
export function isPublished({ published }: PageFields, values: Fields): boolean {
  return !published || sameValue(values[published.field], published.value);
}

/** The elements of an Elementor layout, if the value is one. */
export function layoutIn(value: Json | undefined): JsonObject[] | undefined {
  return looksLikeLayout(value) ? readLayout(value)?.map(({ data }) => data) : undefined;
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
