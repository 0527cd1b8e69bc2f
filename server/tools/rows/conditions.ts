import { z } from 'zod';
import { asText, isObject, type Json } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import type { Field } from '../../sites/contract/panel.ts';
import { splitTime } from '../../sites/contract/typed-time.ts';
import { isEmpty } from '../../sites/contract/values.ts';
import { count, flag, jsonOrText, scalarText, textOrNumber } from '../inputs.ts';

const length = count(0, Number.MAX_SAFE_INTEGER).optional();

const condition = z.preprocess(
  (given) => (isObject(given) ? given : { in: given }),
  z
    .strictObject({
      empty: flag.optional(),
      contains: textOrNumber(z.string().trim().min(1).max(2000)).optional(),
      in: z.preprocess((given) => [given].flat(), z.array(scalarText).max(5000)).optional(),
      min: scalarText.optional(),
      max: scalarText.optional(),
      longer_than: length,
      shorter_than: length,
    })
    .refine(
      (tests) => Object.keys(tests).length > 0,
      'needs empty, contains, in, min, max, longer_than or shorter_than',
    ),
);

export type Condition = z.output<typeof condition>;

/** A record must meet every condition of one of the alternatives. */
export type Alternatives = [field: string, condition: Condition][][];

export const where = jsonOrText(
  z.preprocess(
    (given) => [given].flat(),
    z.array(z.record(z.string(), condition).transform((byField) => Object.entries(byField))).max(20),
  ),
);

/** A pair is a range, except of a field that holds choices or ids. */
export function fromFilter(field: Field, value: string | string[]): Condition {
  const isRange = Array.isArray(value) && value.length === 2 && !field.options && !field.multiple;
  return isRange ? { min: value[0] || undefined, max: value[1] || undefined } : { in: [value].flat() };
}

function keyOf(field: Field, typed: string): string {
  if (field.type === 'boolean') return String(Number(/^(1|true)$/i.test(typed)));
  const { options = [] } = field;
  const lower = typed.toLowerCase();
  const option = options.find(({ value, label }) => String(value) === typed || label.toLowerCase() === lower);
  if (option) return String(option.value);
  // A state such as the trash is held, though no form offers it.
  if (options.length === 0 || field.publishes || typed === '') return typed;
  throw unknownName(
    'option',
    typed,
    options.map(({ label }) => label),
    ` in "${field.name}"`,
  );
}

/** Above zero where the value lies past the bound. A day alone stands for all of it. */
function comparer(field: Field, bound: string): (value: Json) => number {
  const refuse = (kind: string): Problem =>
    new Problem('invalid_input', `"${field.name}" is compared with ${kind}, and "${bound.slice(0, 40)}" is not one.`);
  if (field.type !== 'date') {
    if (bound.trim() === '' || Number.isNaN(Number(bound))) throw refuse('a number');
    return (value) => Number(value) - Number(bound);
  }
  const limit = splitTime(bound);
  if (!limit.day) throw refuse('a date such as 2030-12-31');
  return (value) => {
    const time = splitTime(asText(value));
    const isInstant = limit.offset !== undefined && time.offset !== undefined;
    const moment = ({ day, clock, offset }: typeof time): number =>
      Date.parse(`${day}T${bound.includes(':') ? clock : '00:00'}${isInstant ? offset : 'Z'}`);
    return moment(time) - moment(limit);
  };
}

/** The tests that need the value itself, or undefined where the condition has none. */
export function valueTest(field: Field, { in: among, min, max }: Condition): ((value: Json) => boolean) | undefined {
  if (!among && min === undefined && max === undefined) return undefined;
  const keys = among && new Set(among.map((typed) => keyOf(field, typed)));
  const [low, high] = [min, max].map((bound) => (bound === undefined ? undefined : comparer(field, bound)));
  const spelt = (item: Json): string => (typeof item === 'boolean' ? String(Number(item)) : asText(item));
  const fits = (item: Json): boolean =>
    (!keys || keys.has(spelt(item))) &&
    (!low || (!isEmpty(item) && low(item) >= 0)) &&
    (!high || (!isEmpty(item) && high(item) <= 0));
  return (value) => (Array.isArray(value) ? value.some(fits) : fits(value));
}
