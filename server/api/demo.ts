import { demoToken, startDemoSite } from '../host/demo-site.ts';
import { procedure, router } from './trpc.ts';

export const demoRouter = router({
  start: procedure.mutation(async ({ ctx }) => ({ site: (await startDemoSite(ctx.core)).name })),
  token: procedure.mutation(async ({ ctx }) => ({ token: await demoToken(ctx.core) })),
});
