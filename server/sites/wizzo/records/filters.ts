import { unknownName } from '../../../common/input/suggest.ts';
import type { Panel, RowQuery } from '../../contract/panel.ts';
import { KEYS } from '../guesses.ts';
import { formFields, namedEntries, readOptions } from '../schema/schema.ts';
import { first } from '../shapes.ts';

const isNumber = (value: string | number): boolean => !Number.isNaN(Number(value));

function keyFor(panel: Panel, name: string, typed: string): string {
  const column = namedEntries(first(panel.schema.native?.table, KEYS.columns)).find(([known]) => known === name);
  const labelled = column ? readOptions(column[1]) : [];
  const options = [...labelled, ...(formFields(panel).find((field) => field.name === name)?.options ?? [])];
  if (isNumber(typed) || options.some(({ value }) => value === typed)) return typed;
  const option = options.find(({ label }) => label.toLowerCase() === typed.toLowerCase());
  if (option) return String(option.value);
  if (labelled.length === 0 || !labelled.every(({ value }) => isNumber(value))) return typed;
  const labels = labelled.map(({ label }) => label);
  throw unknownName('option', typed, labels, ` in "${name}"`);
}

/** Rows show labels, but a filter takes keys, and MySQL reads a word as 0: "Published" would list the drafts. */
export function withOptionKeys(panel: Panel, query: RowQuery): RowQuery {
  const filters = Object.entries(query.filters).map(
    ([name, value]) => [name, typeof value === 'string' ? keyFor(panel, name, value) : value] as const,
  );
  return { ...query, filters: Object.fromEntries(filters) };
}
