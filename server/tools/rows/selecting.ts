import { asText, type Json } from '../../common/json.ts';
import { type Brief, KEPT_WHOLE } from '../../mirror/records/briefs.ts';
import type { Records } from '../../mirror/records/records.ts';
import type { Field, Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import { Finder } from '../../text/matching/finder.ts';
import { hitsIn } from '../../text/matching/search.ts';
import { documentsOf } from '../text/record-documents.ts';
import { type Alternatives, type Condition, isBlank, valueTest } from './conditions.ts';

export interface Selection {
  where: Alternatives;
  /** Each must stand in some field. */
  words: string[];
  orderBy: string;
  descending: boolean;
  /** The fields that rows will show. Without them they show the table's cells. */
  shown?: string[];
}

/** `size` is about what its row will take of an answer. */
export type Selected = { id: RecordId; size: number };

type Test = (brief: Brief) => boolean;

/** Also the id, and columns that no form has. */
export function comparableFields({ schema }: Panel): Map<string, Field> {
  const columns = (schema.table?.columns ?? []).map(({ name, label }): Field => ({ name, label, type: 'text' }));
  const all: Field[] = [...columns, ...fieldsOf(schema).values(), { name: 'id', label: 'Id', type: 'number' }];
  return new Map(all.map((field) => [field.name, field]));
}

async function idsWithText(records: Records, panel: string, text: string, field?: string): Promise<Set<RecordId>> {
  const [finder, ids] = [new Finder(text, 'loose'), new Set<RecordId>()];
  for await (const found of records.withText(text, [panel])) {
    for await (const record of found.matches) {
      const documents = documentsOf(found.panel.schema, record).filter((one) => !field || one.field.name === field);
      if (documents.some(({ document }) => !hitsIn(document, finder)[Symbol.iterator]().next().done))
        ids.add(record.id);
    }
  }
  return ids;
}

function sortKey({ type }: Field, value: Json): string | number {
  if (type === 'date') return Date.parse(asText(value).replace(' ', 'T')) || 0;
  return type === 'number' || typeof value !== 'string' ? Number(value) || 0 : value.toLowerCase();
}

/** The records that fit, in order. Equal ones go by id, so no page repeats or skips any. */
export async function select(records: Records, panel: Panel, selection: Selection): Promise<Selected[]> {
  const { where, words, orderBy, descending, shown } = selection;
  const [name, fields] = [panel.address.panel, comparableFields(panel)];
  const names = [...new Set([orderBy, ...where.flat().map(([field]) => field), ...(shown ?? [])])];
  const briefIn = (brief: Brief, field: string): Brief['fields'][number] =>
    field === 'id' ? [brief.id, 0, 0] : (brief.fields[names.indexOf(field)] ?? null);

  async function testOf([fieldName, condition]: [string, Condition]): Promise<Test> {
    const field = fields.get(fieldName)!;
    const { empty, contains, longer_than: above = -1, shorter_than: below = Infinity } = condition;
    const fitsValue = valueTest(field, condition);
    const holders = contains === undefined ? undefined : await idsWithText(records, name, contains, fieldName);
    return (brief) => {
      const [kept, length, size] = briefIn(brief, fieldName) ?? [null, 0, 0];
      const isWhole = size <= KEPT_WHOLE;
      if (length <= above || length >= below || holders?.has(brief.id) === false) return false;
      if (empty !== undefined && empty !== (isWhole && isBlank(field, kept))) return false;
      return fitsValue?.(isWhole ? kept : (records.get(name, brief.id)?.record.values[fieldName] ?? null)) ?? true;
    };
  }

  await records.index.update();
  const alternatives = await Promise.all(where.map((conditions) => Promise.all(conditions.map(testOf))));
  const withWords = await Promise.all(words.map((word) => idsWithText(records, name, word)));
  const asksForState = where.flat().some(([field, condition]) => condition.in && fields.get(field)?.publishes);
  const orderField = fields.get(orderBy)!;
  const found: (Selected & { key: string | number })[] = [];
  for await (const run of records.briefs.of(name, names)) {
    for (const brief of run) {
      if ((brief.trashed && !asksForState) || !withWords.every((ids) => ids.has(brief.id))) continue;
      if (alternatives.length > 0 && !alternatives.some((tests) => tests.every((test) => test(brief)))) continue;
      const size = shown?.reduce((sum, field) => sum + field.length + 4 + (briefIn(brief, field)?.[2] ?? 4), 0);
      found.push({
        id: brief.id,
        size: size ?? brief.cellsSize,
        key: sortKey(orderField, briefIn(brief, orderBy)?.[0] ?? ''),
      });
    }
  }
  // They came by id, and sorting is stable.
  if (orderBy !== 'id') found.sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? 1 : -1));
  return descending ? found : found.reverse();
}
