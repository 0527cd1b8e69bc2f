import { z } from 'zod';
import type { MirrorStatus } from '../../mirror/mirror.ts';
import { procedure, router } from '../trpc.ts';

export const mirrorRouter = router({
  /** Answers once the mirror is current. `reread` also finds what leaves no trace on the site. */
  sync: procedure
    .input(z.object({ site: z.string(), reread: z.boolean().optional() }))
    .mutation(({ ctx: { core }, input: { site, reread }, signal }): Promise<MirrorStatus> =>
      core.mirrors.ask(core.sites.named(site).id, { files: true, whole: true, reread, signal }, (mirror) =>
        mirror.status(),
      ),
    ),
});
