import { afterAll, afterEach, beforeAll } from 'vitest';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { reviewDesk } from './approvals-setup.ts';

/** One stand-in for the file, behind a proxy that can misbehave, with a fresh desk for each test. */
export function useStandInScreens() {
  const rig = { site: undefined as unknown as TestStandIn, proxy: undefined as unknown as FaultProxy };
  beforeAll(async () => {
    rig.site = await startTestStandIn();
    rig.proxy = await startFaultProxy(rig.site.url);
  });
  afterEach(() => rig.proxy.reset());
  afterAll(() => rig.proxy?.stop().finally(() => rig.site.close()));
  return Object.assign(rig, { review: reviewDesk(() => ({ ...rig.site.tokenFile(), url: rig.proxy.url })) });
}
