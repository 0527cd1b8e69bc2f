import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { PHONE, startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

const idsIn = (answer: any) => [...new Set(answer.matches.map(({ id }: any) => id))];

describe.skipIf(lacksWordPress)('searching WordPress', () => {
  const blog = useBlog();
  const ids = async (panel: string, text: string) =>
    idsIn(await blog.auto.call('find_text', { text, panels: [panel] }));

  it("finds text wherever it is kept, also what WordPress's search would misread", async () => {
    const phone = '03-5550199';
    const holders = {
      pages: { content: `<a href="tel:${phone}">call</a>` },
      books: { title: 'B', 'meta.isbn': phone },
      tags: { name: 'Contact', description: phone },
      comments: { post: 1, content: `Call ${phone}` },
      'menu-items': { title: 'Call', url: `tel:${phone}` },
      widgets: { id_base: 'block', sidebar: 'footer', 'instance.content': `<p>${phone}</p>` },
      'template-parts': { slug: 'contact', title: 'Contact', content: phone },
    };
    for (const [panel, fields] of Object.entries(holders)) {
      const { id } = await blog.auto.call('save_record', { panel, fields });
      expect([panel, await ids(panel, phone)]).toEqual([panel, [id]]);
    }
    const odd = ['-5 degrees', 'to be', 'say "hi", ok', '100%25 off', '<b>x</b>', 'a  b', 'C:\\dir', '--', "it's"];
    const { id } = await blog.make('posts', { content: odd.join(' | ') });
    for (const text of odd) expect([text, await ids('posts', text)]).toEqual([text, expect.arrayContaining([id])]);
  });

  it('holds only what the login may read, and says so', async () => {
    await blog.make('posts', { title: 'Secret of the admin' });
    const own = await blog.make('posts', { title: 'Secret of the author', author: blog.wp.users.author.id });
    await blog.desk.addSite(blog.wp.siteFile('author', { name: 'as author' }));
    const answer = await (await blog.desk.addAgent('as author')).call('find_text', { text: 'Secret of' });
    expect(idsIn(answer)).toEqual([own.id]);
    expect(answer.unsearched).toContain('posts: those that other users wrote');
  });
});

describe.each(lacksMariaDb ? ['token'] : ['token', 'panels'])('searching the stand-in by %s', (way) => {
  let site: TestStandIn;
  let desk: Desk;
  let agent: TestAgent;
  beforeAll(async () => {
    [site, desk] = await Promise.all([startTestStandIn({ mariadb: way === 'panels' }), startDesk()]);
    await desk.addSite(way === 'token' ? site.tokenFile() : site.panelsFile());
    agent = await desk.addAgent('news');
  });
  afterAll(() => desk.close().then(() => site.close()));

  it('finds text in stored values, and names the fields that it cannot read', async () => {
    const expected = await site.sql('SELECT id FROM CRM_articles WHERE body LIKE ? ORDER BY id DESC', [`%${PHONE}%`]);
    expect(expected.length).toBeGreaterThan(3);
    const found = await agent.call('find_text', { text: PHONE, panels: ['articles'] });
    expect(idsIn(found).map(String)).toEqual(expected.map((row) => row.id));
    expect((await agent.call('find_text', { text: `'; INTO OUTFILE ? \\` })).matches).toEqual([]);
    expect((await agent.call('find_text', { text: PHONE, panels: ['events'] })).unsearched).toEqual([
      'events: the fields topics',
    ]);
  });

  it('holds the files that are not hidden, and names where one is used', async () => {
    await desk.api.library.refresh.mutate({ siteId: 1 });
    expect((await desk.api.library.search.query({ siteId: 1 })).items.map(({ id }) => id)).toEqual([
      7, 6, 5, 4, 3, 2, 1,
    ]);
    const uses = async () => (await desk.api.library.uses.query({ siteId: 1, id: 5 })).uses;
    const inGallery = { panel: 'articles', id: 4, title: expect.any(String), field: 'gallery' };
    expect(await uses()).not.toContainEqual(inGallery);
    const { url } = (await agent.call('search_media')).results.find((file: any) => file.storage_id === 5);
    await site.sql('INSERT INTO CRM_articles_gallery (item_id, storage_id, ord) VALUES (4, 5, 9)');
    await site.sql('UPDATE CRM_articles SET body = ? WHERE id = 2', [`<img src="${url}">`]);
    expect(await uses()).toEqual(expect.arrayContaining([inGallery, { ...inGallery, id: 2, field: 'body' }]));
  });

  it('lets a write learn a panel while the sync, which may not, is asking for it', async () => {
    const connection = desk.core.sites.get(1);
    const address = { panel: 'events', params: { from: 'elsewhere' } };
    const [, learnt] = await Promise.allSettled([
      connection.open(address),
      connection.open(address, { access: 'write' }),
    ]);
    expect(learnt).toMatchObject({ value: { schema: { form: { fields: expect.any(Array) } } } });
  });

  it.runIf(way === 'panels')("drops a panel's records once the admin may not open it", async () => {
    const find = (text: string) => agent.call('find_text', { text, panels: ['categories'] });
    const title = (await site.row('categories', 1))!.title!;
    expect(idsIn(await find(title))).toContain(1);
    const group = (await site.row('adminPanel_admins', site.editorId))!.group_id!;
    await site.sql('UPDATE CRM_adminPanel_admins SET group_id = ?, is_developer = 0 WHERE id = ?', [
      group,
      site.adminId,
    ]);
    for (const text of [title, 'nowhere at all'])
      expect(await find(text)).toMatchObject({ matches: [], unsearched: [expect.stringContaining('categories: ')] });
  });
});
