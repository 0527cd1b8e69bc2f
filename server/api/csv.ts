import { z } from 'zod';
import { toCsv } from '../common/csv.ts';
import { procedure } from './trpc.ts';

/** One part of a file whose rows a screen has worded in its own language. */
export const csv = procedure
  .input(z.object({ rows: z.array(z.array(z.union([z.string(), z.number()]).nullish())), continues: z.boolean() }))
  .query(({ input }) => toCsv(input.rows, input));
