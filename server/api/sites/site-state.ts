import { MINUTE } from '../../common/time.ts';
import { siteIcon } from '../../sites/registry/site-icon.ts';
import { namedSite, procedure, router } from '../trpc.ts';

const forSite = procedure.input(namedSite);

/** What a site's card shows besides its health. */
export const siteStateRouter = router({
  /** Asks each site, and each database, that has not been heard from lately. */
  probe: procedure.mutation(async ({ ctx: { core } }) => {
    await Promise.all(core.sites.list().map((connection) => connection.probe(MINUTE)));
  }),

  icon: forSite.query(({ ctx: { core }, input }) => siteIcon(core.sites.named(input.site).url)),

  sync: forSite.query(({ ctx: { core }, input }) => {
    const { state, held, total, asOf, bytes } = core.mirrors.of(core.sites.named(input.site).id).status();
    return { state, held, total, asOf, bytes };
  }),
});
