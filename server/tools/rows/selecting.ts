import { asText, type Json } from '../../common/json.ts';
import { type BriefColumn, type BriefRun, KEPT_WHOLE } from '../../mirror/records/briefs.ts';
import type { Records } from '../../mirror/records/records.ts';
import type { Field, Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import { Finder } from '../../text/matching/finder.ts';
import { hitsIn } from '../../text/matching/search.ts';
import { documentsOf } from '../text/record-documents.ts';
import { type Alternatives, type Condition, valueTest } from './conditions.ts';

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

/** Reads or tests the record at one place of a run. */
type OfRow<Result> = (run: BriefRun, at: number) => Result;

/** The measures of a field that a record lacks, and of an id. */
const ABSENT = { length: 0, size: 4, blank: 1 };
const OF_AN_ID = 0;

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

function testing<Value>(read: OfRow<Value>, fits: (value: Value) => boolean): OfRow<boolean> {
  return (run, at) => fits(read(run, at));
}

function sortKey({ type }: Field, value: Json): string | number {
  if (type === 'date') return Date.parse(asText(value).replace(' ', 'T')) || 0;
  return type === 'number' || typeof value !== 'string' ? Number(value) || 0 : value.toLowerCase();
}

/** The records that fit, in order. Equal ones go by id, so no page repeats or skips any. */
export async function select(records: Records, panel: Panel, selection: Selection): Promise<Selected[]> {
  const { where, words, orderBy, descending, shown } = selection;
  const [name, fields] = [panel.address.panel, comparableFields(panel)];
  const wanted: BriefColumn[] = [];

  function columnOf(...asked: BriefColumn): OfRow<Json> {
    const known = wanted.findIndex(([field, part]) => field === asked[0] && part === asked[1]);
    const column = known < 0 ? wanted.push(asked) - 1 : known;
    return (run, at) => run.columns[column]![at]!;
  }

  const keptOf = (field: string): OfRow<Json> => (field === 'id' ? (run, at) => run.ids[at]! : columnOf(field, 'kept'));

  function measureOf(field: string, part: keyof typeof ABSENT): OfRow<number> {
    if (field === 'id') return () => OF_AN_ID;
    const read = columnOf(field, part);
    return (run, at) => (read(run, at) as number | null) ?? ABSENT[part];
  }

  function wholeValueOf(field: string): OfRow<Json> {
    const [size, kept] = [measureOf(field, 'size'), keptOf(field)];
    return (run, at) =>
      size(run, at) <= KEPT_WHOLE ? kept(run, at) : (records.get(name, run.ids[at]!)?.record.values[field] ?? null);
  }

  async function holding(text: string, field?: string): Promise<OfRow<boolean>> {
    const ids = await idsWithText(records, name, text, field);
    return (run, at) => ids.has(run.ids[at]!);
  }

  async function testsOf([field, condition]: [string, Condition]): Promise<OfRow<boolean>[]> {
    const { empty, contains, longer_than: above, shorter_than: below } = condition;
    const fits = valueTest(fields.get(field)!, condition);
    return [
      empty !== undefined && testing(measureOf(field, 'blank'), (blank) => empty === (blank === 1)),
      above !== undefined && testing(measureOf(field, 'length'), (length) => length > above),
      below !== undefined && testing(measureOf(field, 'length'), (length) => length < below),
      contains !== undefined && (await holding(contains, field)),
      fits !== undefined && testing(wholeValueOf(field), fits),
    ].filter((test) => test !== false);
  }

  await records.index.update();
  const alternatives = await Promise.all(where.map(async (all) => (await Promise.all(all.map(testsOf))).flat()));
  const withWords = await Promise.all(words.map((word) => holding(word)));
  const asksForState = where.flat().some(([field, condition]) => condition.in && fields.get(field)?.publishes);
  const [orderField, orderOf] = [fields.get(orderBy)!, keptOf(orderBy)];
  const sizes = shown?.map((field) => measureOf(field, 'size'));
  const namesSize = shown?.reduce((sum, field) => sum + field.length + 4, 0) ?? 0;
  const found: (Selected & { key: string | number })[] = [];
  for await (const run of records.briefs.of(name, wanted)) {
    run.ids.forEach((id, at) => {
      const passes = (test: OfRow<boolean>): boolean => test(run, at);
      if ((run.trashed[at] && !asksForState) || !withWords.every(passes)) return;
      if (alternatives.length > 0 && !alternatives.some((tests) => tests.every(passes))) return;
      const size = sizes?.reduce((sum, sizeOf) => sum + sizeOf(run, at), namesSize) ?? run.cellsSizes[at]!;
      found.push({ id, size, key: sortKey(orderField, orderOf(run, at) ?? '') });
    });
  }
  // They came by id, and sorting is stable.
  if (orderBy !== 'id') found.sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? 1 : -1));
  return descending ? found : found.reverse();
}
