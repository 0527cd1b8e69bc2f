import { asText, type Json } from '../../common/json.ts';
import { type BriefRun, KEPT_WHOLE, type Measure } from '../../mirror/records/briefs.ts';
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

type Test = (run: BriefRun, at: number) => boolean;

const ABSENT: Measure = [0, 4, 1];
const OF_AN_ID: Measure = [0, 0, 0];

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
  const conditions = where.flat();
  const compared = conditions.filter(([field, condition]) => valueTest(fields.get(field)!, condition));
  const stored = (names: string[]): string[] => [...new Set(names)].filter((field) => field !== 'id');
  const measures = stored([...conditions.map(([field]) => field), ...(shown ?? [])]);
  const kept = stored([orderBy, ...compared.map(([field]) => field)]);

  function measurer(field: string): (run: BriefRun, at: number) => Measure {
    const column = measures.indexOf(field);
    return field === 'id' ? () => OF_AN_ID : (run, at) => run.measures[column]![at] ?? ABSENT;
  }

  function reader(field: string): (run: BriefRun, at: number) => Json {
    const column = kept.indexOf(field);
    return field === 'id' ? (run, at) => run.ids[at]! : (run, at) => run.kept[column]![at]!;
  }

  async function testOf([field, condition]: [string, Condition]): Promise<Test> {
    const { empty, contains, longer_than: above = -1, shorter_than: below = Infinity } = condition;
    const [measureOf, keptOf, fitsValue] = [measurer(field), reader(field), valueTest(fields.get(field)!, condition)];
    const holders = contains === undefined ? undefined : await idsWithText(records, name, contains, field);
    return (run, at) => {
      const id = run.ids[at]!;
      const [length, size, blank] = measureOf(run, at);
      if (length <= above || length >= below || holders?.has(id) === false) return false;
      if (empty !== undefined && empty !== (blank === 1)) return false;
      return (
        fitsValue?.(size <= KEPT_WHOLE ? keptOf(run, at) : (records.get(name, id)?.record.values[field] ?? null)) ??
        true
      );
    };
  }

  await records.index.update();
  const alternatives = await Promise.all(where.map((tests) => Promise.all(tests.map(testOf))));
  const withWords = await Promise.all(words.map((word) => idsWithText(records, name, word)));
  const asksForState = conditions.some(([field, condition]) => condition.in && fields.get(field)?.publishes);
  const [orderField, orderOf, shownMeasures] = [fields.get(orderBy)!, reader(orderBy), shown?.map(measurer)];
  const namesSize = shown?.reduce((sum, field) => sum + field.length + 4, 0) ?? 0;
  const found: (Selected & { key: string | number })[] = [];
  for await (const run of records.briefs.of(name, { measures, kept })) {
    run.ids.forEach((id, at) => {
      if ((run.trashed[at] && !asksForState) || !withWords.every((ids) => ids.has(id))) return;
      if (alternatives.length > 0 && !alternatives.some((tests) => tests.every((test) => test(run, at)))) return;
      const size = shownMeasures?.reduce((sum, measureOf) => sum + measureOf(run, at)[1], namesSize);
      found.push({ id, size: size ?? run.cellsSizes[at]!, key: sortKey(orderField, orderOf(run, at) ?? '') });
    });
  }
  // They came by id, and sorting is stable.
  if (orderBy !== 'id') found.sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? 1 : -1));
  return descending ? found : found.reverse();
}
