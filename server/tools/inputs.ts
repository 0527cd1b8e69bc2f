import { z } from 'zod';
import { isMeantAsJson, unquoted } from '../common/input/bounded-json.ts';
import { isObject, type Json, type JsonObject } from '../common/json.ts';
import type { PanelAddress } from '../sites/contract/panel.ts';
import { toRecordId } from '../writes/model/placeholders.ts';

/** They travel in an address, and name a cached schema. */
const MAX_PARAMS_LENGTH = 4000;

/** Scripts written for PHP send numbers and booleans as text, and models sometimes send JSON as text. */
export function count(min: number, max: number): z.ZodType<number> {
  return z.preprocess(
    (value) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
    z.int().min(min).max(max),
  );
}

const FLAG_SPELLINGS = new Map<unknown, boolean>([
  [1, true],
  ['1', true],
  ['true', true],
  [0, false],
  ['0', false],
  ['false', false],
]);

export const flag = z.preprocess(
  (value) => FLAG_SPELLINGS.get(typeof value === 'string' ? value.toLowerCase() : value) ?? value,
  z.boolean(),
);

export function jsonOrText<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  return z.preprocess((value, context) => {
    const parsed = unquoted(value as Json);
    if (typeof parsed !== 'string') return parsed;
    context.addIssue({ code: 'custom', message: 'is text that is not valid JSON; send it as JSON' });
    return z.NEVER;
  }, schema);
}

/** Also one item alone, and items with commas between them. */
export function listOf<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> {
  const split = (value: unknown): unknown =>
    typeof value === 'string' && !isMeantAsJson(value) ? value.split(',').flatMap((item) => item.trim() || []) : value;
  const wrapped = (value: unknown): unknown => (typeof value === 'number' || isObject(value) ? [value] : value);
  return z.preprocess(split, jsonOrText(z.preprocess(wrapped, schema)));
}

/** A year is often sent without its quotes. A fraction or a vast number may have lost digits, as 19.90 has. */
export function textOrNumber(schema: z.ZodString): z.ZodType<string> {
  return z.preprocess((value) => (Number.isSafeInteger(value) ? String(value) : value), schema);
}

/** Empty text stands for none. */
export function wordOf<Word extends string>(words: readonly Word[]): z.ZodType<Word | undefined> {
  const lowered = (value: unknown): unknown => (typeof value === 'string' ? value.toLowerCase() || undefined : value);
  return z.preprocess(lowered, z.enum(words).optional()).optional();
}

export const recordId = z
  .union([z.int(), z.string().trim().min(1).max(200)], { error: 'must be an id from list_rows' })
  .transform(toRecordId);

export const anyValue = z.any() as z.ZodType<Json>;

/** PHP encodes an empty object as `[]`. */
export const jsonObject = z
  .preprocess(
    (value) => (Array.isArray(value) && value.length === 0 ? {} : value),
    z.custom<JsonObject>(isObject, 'must be an object'),
  )
  .meta({ type: 'object' });

/** PHP reads a boolean as 1 or 0. */
export const scalarText = z
  .union([z.string(), z.number(), z.boolean()], { error: 'must be text, a number or a boolean' })
  .transform((value) => String(typeof value === 'boolean' ? Number(value) : value));

export const panel = z.string().min(1).max(200);

export const subPage = z
  .string()
  .regex(/^[\w-]*$/, 'must be a sub-page name: letters, digits, _ and -')
  .max(100)
  .optional();

/** Listed as a plain object: the rule is in the error, for the few calls that need it. */
export const params = jsonOrText(jsonObject)
  .refine((value) => JSON.stringify(value).length <= MAX_PARAMS_LENGTH, `takes ${MAX_PARAMS_LENGTH} characters at most`)
  .pipe(z.record(z.string().regex(/^\w+$/), scalarText, { error: 'takes scalars under keys of letters, digits and _' }))
  .optional();

export function addressOf(input: {
  panel: string;
  page?: string;
  form_page?: string;
  params?: Record<string, string>;
}): PanelAddress {
  const hasParams = Object.keys(input.params ?? {}).length > 0;
  return {
    panel: input.panel,
    page: input.page || undefined,
    formPage: input.form_page || undefined,
    params: hasParams ? input.params : undefined,
  };
}
