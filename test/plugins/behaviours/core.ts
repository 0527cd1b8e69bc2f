import { expect, it } from 'vitest';
import type { Login, TestSite } from '../plugin-site.ts';
import { freshWord, publish } from './visitors.ts';

const SETTINGS = { panel: 'settings', id: 1 };

export function coreBehaviours(site: TestSite, login: Login) {
  const isAdmin = login === 'administrator';
  // A query passes by a page cache, which hears of no setting.
  const home = async () => (await site.visit(`?${freshWord()}`)).html;

  it('finds a text in the tagline, and replaces it there or says why not', async () => {
    const word = freshWord();
    await site.rest('POST', '/wp/v2/settings', {
      description: `Call ${word}`,
      show_on_front: 'posts',
      page_on_front: 0,
    });
    await publish(site, 'posts', { content: word });
    const answer = await site.agent.call('replace_text', { find: word, replace: "Dana's & co" });
    await site.desk.approve(answer.approval_id);
    const changes = await site.desk.changesOf(answer.approval_id);
    expect(changes.map(({ status, result }) => [status, result.discrepancies])).toEqual(
      Array.from({ length: isAdmin ? 2 : 1 }, () => ['applied', undefined]),
    );
    expect(/<title>[^<]*/.exec(await home())![0]).toContain(isAdmin ? 'Call Dana' : word);
    expect(JSON.stringify(answer).includes('cannot be written')).toBe(!isAdmin);
  });

  it.runIf(isAdmin)('sets the front page, and undoes that', async () => {
    const word = freshWord();
    const { record } = await publish(site, 'pages', { content: word });
    const edit = await site.apply('save_record', { ...SETTINGS, fields: { page_on_front: record.id } });
    expect(await home()).toContain(`<p>${word}</p>`);
    await site.undo(edit);
    expect(await home()).not.toContain(`<p>${word}</p>`);
    const draft = await publish(site, 'pages', { status: 'draft' });
    const answer = await site.agent.call('save_record', { ...SETTINGS, fields: { page_on_front: draft.record.id } });
    expect(answer.cautions).toEqual([expect.stringContaining('not published')]);
  });

  it('keeps logins, addresses and the settings that govern access out of reach', async () => {
    const login = freshWord();
    const name = `Dana ${freshWord()}`;
    const { id } = await site.rest('POST', '/wp/v2/users', {
      username: login,
      name,
      email: `${login}@example.invalid`,
      password: freshWord(),
      roles: ['author'],
    });
    expect((await site.agent.call('list_rows', { panel: 'authors', q: name })).rows).toEqual([{ id, name }]);
    expect((await site.agent.call('list_rows', { panel: 'authors', q: login })).rows).toEqual([]);
    expect(await site.agent.call('get_record', { panel: 'authors', id })).toEqual({
      id,
      fields: { name },
      actions: [],
      trashed: false,
    });
    await site.agent.fail('save_record', { panel: 'authors', fields: { name } });
    await site.agent.fail('save_record', { panel: 'authors', id, fields: { name: 'Other' } });
    await site.agent.fail('delete_record', { panel: 'authors', id });
    const { fields } = await site.agent.call('get_record', SETTINGS);
    expect(Object.keys(fields)).toEqual(['title', 'description', 'show_on_front', 'page_on_front', 'page_for_posts']);
    for (const setting of ['url', 'email'])
      await site.agent.fail('save_record', { ...SETTINGS, fields: { [setting]: 'x' } });
    const { panels } = await site.agent.call('list_panels');
    expect(panels.map(({ name: panel }: { name: string }) => panel).join()).not.toMatch(/user|plugin|order|customer/);
  });

  it('reads a revision, restores it as an edit of the post, and undoes that', async () => {
    const { record, html } = await publish(site, 'posts');
    for (const content of ['## First words', '<!-- wp:paragraph --><p>Second words</p><!-- /wp:paragraph -->'])
      await site.rest('POST', `/wp/v2/posts/${record.id}`, { content });
    const params = { id: record.id };
    const { rows } = await site.agent.call('list_rows', { panel: 'posts', page: 'revisions', params });
    const { id } = rows[1];
    expect(
      (await site.agent.call('get_record', { panel: 'posts', page: 'revisions', params, id })).fields.content,
    ).toBe('## First words');
    const restoring = await site.apply('form_action', {
      panel: 'posts',
      form_page: 'revisions',
      params,
      id,
      action: 'Restore',
    });
    expect(await html()).toContain('## First words');
    await site.undo(restoring);
    expect(await html()).toContain('Second words');
    await site.agent.fail('get_record', { panel: 'posts', page: 'revisions', params: { id: 1 }, id });
  });

  it.runIf(isAdmin)('puts new menu items last, in the order in which they were written', async () => {
    const { id: menus } = await site.rest('POST', '/wp/v2/menus', { name: freshWord() });
    await site.rest('POST', '/wp/v2/menu-items', { title: 'Old', url: '/old', menus, menu_order: 7 });
    const writes = [];
    for (const title of ['A', 'B', 'C'])
      writes.push(
        (await site.agent.call('save_record', { panel: 'menu-items', fields: { title, url: '/new', menus } }))
          .approval_id,
      );
    await site.desk.approve(...writes);
    const items = await site.rest('GET', `/wp/v2/menu-items?menus=${menus}`);
    expect(items.map((item: any) => `${item.title.rendered}${item.menu_order}`)).toEqual(['Old7', 'A8', 'B9', 'C10']);
  });

  it("offers no plugin's status or bookkeeping field", async () => {
    const { form } = await site.agent.call('panel_schema', { panel: 'posts' });
    expect(Object.keys(form.fields.find(({ name }: any) => name === 'status').options)).toEqual([
      'publish',
      'future',
      'draft',
      'pending',
      'private',
    ]);
    expect(
      form.fields.map(({ name }: any) => name).filter((name: string) => /^meta\._(?!elementor_(data|page))/.test(name)),
    ).toEqual([]);
  });
}
