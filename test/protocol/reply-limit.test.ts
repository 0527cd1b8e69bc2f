import { expect, onTestFinished, test } from 'vitest';
import { startDesk } from '../support/desk.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { startTestStandIn } from '../support/stand-in.ts';

test('a call is answered at the reply limit although the site still hangs', async () => {
  const [site, desk] = await Promise.all([startTestStandIn(), startDesk({ replyLimit: 500 })]);
  const proxy = await startFaultProxy(site.url);
  onTestFinished(async () => {
    await proxy.stop();
    await Promise.all([desk.close(), site.close()]);
  });
  const agent = await desk.addAgent(await desk.addSite({ ...site.tokenFile(), url: proxy.url }));
  const held = proxy.hold('before', (request) => String(request.body).includes('list_rows'));
  expect(await agent.fail('list_rows', { panel: 'articles' })).toMatchObject({ code: 'too_slow' });
  held.release();
});
