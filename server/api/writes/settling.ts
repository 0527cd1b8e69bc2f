import { z } from 'zod';
import { recordId } from '../../tools/inputs.ts';
import { VERDICTS } from '../../writes/model/change.ts';
import { id } from '../trpc.ts';

/** For an insert that did arrive, `recordId` lets later changes, and undo, find it. `recordTitle` vouches for an unlike one. */
export const settlement = z
  .object({
    change: id.optional(),
    /** Every change of it that is in doubt. */
    write: id.optional(),
    verdict: z.enum(VERDICTS),
    recordId: recordId.optional(),
    recordTitle: z.string().optional(),
    wait: z.boolean().default(true),
  })
  .refine(({ change, write }) => (change === undefined) !== (write === undefined), 'Give either change or write.')
  .transform(({ recordId: named, recordTitle: title, ...rest }) => ({
    ...rest,
    named: named === undefined ? undefined : { id: named, title },
  }));
