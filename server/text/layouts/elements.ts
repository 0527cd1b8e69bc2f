import { asList, asObject, asText, isObject, type Json, type JsonObject, parseJson } from '../../common/json.ts';
import { roleInData } from '../documents/key-roles.ts';
import type { Role } from '../role.ts';

/** A section, column, container or widget of an Elementor layout. `path` holds the keys that lead to it. */
export type Element = {
  id: string;
  type: string;
  data: JsonObject;
  path: string[];
  parent?: Element;
  children: Element[];
};

/** A text, link or picture. `name` is its `path` in the element's settings, without the keys that only wrap a value. */
export type Setting = { name: string; path: string[]; role: Role; value: Json };

const MAX_DEPTH = 64;

export function looksLikeLayout(value: Json | undefined): value is string {
  return typeof value === 'string' && /^\s*\[\s*\{/.test(value) && value.includes('"elType"');
}

/** The outermost elements. Undefined for anything that Elementor could not draw. */
export function readLayout(source: string): Element[] | undefined {
  function read(list: Json | undefined, path: string[], parent?: Element): Element[] | undefined {
    if (!Array.isArray(list) || path.length > MAX_DEPTH * 2) return undefined;
    const elements: Element[] = [];
    for (const [at, data] of list.entries()) {
      if (!isObject(data) || !asText(data.id) || !asText(data.elType)) return undefined;
      const type = asText(data.widgetType) || asText(data.elType);
      const element: Element = { id: asText(data.id), type, data, path: [...path, String(at)], parent, children: [] };
      const children = read(data.elements ?? [], [...element.path, 'elements'], element);
      if (!children) return undefined;
      elements.push(Object.assign(element, { children }));
    }
    return elements;
  }
  return read(parseJson(source), []);
}

/** In the order of the page. */
export function allElements(elements: Element[]): Element[] {
  return elements.flatMap((element) => [element, ...allElements(element.children)]);
}

/** Elementor 4's own widgets wrap each value in `{$$type, value}`. */
export function isTyped(value: Json | undefined): value is JsonObject {
  return isObject(value) && '$$type' in value;
}

function isPicture(value: JsonObject, name: string): boolean {
  if (value.$$type === 'image-src') return true;
  return 'url' in value && 'id' in value && !('is_external' in value) && !/link|video/.test(name);
}

/** Whether the site fills it in when the page is shown, whatever it holds. */
export function isDynamic({ data }: Element, name: string): boolean {
  const [key = ''] = name.split('.');
  const settings = asObject(data.settings);
  return Boolean(asObject(settings.__dynamic__)[key]) || asObject(settings[key]).$$type === 'dynamic';
}

export function settingsOf(element: Element): Setting[] {
  function visit(value: Json | undefined, path: string[], names: string[], siblings: Set<string>): Setting[] {
    const name = names.join('.');
    if (isObject(value) && isPicture(value, name)) return [{ name, path, role: 'file', value }];
    if (isTyped(value)) return visit(value.value, [...path, 'value'], names, siblings);
    if (typeof value === 'object' && value !== null) {
      const keys = new Set(Object.keys(value));
      const entries = path.length > MAX_DEPTH ? [] : Object.entries(value);
      return entries.flatMap(([key, inner]) => visit(inner, [...path, key], [...names, key], keys));
    }
    if (typeof value !== 'string') return [];
    const keys = names.filter((key) => !/^\d+$/.test(key));
    const role = roleInData({ keys, siblings, within: element.type }, value, true);
    return role === 'prose' || role === 'document' || role === 'address' ? [{ name, path, role, value }] : [];
  }
  return visit(element.data.settings, [], [], new Set()).filter(({ name }) => !isDynamic(element, name));
}

/** A picture's storage id and address, as far as it has them. */
export function pictureIn(value: Json): { id?: number; url?: string } {
  const unwrapped = (inner: Json | undefined): Json | undefined => (isTyped(inner) ? inner.value : inner);
  const { id, url } = asObject(unwrapped(value));
  return { id: Number(unwrapped(id)) || undefined, url: asText(unwrapped(url)) || undefined };
}

/** Each element with its id, texts, links and pictures, and none of its styling. */
export function outlineOf(elements: Element[]): Json[] {
  return elements.map((element) => {
    const settings = settingsOf(element).flatMap(({ name, role, value }) => {
      const picture = role === 'file' ? pictureIn(value) : undefined;
      if (!picture) return value === '' ? [] : [[name, value]];
      return (picture.id ?? picture.url) ? [[name, { storage_id: picture.id, url: picture.url }]] : [];
    });
    const { templateID, template_id } = { ...asObject(element.data.settings), ...element.data };
    return {
      element: element.id,
      type: element.type,
      shows_template: Number(templateID ?? template_id) || undefined,
      settings: settings.length > 0 ? (Object.fromEntries(settings) as JsonObject) : undefined,
      inside: asList(element.data.elements).length > 0 ? outlineOf(element.children) : undefined,
    };
  });
}
