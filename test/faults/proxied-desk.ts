import { afterAll, afterEach, beforeAll } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';

type Verdict = 'applied' | 'not_applied' | 'send_again';

/** Paneldesk on a site behind a fault proxy, with an agent in `auto` and one that needs approval. */
export function useProxiedDesk<Site extends { url: string; file: object; close(): Promise<void> }>(
  start: () => Promise<Site>,
) {
  const rig = {
    site: undefined as unknown as Site,
    proxy: undefined as unknown as FaultProxy,
    desk: undefined as unknown as Desk,
    auto: undefined as unknown as TestAgent,
    careful: undefined as unknown as TestAgent,
    file: () => ({ ...rig.site.file, url: rig.proxy.url }),
    statusOf: (write: number) => rig.desk.statusOf(write),
    async settle(write: number, verdict: Verdict, named: { recordId?: number; recordTitle?: string } = {}) {
      const change = (await rig.desk.changesOf(write))[0]!.id;
      await rig.desk.api.approvals.settle.mutate({ change, verdict, ...named });
      return rig.statusOf(write);
    },
    /** Answers the first change of the undo. */
    async undo(write: number) {
      const { writes } = await rig.desk.api.history.undo.mutate({ writes: [write] });
      return (await rig.desk.changesOf(writes[0]!.id))[0]!;
    },
  };
  beforeAll(async () => {
    [rig.site, rig.desk] = await Promise.all([start(), startDesk()]);
    rig.proxy = await startFaultProxy(rig.site.url);
    const added = await rig.desk.addSite(rig.file());
    [rig.auto, rig.careful] = [await rig.desk.addAgent(added, { mode: 'auto' }), await rig.desk.addAgent(added)];
  });
  afterEach(() => rig.proxy.reset());
  afterAll(async () => {
    await rig.desk.close();
    await rig.proxy.stop();
    await rig.site.close();
  });
  return rig;
}
