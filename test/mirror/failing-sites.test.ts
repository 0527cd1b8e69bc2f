import { beforeEach, describe, expect, it } from 'vitest';
import { useProxiedDesk } from '../faults/proxied-desk.ts';
import { faults } from '../support/fault-proxy.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { startTestStandIn } from '../support/stand-in.ts';
import { FIRST_SEEDED, NEWSROOMS, syncWhole } from './subjects.ts';

for (const { name, skipped, start } of NEWSROOMS) {
  describe.skipIf(skipped)(`the mirror of ${name}, when every request ends in error 500`, () => {
    const rig = useProxiedDesk(async () => {
      const site = await start(30);
      return { ...site, file: site.file() };
    });
    const fail = () => rig.proxy.inject(faults.page(500, 'Error establishing a database connection'));
    const find = () => rig.auto.call('find_text', { text: 'כתבה 7', panels: [rig.site.panel] });
    const list = (more = {}) => rig.auto.call('list_rows', { panel: rig.site.panel, ...more });
    const mirror = () => rig.desk.core.mirrors.of(1);
    beforeEach(() => syncWhole(rig.desk.core));

    it('answers as for a site that is down, and blames no panel', async () => {
      const before = await find();
      fail();
      const during = await find();
      expect(during).toMatchObject({ matches: [{ id: FIRST_SEEDED + 6 }], as_of: expect.any(String) });
      expect([during.unsearched, mirror().status().state]).toEqual([before.unsearched, 'offline']);
      expect(await list({ where: { id: FIRST_SEEDED } })).toMatchObject({ rows: [{}], as_of: during.as_of });
    });

    it('replaces nothing', async () => {
      fail();
      expect((await rig.auto.fail('replace_text', { find: 'כתבה 7', replace: 'שבע' })).code).toBe('site_error');
    });

    it('blames no record that it was reading again', async () => {
      const { unseen } = mirror().status();
      fail();
      const [sync] = mirror().syncs.known({ panels: [rig.site.panel] });
      await sync!.recheck([FIRST_SEEDED]).catch(() => undefined);
      expect(mirror().status().unseen).toEqual(unseen);
    });

    it('does not repeat the error once the site is back', async () => {
      fail();
      await find();
      await rig.desk.api.sites.check.mutate({ site: rig.auto.site });
      rig.proxy.reset();
      rig.proxy.delayMs = 100;
      const { rows } = await list().finally(() => (rig.proxy.delayMs = 0));
      expect(rows.length).toBeGreaterThan(0);
    });
  });
}

describe.skipIf(lacksMariaDb)('the mirror of the stand-in by panels, when one panel ends in error 500', () => {
  const rig = useProxiedDesk(async () => {
    const site = await startTestStandIn({ mariadb: true });
    return { url: site.url, file: site.panelsFile(), close: () => site.close() };
  });

  it('names that panel and goes on with the others, also if it is the one that tells whether the site is up', async () => {
    await syncWhole(rig.desk.core);
    rig.proxy.reset();
    await rig.desk.core.sites.get(1).requireUp();
    const broken = rig.proxy.requests[0]!.url;
    rig.proxy.inject(faults.page(500, 'Fatal error'), { when: ({ url }) => url.startsWith(broken) });
    const { state, parts } = await syncWhole(rig.desk.core);
    const failing = parts.filter(({ problem }) => problem?.code === 'site_error');
    expect([state, failing.map(({ name }) => name)]).toEqual(['current', [broken.split('/').at(-1)]]);
  });
});
