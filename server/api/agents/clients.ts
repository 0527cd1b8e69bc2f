import { z } from 'zod';
import { isActive } from '../../agents/agent.ts';
import { makeBundle } from '../../clients/bundle.ts';
import { clientState } from '../../clients/client-state.ts';
import { connectClient, connectExtension, disconnectClient } from '../../clients/clients.ts';
import { CLIENT_IDS } from '../../clients/known-clients.ts';
import { namedSite, procedure, router } from '../trpc.ts';

const forSite = procedure.input(namedSite);
const forClient = procedure.input(z.object({ site: z.string(), client: z.enum(CLIENT_IDS) }));

export const clientsRouter = router({
  list: forSite.query(({ ctx: { core }, input }) =>
    CLIENT_IDS.map((id) => clientState(core, id, core.sites.named(input.site).id)),
  ),
  connect: forClient.mutation(({ ctx: { core }, input }) =>
    connectClient(core, input.client, core.sites.named(input.site)),
  ),
  disconnect: forClient.mutation(({ ctx: { core }, input }) =>
    disconnectClient(core, input.client, core.sites.named(input.site)),
  ),
  switchAllOff: procedure.mutation(({ ctx: { core } }) => {
    for (const agent of core.agents.list()) if (agent.client && isActive(agent)) core.agents.switchOff(agent.id);
  }),
  /** Switches on the extension that is installed already. */
  connectExtension: forSite.mutation(({ ctx: { core }, input }) =>
    connectExtension(core, core.sites.named(input.site)),
  ),
  bundle: forSite.mutation(async ({ ctx: { core }, input }) => {
    const site = core.sites.named(input.site);
    const bundle = await makeBundle(core.home, site);
    connectExtension(core, site);
    return bundle;
  }),
});
