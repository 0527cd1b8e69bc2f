import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { type Subject, SUBJECTS } from './subjects.ts';

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`list_rows on ${name}`, () => {
    let site: Subject;
    let proxy: FaultProxy;
    let desk: Desk;
    let auto: TestAgent;
    let siteName: string;
    let [panel, body, summary, image] = ['', '', '', ''];
    const made: Record<string, number> = {};
    const list = (rest: object, agent = auto) => agent.call('list_rows', { panel, ...rest });
    const namesIn = ({ rows }: any) =>
      rows.flatMap(({ id }: any) => Object.keys(made).filter((key) => made[key] === id));
    const having = async (where: object) => namesIn(await list({ where, per_page: 500 }));

    beforeAll(async () => {
      [site, desk] = await Promise.all([start(), startDesk()]);
      proxy = await startFaultProxy(site.url);
      siteName = (await desk.addSite({ ...site.file, url: proxy.url })).name;
      auto = await desk.addAgent(siteName, { mode: 'auto' });
      ({
        panel,
        names: { body, summary, image },
      } = site);
      const articles = {
        bare: { [body]: '<p>Short.</p>' },
        quoted: { [body]: '<p>Mr <b>O&#8217;Hara</b> opened it.</p>', [summary]: 'Twelve chars' },
        long: { [body]: `<p>${'Harbour. '.repeat(3500)}</p>`, [summary]: 'A summary that runs on for longer' },
        longer: { [body]: `<p>${'Lighthouse. '.repeat(2500)}</p>`, [summary]: 'Light' },
        vast: { [body]: `<p>${'Sea. '.repeat(12_000)}</p>`, [summary]: 'Sea' },
      };
      for (const [key, fields] of Object.entries(articles))
        made[key] = (
          await auto.call('save_record', { panel, fields: { ...site.required, title: 'Same', ...fields } })
        ).id;
    });
    afterEach(() => proxy.reset());
    afterAll(async () => {
      await desk.close();
      await proxy.stop();
      await site.close();
    });

    it('filters on any field', async () => {
      expect(await having({ [summary]: { empty: true } })).toEqual(['bare']);
      expect(await having({ [image]: { empty: false } })).toEqual([]);
      expect(await having({ [body]: { contains: "mr o'hara" } })).toEqual(['quoted']);
      expect(await having({ [summary]: { contains: 'Hara' } })).toEqual([]);
      expect(await having({ [summary]: { longer_than: 11, shorter_than: 13 } })).toEqual(['quoted']);
      expect(await having({ [body]: { shorter_than: 7 } })).toEqual(['bare']);
      expect(await having({ [summary]: ['Sea', 'Light'] })).toEqual(['vast', 'longer']);
      expect(await having({ id: { min: made.quoted, max: made.long } })).toEqual(['long', 'quoted']);
      expect(await having([{ [summary]: { empty: true } }, { [summary]: 'Sea' }])).toEqual(['vast', 'bare']);
    });

    it('refuses a field or a test that it does not know', async () => {
      const fail = (where: object) => auto.fail('list_rows', { panel, where });
      expect(await fail({ [`${summary}x`]: { empty: true } })).toMatchObject({ extra: { did_you_mean: summary } });
      expect((await fail({ [summary]: { starts: 'a' } })).code).toBe('invalid_input');
      expect((await fail({ id: { min: 'soon' } })).error).toContain('a number');
    });

    it('pages equal rows without a repeat or a gap', async () => {
      const query = { where: { title: 'Same' }, order_by: 'title', per_page: 2 };
      const pages = await Promise.all([1, 2, 3].map((pgnm) => list({ ...query, pgnm })));
      expect(pages.flatMap(namesIn)).toEqual(Object.keys(made).toReversed());
      expect(pages[2].paging).toMatchObject({ total_pages: 3, total_results: 5, has_more: false });
    });

    it('cuts pages to what a client takes, and gives no part of a value', async () => {
      const query = { where: { title: 'Same' }, fields: [body], per_page: 500 };
      const first = await list(query);
      const pages = await Promise.all(
        Array.from({ length: first.paging.total_pages }, (_, at) => list({ ...query, pgnm: at + 1 })),
      );
      expect(first).toMatchObject({ cut_to_fit: true, rows: [{ id: made.vast, too_long: [body] }] });
      expect(pages.flatMap(namesIn)).toEqual(Object.keys(made).toReversed());
      expect(Math.max(...pages.map((page) => JSON.stringify(page).length))).toBeLessThan(50_000);
      expect(pages[1].rows[0][body]).toBe((await site.stored(made.longer!))!.body);
    });

    it('counts a listed value as read', async () => {
      const agent = await desk.addAgent(siteName, { mode: 'auto' });
      await list({ where: { id: made.bare }, fields: [body] }, agent);
      await site.colleagueSets(made.bare!, 'body', '<p>Mine.</p>');
      const refusal = await agent.fail('save_record', { panel, id: made.bare, fields: { [body]: '<p>Over.</p>' } });
      expect(refusal.code).toBe('stale');
    });

    it('shows only columns to an agent that may not call get_record', async () => {
      const agent = await desk.addAgent(siteName, { allowedTools: ['list_rows'] });
      const filtered = { filters: { [body]: '<p>Sea</p>' }, per_page: 5 };
      for (const rest of [{ fields: [body] }, { where: { [body]: { contains: 'Sea' } } }, filtered])
        expect((await agent.fail('list_rows', { panel, ...rest })).code).toBe('agent_not_allowed');
      expect((await list({ fields: ['title'], where: { id: made.bare } }, agent)).rows).toEqual([
        { id: made.bare, title: 'Same' },
      ]);
    });

    it('answers from the mirror, dated, while the site is down', async () => {
      await desk.api.mirror.sync.mutate({ site: siteName });
      await proxy.stop();
      const answers = [await list({ q: 'lighthouse.' }), await list({ where: { [summary]: 'Light' } })];
      await proxy.start();
      for (const answer of answers) expect([namesIn(answer), answer.as_of]).toEqual([['longer'], expect.any(String)]);
    });
  });
}
