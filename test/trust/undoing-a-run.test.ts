import { expect, it, onTestFinished } from 'vitest';
import { startDesk } from '../support/desk.ts';
import { startTestStandIn } from '../support/stand-in.ts';

it("stops at a colleague's edit that lies between two of the run's writes", async () => {
  const [site, desk] = await Promise.all([startTestStandIn(), startDesk()]);
  onTestFinished(() => desk.close().then(() => site.close()));
  const agent = await desk.addAgent(await desk.addSite(site.tokenFile()), { mode: 'auto' });
  const retitle = (title: string) => agent.call('save_record', { panel: 'articles', id: 3, fields: { title } });
  await retitle('First');
  await site.sql("UPDATE CRM_articles SET title = 'Colleague' WHERE id = 3");
  await retitle('Second');
  const { writes } = await desk.api.history.undo.mutate({ writes: [1, 2] });
  expect((await desk.changesOf(writes[0]!.id)).map(({ status }) => status)).toEqual(['applied', 'stale']);
  expect((await site.row('articles', 3))!.title).toBe('Colleague');
});
