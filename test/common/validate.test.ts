import { expect, it } from 'vitest';
import { z } from 'zod';
import { invalidInput } from '../../server/common/input/validate.ts';

it.each([
  [z.string(), 5, 'must be text'],
  [z.string(), undefined, 'is required'],
  [z.string().min(1), '', 'is empty'],
  [z.string().max(2), 'abc', 'must have at most 2 characters'],
  [z.int().positive(), 0, 'must be more than 0'],
  [z.enum(['on', 'off']), 'maybe', 'must be one of: on, off'],
  [z.url(), 'here', 'is not in a form that Paneldesk takes'],
  [z.string().regex(/^a/, 'must start with a'), 'b', 'must start with a'],
])('words a fault plainly: case %#', (schema, value, words) => {
  const { error } = z.object({ value: schema }).safeParse({ value });
  expect(invalidInput(error!, 'It').extra!.faults).toEqual([`value: ${words}`]);
});
