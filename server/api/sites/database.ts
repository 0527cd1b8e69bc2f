import { z } from 'zod';
import { chooseAccess, guardedDatabase } from '../../sites/registry/site-sql.ts';
import { namedSite, procedure, router } from '../trpc.ts';

const name = z.string().min(1).max(64);

export const databaseRouter = router({
  /** Every table and view, with what is closed to agents and why. */
  tables: procedure
    .input(namedSite)
    .query(({ ctx, input }) => guardedDatabase(ctx.core.sites.named(input.site)).access()),

  /** Opening a table leaves its credential columns closed until each is opened too. */
  setAccess: procedure
    .input(namedSite.extend({ table: name, column: name.optional(), closed: z.boolean() }))
    .mutation(({ ctx, input: { site, ...choice } }) => chooseAccess(ctx.core.sites.named(site), choice)),
});
