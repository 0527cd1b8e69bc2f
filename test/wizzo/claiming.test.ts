import { expect, it, onTestFinished } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { startDesk } from '../support/desk.ts';
import { startTestStandIn } from '../support/stand-in.ts';

it("claims against the site's own agents, and says when it could not", async () => {
  const [site, desk] = await Promise.all([startTestStandIn(), startDesk()]);
  onTestFinished(() => desk.close().then(() => site.close()));
  await desk.addSite(site.tokenFile());
  const [ours, other] = [await desk.addAgent('news'), await desk.addAgent('news')];
  const theirs = await connectAgent(`${site.url}/system/mcp`, await site.addToken({ agent: { approvalMode: 'auto' } }));
  const claim = (agent, ids, more = {}) => agent.call('claim_items', { panel: 'articles', ids, ...more });

  await claim(theirs, [1]);
  expect(await claim(ours, [1, 2])).toMatchObject({ claimed: [2], blocked: [{ id: 1 }] });
  expect((await claim(other, [2, 3])).claimed).toEqual([3]);
  await claim(ours, [4], { __dry_run: true });
  expect((await claim(theirs, [2, 3, 4])).claimed).toEqual([4]);

  await site.stop();
  expect(await claim(ours, [5])).toMatchObject({ claimed: [5], note: expect.stringContaining("site's own agents") });
});
