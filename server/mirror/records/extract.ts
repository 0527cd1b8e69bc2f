import type { Json } from '../../common/json.ts';
import type { Field, SiteRecord } from '../../sites/contract/panel.ts';
import { isEmpty } from '../../sites/contract/values.ts';
import { type Document, readDocument } from '../../text/documents/document.ts';
import { picturesWithoutAlt } from '../../text/documents/pictures.ts';
import { referencesOf } from '../../text/documents/references.ts';
import { searchableText } from '../../text/matching/reading.ts';
import { lastPartOf, placeOf } from '../references/addresses.ts';
import { briefOf, type FieldBrief } from './briefs.ts';

const NAMES_AN_ID = /ids?\b|image|img|media|photo|picture|logo|icon|file|thumb|attachment|gallery/i;

/** A `number` stands where nothing says what it is, so it may be any id. */
export type Reference = {
  field: string;
  kind: 'file' | 'record' | 'address' | 'number' | 'picture_without_alt';
  target: string;
  detail: string;
};

export type Extract = Pick<SiteRecord, 'title' | 'trashed' | 'link'> & {
  text: string;
  references: Reference[];
  briefs: Record<string, FieldBrief>;
  cellsSize: number;
};

export type IndexedField = Pick<Field, 'name' | 'role' | 'references' | 'referencesOthers' | 'readOnly'>;

/** A layout is full of sizes and counts, so there a number may be an id only under a name that suggests one. */
function numbersIn(document: Document): number[] {
  const isLayout = document.role === 'document' && document.parts.some(({ text }) => text !== document.source);
  const parts = document.parts.filter(({ label }) => !isLayout || NAMES_AN_ID.test(label));
  return referencesOf({ ...document, parts }).possibleIds;
}

function referencesAt(document: Document, field: IndexedField): Reference[] {
  const { files, records, addresses, possibleIds } = referencesOf(document);
  const all = (kind: Reference['kind'], targets: (string | number)[], detail = ''): Reference[] =>
    targets.map((target) => ({ field: field.name, kind, target: String(target), detail }));
  const links = addresses.flatMap((address) => {
    const place = placeOf(address);
    return place ? all('address', [lastPartOf(place.path)], address) : [];
  });
  const undescribed = (document.format === 'html' ? picturesWithoutAlt(document.source) : []).flatMap((address) =>
    all('picture_without_alt', [''], address),
  );
  return [
    ...all('file', files),
    ...all('record', records, field.references),
    ...(field.referencesOthers ? all('record', records) : []),
    ...all('number', possibleIds.length > 0 ? numbersIn(document) : []),
    // What cannot be written, such as a file's own address, is no link that anybody made.
    ...(field.readOnly ? [] : [...links, ...undescribed]),
  ];
}

export function referencesIn(value: Json, field: IndexedField): Reference[] {
  return referencesAt(readDocument(value, field.role), field);
}

/** In the characters that a reader sees, or a list's items. */
function lengthOf(value: Json, { format, parts, source }: Document): number {
  if (Array.isArray(value)) return value.length;
  if (format !== 'html') return format === 'plain' ? (parts[0]?.text.length ?? 0) : source.length;
  return parts.reduce((sum, part) => sum + (part.flows ? part.text.trim().length : 0), 0);
}

/** What the index holds of a record: its folded text, what it points at, and a brief of each field. */
export function extract({ title, trashed, link, values, cells }: SiteRecord, fields: IndexedField[]): Extract {
  const byName = new Map(fields.map((field) => [field.name, field]));
  const read = Object.entries({ ...cells, ...values }).map(([name, value]) => {
    const field = byName.get(name);
    return { name, value, field, document: readDocument(value, field?.role) };
  });
  const documents = read.filter(({ value }) => !isEmpty(value));
  return {
    title,
    trashed,
    link,
    text: documents.map(({ document }) => searchableText(document)).join('\n'),
    references: documents.flatMap(({ field, document }) => (field ? referencesAt(document, field) : [])),
    briefs: Object.fromEntries(
      read.map(({ name, value, field, document }) => [name, briefOf(value, lengthOf(value, document), field?.role)]),
    ),
    cellsSize: JSON.stringify(cells).length,
  };
}
