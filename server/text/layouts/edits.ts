import { createHash } from 'node:crypto';
import { asObject, asText, isObject, type Json, type JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { isAddress } from '../documents/addresses.ts';
import { allElements, type Element, isDynamic, isTyped, readLayout, type Setting, settingsOf } from './elements.ts';
import { insertAt, removeAt, setAt, sourceAt } from './json-source.ts';

export type LayoutEdit = {
  element: string;
  /** By the names that the outline shows. With `duplicate`, they are set in the copy. */
  set?: JsonObject;
  duplicate?: boolean;
  remove?: boolean;
  before?: string;
  after?: string;
  into?: string;
};

export type Picture = { id: number; url: string; alt: string };

const BOX = { title_text: 'prose', description_text: 'prose', 'link.url': 'address' } as const;
/** Elementor stores no setting that still has its default. Those of its common widgets can be set all the same. */
const UNSTORED: Record<string, Record<string, Setting['role']>> = {
  heading: { title: 'prose', 'link.url': 'address' },
  'text-editor': { editor: 'document' },
  button: { text: 'prose', 'link.url': 'address' },
  image: { image: 'file', caption: 'prose', 'link.url': 'address' },
  icon: { 'link.url': 'address' },
  'icon-box': BOX,
  'image-box': { ...BOX, image: 'file' },
};
/** Without these, a picture's widget ignores the setting. */
const SWITCHED_ON_BY: Record<string, string> = { caption: 'caption_source', 'link.url': 'link_to' };

function refusal(message: string): Problem {
  return new Problem('invalid_layout_edit', `Nothing was saved: ${message}`);
}

function find(source: string, id: string): Element {
  const [found, another] = allElements(readLayout(source) ?? []).filter((element) => element.id === id);
  if (!found) throw refusal(`the layout has no element "${id}". Take its id from the outline that get_record gives.`);
  if (another) throw refusal(`two elements have the id "${id}". Change them with edit_text.`);
  return found;
}

function settingNamed(element: Element, given: string): Omit<Setting, 'value'> & { value?: Json } {
  if (isDynamic(element, given))
    throw refusal(`"${given}" of ${element.id} is filled in by a dynamic tag, so a new value would not show.`);
  const unstored = Object.entries(UNSTORED[element.type] ?? {}).map(([name, role]) => ({
    name,
    role,
    path: name.split('.'),
  }));
  const known = [...settingsOf(element), ...unstored];
  const found = known.find(({ name }) => name === given) ?? known.find(({ name }) => name === `${given}.url`);
  if (found) return found;
  const names = [...new Set(known.map(({ name }) => name))].join(', ') || 'none';
  throw refusal(`the ${element.type} ${element.id} has no text, link or picture "${given}". It has: ${names}.`);
}

function pictureValue(old: Json | undefined, { id, url, alt }: Picture): Json {
  if (isTyped(old)) return { ...old, value: { id: { $$type: 'image-attachment-id', value: id }, url: null } };
  return { ...asObject(old), url, id, alt, source: 'library' };
}

function withSettings(source: string, id: string, values: JsonObject, pictures: Map<number, Picture>): string {
  const element = find(source, id);
  return Object.entries(values).reduce((text, [given, value]) => {
    const { name, path, role, value: old } = settingNamed(element, given);
    const set = (from: string, keys: string[], to: Json): string =>
      setAt(from, [...element.path, 'settings', ...keys], to);
    if (role === 'file') {
      const picture = pictures.get(storageIdOf(value));
      if (!picture)
        throw refusal(`"${name}" takes the storage_id of a picture that is on the site already, from search_media.`);
      return set(text, path, pictureValue(old, picture));
    }
    if (typeof value !== 'string' && typeof value !== 'number') throw refusal(`"${name}" takes text.`);
    const words = String(value);
    if (role === 'address' && words !== '' && !isAddress(words) && !/^[/#?]/.test(words))
      throw refusal(`"${name}" takes an address, such as https://example.com/ or /contact/.`);
    const toSwitch = element.type === 'image' && words !== '' && SWITCHED_ON_BY[name];
    return set(toSwitch ? set(text, [toSwitch], 'custom') : text, path, words);
  }, source);
}

export function storageIdOf(value: Json | undefined): number {
  return Number(asText(isObject(value) ? value.storage_id : value));
}

/** The same edit of the same layout gives the same ids, so that a repeated call is known for one. */
function copyOf(source: string, element: Element): { text: string; id: string } {
  const seed = createHash('sha256').update(source);
  const newId = (id: string): string => seed.copy().update(id).digest('hex').slice(0, 7);
  const ids = new Set(allElements([element]).map(({ id }) => id));
  // An element's own styles are named after it.
  const text = sourceAt(source, element.path).replaceAll(/(?<="id":\s*"|"e-)\w+(?=["-])/g, (id) =>
    ids.has(id) ? newId(id) : id,
  );
  if (!text.includes(newId(element.id))) throw refusal(`${element.id} has an id of a kind that cannot be copied.`);
  return { text, id: newId(element.id) };
}

function mayHold(parent: Element | undefined, { data: { elType } }: Element): boolean {
  const holder = parent?.data.elType;
  if (holder === 'section' || elType === 'column') return holder === 'section' && elType === 'column';
  if (elType === 'section') return holder === undefined || holder === 'column';
  return holder !== 'widget' && (holder !== undefined || elType !== 'widget');
}

function placed(source: string, element: Element, text: string, edit: LayoutEdit): string {
  const target = find(source, edit.before ?? edit.after ?? edit.into ?? element.id);
  const parent = edit.into ? target : target.parent;
  if (!mayHold(parent, element))
    throw refusal(
      `the ${element.type} ${element.id} cannot stand ${parent ? `directly inside the ${parent.type} ${parent.id}` : 'outside every container'}.`,
    );
  const isInner = parent !== undefined && (element.data.elType !== 'column' || parent.data.isInner === true);
  const changesDepth = element.data.elType !== 'widget' && parent?.id !== element.parent?.id;
  const at = edit.into ? target.children.length : Number(target.path.at(-1)) + (edit.before ? 0 : 1);
  const list = parent ? [...parent.path, 'elements'] : [];
  const ready = parent && !parent.data.elements ? setAt(source, list, []) : source;
  return insertAt(ready, list, at, changesDepth ? setAt(text, ['isInner'], isInner) : text);
}

function edited(source: string, edit: LayoutEdit, pictures: Map<number, Picture>): string {
  const element = find(source, edit.element);
  const { set = {}, duplicate, remove } = edit;
  const places = [edit.before, edit.after, edit.into].filter((id) => id !== undefined);
  const sets = Object.keys(set).length > 0;
  if (places.length > 1 || Boolean(remove) === (sets || Boolean(duplicate) || places.length > 0))
    throw refusal(
      `the edit of ${element.id} needs remove alone, or else set, duplicate, and one of before, after and into.`,
    );
  if (element.parent?.data.elType === 'widget' && (remove || duplicate || places.length > 0))
    throw refusal(
      `${element.id} is one pane of the ${element.parent.type}, whose panes only Elementor can add, move or remove.`,
    );
  if (remove) return removeAt(source, element.path);
  if (duplicate) {
    const copy = copyOf(source, element);
    return withSettings(placed(source, element, copy.text, edit), copy.id, set, pictures);
  }
  if (places.length === 0) return withSettings(source, element.id, set, pictures);
  if (allElements([element]).some(({ id }) => id === places[0]))
    throw refusal(`${element.id} cannot move into or beside itself.`);
  const moved = placed(removeAt(source, element.path), element, sourceAt(source, element.path), edit);
  return withSettings(moved, element.id, set, pictures);
}

/** The layout after these edits, in turn. Every other byte is kept. `pictures` are by storage id. */
export function editLayout(source: string, edits: LayoutEdit[], pictures: Map<number, Picture>): string {
  return edits.reduce((text, edit) => edited(text, edit, pictures), source);
}
