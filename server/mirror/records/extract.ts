import type { Field, SiteRecord } from '../../sites/contract/panel.ts';
import { readDocument } from '../../text/documents/document.ts';
import { referencesOf } from '../../text/documents/references.ts';
import { searchableText } from '../../text/matching/reading.ts';
import { lastPartOf, placeOf } from '../references/addresses.ts';

/** A `number` stands where nothing says what it is, so it may be any id. */
export type Reference = {
  field: string;
  kind: 'file' | 'record' | 'address' | 'number';
  target: string;
  detail: string;
};

export type Extract = { text: string; references: Reference[] };

export type IndexedField = Pick<Field, 'name' | 'role' | 'references' | 'referencesOthers' | 'readOnly'>;

/** What the index holds of a record: its folded text, and what it points at. */
export function extract({ values, cells }: SiteRecord, fields: IndexedField[]): Extract {
  const byName = new Map(fields.map((field) => [field.name, field]));
  const texts: string[] = [];
  const references: Reference[] = [];
  for (const [name, value] of Object.entries({ ...cells, ...values })) {
    if (value === null || value === '') continue;
    const field = byName.get(name);
    const document = readDocument(value, field?.role);
    texts.push(searchableText(document));
    if (!field && !(name in values)) continue;

    const { files, records, addresses, possibleIds } = referencesOf(document);
    const add = (kind: Reference['kind'], target: string | number, detail = ''): unknown =>
      references.push({ field: name, kind, target: String(target), detail });
    for (const id of files) add('file', id);
    for (const id of records) add('record', id, field?.referencesOthers ? '' : field?.references);
    for (const id of possibleIds) add('number', id);
    // What cannot be written, such as a file's own address, is no link that anybody made.
    for (const address of field?.readOnly ? [] : addresses) {
      const place = placeOf(address);
      if (place) add('address', lastPartOf(place.path), address);
    }
  }
  return { text: texts.join('\n'), references };
}
