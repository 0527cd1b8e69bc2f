import { beforeAll, expect, it } from 'vitest';
import type { Login, TestSite } from '../plugin-site.ts';
import { freshWord } from './visitors.ts';

export function languageBehaviours(site: TestSite, login: Login) {
  const panel = 'posts';
  beforeAll(async () => {
    await site.agent.call('panel_schema', { panel, refresh: true });
  });

  it('publishes each post in its language, and lists by that', async () => {
    const mark = freshWord();
    const posts = [
      { title: `שלום לכולם ${mark}`, content: 'מה נשמע' },
      { title: `Hello ${mark}` },
      { title: `Shalom ${mark}`, lang: 'he' },
    ];
    const writes = [];
    for (const fields of posts)
      writes.push(
        (await site.agent.call('save_record', { panel, fields: { ...fields, slug: freshWord(), status: 'publish' } }))
          .approval_id,
      );
    await site.desk.approve(...writes);
    const languages = [];
    for (const write of writes) {
      const { result } = (await site.desk.changesOf(write))[0]!;
      expect(result.discrepancies).toBeUndefined();
      languages.push(/<html[^>]* lang="(\w+)/.exec((await site.visit(result.link!)).html)?.[1]);
    }
    expect(languages).toEqual(['he', 'en', 'he']);
    const { rows } = await site.agent.call('list_rows', { panel, q: mark, where: { lang: 'he' } });
    expect(rows.map(({ title }: { title: string }) => title)).toEqual([posts[2]!.title, posts[0]!.title]);
    const { error } = await site.agent.fail('set_field', { panel, id: rows[0].id, field: 'lang', value: 'en' });
    expect(error).toMatch(/only on a new record/);
  });

  it.runIf(login === 'administrator')(
    'gives each language its menu, where the theme has a place for one',
    async ({ skip }) => {
      const [location] = Object.keys(await site.rest('GET', '/wp/v2/menu-locations'));
      if (!location) skip();
      const record = { panel: 'menu-languages', id: 'theme' };
      const assigned = async () =>
        (Object.values((await site.rest('GET', '/pll/v1/settings')).nav_menus)[0] as any)[location!];
      const [en, he] = [
        await site.rest('POST', '/wp/v2/menus', { name: freshWord() }),
        await site.rest('POST', '/wp/v2/menus', { name: freshWord() }),
      ];
      await site.apply('save_record', { ...record, fields: { [`${location}.en`]: en.id, [`${location}.he`]: 0 } });
      const hebrew = await site.apply('save_record', { ...record, fields: { [`${location}.he`]: he.id } });
      expect(await assigned()).toEqual({ en: en.id, he: he.id });
      expect((await site.rest('GET', `/wp/v2/menu-locations/${location}`)).menu).toBeGreaterThan(0);
      await site.undo(hebrew);
      expect(await assigned()).toEqual({ en: en.id });
    },
  );
}
