import { unescape } from 'node:querystring';
import { asText, type Json } from '../../common/json.ts';
import { placeOf } from '../../mirror/references/addresses.ts';
import type { Field, Fields, PanelSchema } from '../../sites/contract/panel.ts';
import { fieldsOf, sameValue } from '../../sites/contract/values.ts';
import { isAddress } from '../../text/documents/addresses.ts';
import { readDocument } from '../../text/documents/document.ts';
import type { Part } from '../../text/documents/part.ts';
import { idsIn } from '../../writes/model/placeholders.ts';
import { readPage } from '../drawing/at-rest.ts';
import { attribute, elementsIn, pictureKey, textOf, wordsKey } from '../drawing/tree.ts';
import { layoutFieldOf } from '../record-page.ts';

/** Fewer characters than this may be on a page for any reason. */
const TELLING_LENGTH = 8;
const MAX_SIGNS = 200;

/** Words, a picture or a link by which a value shows on a page. One that is `sure` must be there if its field is. */
type Sign = { key: string; isSure: boolean };

/** What a change of one field should bring to the page, and take from it. A `main` field is one that every theme shows. */
export type Signs = { isMain: boolean; fresh: (Sign & { isNew: boolean })[]; stale: Sign[] };

/** Apart from words, and never part of a longer one. */
const enclosed = (name: string): string => ` ${name} `;

function linkKey(address: string): string {
  const place = placeOf(address);
  const isPicture = /\.(jpe?g|png|gif|webp|avif|svg)$/i.test(place?.path ?? '');
  return enclosed(
    isPicture ? pictureKey(address) : (place ? place.path || place.host : unescape(address)).replaceAll(' ', ''),
  );
}

function signOf({ role, text, label, flows, within, path }: Part, isData: boolean): Sign | [] {
  if (role === 'address') return { key: linkKey(text), isSure: label === 'src' || label === 'href' };
  const key = role === 'prose' && !isAddress(text.trim()) && within !== 'embed' ? wordsKey(text) : '';
  const isWidgetText = isData && (within === 'heading' || within === 'button') && /^(title|text)$/.test(label);
  const isAlt = label === 'alt' && !isData;
  return key ? { key, isSure: flows === true || path === '' || isAlt || isWidgetText } : [];
}

function signsIn(field: Field, value: Json | undefined, nameOf: (id: Json) => string | undefined): Sign[] {
  if (field.type === 'file' || field.type === 'gallery') {
    const names = idsIn(value).flatMap((id) => nameOf(id) ?? []);
    return names.map((name) => ({ key: enclosed(pictureKey(encodeURIComponent(name))), isSure: false }));
  }
  if (field.role !== 'prose' && field.role !== 'document' && field.role !== 'address') return [];
  // What follows a page break is at another address.
  const { parts, format } = readDocument(
    field.type === 'html' ? asText(value).split('<!--nextpage-->')[0] : value,
    field.role,
  );
  return parts.flatMap((part) => signOf(part, format === 'json'));
}

/** `present` is the record as it is now: what a later save has changed again is not looked for. */
export function signsOf(
  schema: PanelSchema,
  { before, after, present }: Record<'before' | 'after' | 'present', Fields>,
  nameOf: (id: Json) => string | undefined,
): Signs[] {
  const fields = [...fieldsOf(schema).values()];
  const keysOf = (values: Fields, among: Field[]): string[] =>
    among.flatMap((field) => signsIn(field, values[field.name], nameOf).map(({ key }) => key));
  const layout = layoutFieldOf(present);
  const { title, body } = schema.pageFields ?? {};
  const changed = fields.filter(
    (field) => field.name in after && !sameValue(before[field.name], after[field.name], field),
  );
  // Beside a layout, the body is only a copy that visitors never get.
  const isCopy = ({ name }: Field): boolean => name === body && layout !== undefined;
  const shown = fields.filter((field) => !isCopy(field));
  const [earlier, now] = [{ ...present, ...before }, present].map((values) => keysOf(values, shown).join('\n'));
  return changed
    .filter((field) => !isCopy(field) || !changed.some(({ name }) => name === layout))
    .map((field) => {
      const [old, asked, held] = [before, after, present].map((values) => new Set(keysOf(values, [field])));
      const signs = (values: Fields): Sign[] => signsIn(field, values[field.name], nameOf);
      const fresh = signs(after).filter(({ key }) => !old!.has(key) && held!.has(key));
      const stale = signs(before).filter(({ key }) => !asked!.has(key) && !held!.has(key) && !now!.includes(key));
      return {
        isMain: [title, body, layout].includes(field.name),
        fresh: fresh
          .slice(0, MAX_SIGNS)
          .map((sign) => ({ ...sign, isNew: !(field.name in before) || !earlier!.includes(sign.key) })),
        stale: stale.filter(({ key }) => key.length >= TELLING_LENGTH).slice(0, MAX_SIGNS),
      };
    })
    .filter(({ fresh, stale }) => fresh.length + stale.length > 0);
}

/** What a page shows, and what it tells search engines. */
function contentOf(html: string, address: string): { shown: string; told: string } {
  const elements = elementsIn(readPage(html, address));
  const valuesOf = (...names: string[]): string[] =>
    elements.flatMap((one) => names.flatMap((name) => attribute(one, name) ?? []));
  const words = [...elements.filter(({ tagName }) => /^(title|body)$/.test(tagName)).map(textOf), ...valuesOf('alt')];
  const links = valuesOf('src', 'href').map(linkKey);
  return { shown: [...words.map(wordsKey), ...links].join('\n'), told: valuesOf('content').map(wordsKey).join('\n') };
}

/** Undefined where the page shows neither the new nor the old, as with a field that the theme leaves out. */
export function isOnPage(
  all: Signs[],
  { html, address }: { html: string; address: string },
  shortest = TELLING_LENGTH,
): boolean | undefined {
  const { shown, told } = contentOf(html, address);
  const verdicts = all.map(({ isMain, fresh, stale }) => {
    const page = isMain ? shown : `${shown}\n${told}`;
    const lingering = stale.filter(({ key }) => page.includes(key));
    // A text that was only cut short is still to be read inside the old one.
    const rest = lingering.reduce((text, { key }) => text.replaceAll(key, '\n'), page);
    const seen = fresh.filter(
      ({ key }) => rest.includes(key) || (page.includes(key) && !lingering.some((old) => old.key.includes(key))),
    );
    if (isMain && fresh.some((sign) => sign.isSure && !seen.includes(sign))) return false;
    const telling = seen.filter(({ key, isSure, isNew }) => isNew && (key.length >= shortest || (isMain && isSure)));
    if (telling.length > 0) return true;
    if (lingering.length > 0) return false;
    return isMain && [...seen, ...stale].some(({ isSure }) => isSure) ? true : undefined;
  });
  return verdicts.includes(false) ? false : verdicts.includes(true) || undefined;
}
