import { describe, expect, it, onTestFinished } from 'vitest';
import { startDesk } from '../support/desk.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { startTestStandIn } from '../support/stand-in.ts';

describe.skipIf(lacksMariaDb)('saving a login by panels again', () => {
  it('keeps track of an empty row that is still to be removed', async () => {
    const [standIn, desk] = await Promise.all([startTestStandIn({ mariadb: true }), startDesk()]);
    const proxy = await startFaultProxy(standIn.url);
    onTestFinished(async () => {
      await desk.close();
      await proxy.stop();
      await standIn.close();
    });
    const file = { ...standIn.panelsFile(), url: proxy.url };
    const { name } = await desk.addSite(file);
    const agent = await desk.addAgent(name, { mode: 'auto' });
    const events = async () => (await standIn.sql('SELECT id FROM CRM_events')).length;
    const before = await events();

    await standIn.sql(
      "CREATE TRIGGER stuck BEFORE DELETE ON CRM_events FOR EACH ROW SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'locked'",
    );
    await agent.fail('save_record', { panel: 'events', fields: { title: 'Bad', starts_at: 'soon' } });
    expect(await events()).toBe(before + 1);

    // The trigger goes only once the old connection has closed, having failed to remove the row.
    const old = desk.core.sites.named(name);
    const close = old.close.bind(old);
    old.close = () => close().finally(() => standIn.sql('DROP TRIGGER stuck'));
    await desk.api.sites.add.mutate({ file, replacing: name });
    await expect.poll(events).toBe(before);
  });
});
