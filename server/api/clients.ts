import { z } from 'zod';
import { makeBundle } from '../clients/bundle.ts';
import { clientStates, connectClient, disconnectClient } from '../clients/clients.ts';
import { CLIENT_IDS } from '../clients/known-clients.ts';
import { procedure, router } from './trpc.ts';

const forSite = procedure.input(z.object({ site: z.string() }));
const forClient = procedure.input(z.object({ site: z.string(), client: z.enum(CLIENT_IDS) }));

export const clientsRouter = router({
  list: forSite.query(({ ctx: { core }, input }) => clientStates(core, core.sites.named(input.site))),
  connect: forClient.mutation(({ ctx: { core }, input }) =>
    connectClient(core, input.client, core.sites.named(input.site)),
  ),
  disconnect: forClient.mutation(({ ctx: { core }, input }) =>
    disconnectClient(core, input.client, core.sites.named(input.site)),
  ),
  bundle: forSite.mutation(({ ctx: { core }, input }) => makeBundle(core, core.sites.named(input.site))),
});
