import { z } from 'zod';
import { unwrapped } from './pasted.ts';
import { Problem } from '../problem.ts';
import { nearest } from './suggest.ts';

const MAX_REPORTED = 8;
const MAX_NAMED_LENGTH = 100;

/** What a person calls a site or an agent. */
export const displayName = z
  .string()
  .trim()
  .min(1)
  .max(100)
  .regex(/^\P{Cc}*$/u, 'must be one line of text');

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of named values',
};

/** In place of the validator's own wording. A message that a schema sets is kept. */
function inPlainWords(issue: z.core.$ZodIssue): string {
  if (issue.message.endsWith('received undefined')) return 'is required';
  if (!/^(Invalid|Too) /.test(issue.message)) return issue.message;
  if (issue.code === 'invalid_type') return `must be ${KINDS[issue.expected] ?? 'of another kind'}`;
  if (issue.code === 'invalid_value') return `must be one of: ${issue.values.map(String).join(', ')}`;
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return 'is not in a form that Paneldesk takes';
  const unit = { string: ' characters', array: ' items' }[issue.origin as string] ?? '';
  if (issue.code === 'too_big') return `must ${unit ? 'have' : 'be'} at most ${issue.maximum}${unit}`;
  if (unit) return issue.minimum === 1 ? 'is empty' : `must have at least ${issue.minimum}${unit}`;
  return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
}

/** `known` are the names that the input takes, from which a misspelt one is guessed. */
export function invalidInput(error: z.ZodError, what: string, known: readonly string[] = []): Problem {
  const faults = error.issues.slice(0, MAX_REPORTED).map((issue) => {
    const place = issue.path.join('.').slice(0, MAX_NAMED_LENGTH);
    if (issue.code !== 'unrecognized_keys') {
      const text = inPlainWords(issue);
      return place ? `${place}: ${text}` : text;
    }
    return issue.keys
      .slice(0, MAX_REPORTED)
      .map((key) => {
        const guess = place ? undefined : nearest(key, known);
        return `${[...issue.path, key.slice(0, MAX_NAMED_LENGTH)].join('.')}: is not known${guess ? ` (did you mean "${guess}"?)` : ''}`;
      })
      .join('; ');
  });
  return new Problem('invalid_input', `${what} is not valid. ${faults.join('; ')}. Correct it and try again.`, {
    faults,
    takes: known.length > 0 ? [...known] : undefined,
  });
}

export const pastedText = z.string().overwrite(unwrapped).min(1, { error: 'is empty', abort: true });
