import { describe, expect, it } from 'vitest';
import { isCopyOf, placeOf } from '../../server/mirror/references/addresses.ts';
import { photo } from '../support/photos.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';
import { FIRST_SEEDED, seedPosts } from './subjects.ts';

it.each([
  ['/up/W1.jpg', '/up/W1-300x200.jpg', true],
  ['/up/W1.jpg', '/up/W1-scaled.jpg?ver=2', true],
  ['/up/W1.jpg', '/up/W1.jpg.webp', true],
  ['/up/W1-e1700000000000.jpg', '/up/W1-150x150.jpg', true],
  ['/up/%D7%A9%D7%9C%D7%92.jpg', '/up/שלג-300x200.jpg', true],
  ['/up/W1.jpg', '/up/2024/05/W1.jpg', false],
  ['/up/W1.jpg', '/up/W1-1.jpg', false],
  ['/up/W1.jpg', '/up/W1.png', false],
  ['/up/W1-300x200.jpg', '/up/W1.jpg', false],
])('%s is shown by %s: %s', (file, link, expected) => {
  expect(isCopyOf(placeOf(file)!.path, placeOf(link)!.path)).toBe(expected);
});

describe.skipIf(lacksWordPress)('where a file or a record is in use on WordPress', () => {
  const blog = useBlog();
  let pictures = 0;
  const upload = async (name = `picture-${pictures}.jpg`) => blog.wp.upload(name, await photo(++pictures));
  const usage = (id: number) => blog.desk.api.library.uses.query({ siteId: 1, id });
  const places = async (id: number) =>
    (await usage(id)).uses.map(
      ({ panel, id: user, field, possible }) => `${panel} ${user} ${field}${possible ? '?' : ''}`,
    );

  it("finds an old post's featured image and an old gallery, behind hundreds of newer posts", async () => {
    const [featured, inGallery, unused] = [await upload(), await upload(), await upload()];
    await seedPosts(
      blog.wp,
      600,
      `IF(seq = 2, '[gallery columns="${unused.id}" ids="999999,${inGallery.id}"]', '[gallery]')`,
    );
    await blog.wp.sql("INSERT INTO wp_postmeta VALUES (NULL, ?, '_thumbnail_id', ?)", [FIRST_SEEDED, featured.id]);
    expect(await Promise.all([featured, inGallery].map(({ id }) => places(id)))).toEqual([
      [`posts ${FIRST_SEEDED} featured_media`],
      [`posts ${FIRST_SEEDED + 1} content`],
    ]);
    const { uses, unseen } = await usage(unused.id);
    expect(uses.filter(({ possible }) => !possible)).toEqual([]);
    expect(unseen).toEqual(
      expect.arrayContaining([expect.stringMatching(/REST API/), expect.stringMatching(/books: .*page_count/)]),
    );
  });

  it('finds a Hebrew name that is percent-encoded, a class and a picture of another type, and no longer id', async () => {
    const { id, source_url: url } = await upload('שער.jpg');
    const users = [
      await blog.make('books', { featured_media: id }),
      await blog.make('pages', { content: `<img src="${encodeURI(url)}">` }),
      await blog.make('posts', { content: `<img class="wp-image-${id}">` }),
    ];
    await blog.make('posts', { content: `<img class="wp-image-${id}0">` });
    expect((await usage(id)).uses.toSorted((a, b) => Number(a.id) - Number(b.id))).toMatchObject(users);
  });

  it('goes by the whole address, in any size, also in a custom field', async () => {
    const { id, source_url: url } = await upload('W1.jpg');
    await blog.make('posts', { content: `<img src="${url.replace(/\d{4}\/\d\d/, '2024/05')}">` });
    expect(await places(id)).toEqual([]);
    const sized = await blog.make('pages', { content: `<img src="${url.replace('.jpg', '-300x200.jpg')}">` });
    const inField = await blog.make('posts', { meta: { subtitle: url } });
    const atCdn = await blog.make('posts', {
      content: `<img src="${url.replace(/^http:\/\/[^/]+/, 'https://cdn.example/blog')}">`,
    });
    expect(new Set(await places(id))).toEqual(
      new Set([`pages ${sized.id} content`, `posts ${inField.id} meta.subtitle`, `posts ${atCdn.id} content?`]),
    );
  });

  it('names a picture whose id is in an integer custom field as a possible use, and never calls one unused', async () => {
    const [counted, other] = [await upload(), await upload()];
    const book = await blog.make('books', { title: 'Atlas', meta: { page_count: counted.id } });
    expect(await blog.queued.call('delete_media', { storage_id: counted.id })).toMatchObject({
      in_use: [{ ...book, title: 'Atlas', field: 'meta.page_count', possible: true }],
      cautions: expect.arrayContaining([expect.stringMatching(/may be in use in: Atlas/)]),
    });
    expect(await blog.queued.call('delete_media', { storage_id: other.id })).toMatchObject({
      in_use: [],
      cautions: expect.arrayContaining([expect.stringMatching(/does not show every place/)]),
    });
  });

  it("finds the site's logo, and a colleague's autosave", async () => {
    const [logo, drafted, attached] = [await upload(), await upload(), await upload()];
    await blog.wp.rest('POST', '/wp/v2/settings', { site_logo: logo.id });
    expect(await places(logo.id)).toContain('settings site_logo site_logo');

    const autosave = (id: number, { source_url: url }: any) =>
      blog.wp.rest('POST', `/wp/v2/posts/${id}/autosaves`, { content: `<img src="${url}">` }, 'editor');
    const recent = await blog.make('posts', { status: 'publish' });
    await autosave(recent.id, drafted);
    // An old post is found by the file that was uploaded in its editor.
    const old = FIRST_SEEDED + 300;
    await blog.wp.rest('POST', `/wp/v2/media/${attached.id}`, { post: old });
    await autosave(old, attached);
    expect([await places(drafted.id), await places(attached.id)]).toEqual([
      [`posts ${recent.id} autosave`],
      [`posts ${old} autosave`],
    ]);
  });

  it("does not undo an upload that a custom field or a colleague's autosave has come to use", async () => {
    const imported = async () => {
      const data = (await photo(++pictures)).toString('base64');
      return blog.apply('import_media', { data, filename: `undone-${pictures}.jpg` });
    };
    const [inField, drafted] = [await imported(), await imported()];
    await blog.make('books', { meta: { page_count: inField.id } });
    const { id } = await blog.make('posts', { status: 'publish' });
    await blog.wp.rest('POST', `/wp/v2/posts/${id}/autosaves`, { content: `[gallery ids="${drafted.id}"]` }, 'editor');
    const kept = { status: 'stale', result: { problem: { code: 'file_now_in_use' } } };
    expect(await blog.undo(inField, drafted)).toMatchObject([kept, kept]);
    for (const file of [inField, drafted])
      expect(await blog.stored({ panel: 'media', ...file })).toMatchObject({ id: file.id });
  });

  it('keeps a file whose deletion was approved after it came into use', async () => {
    const { id } = await upload();
    const { approval_id: write } = await blog.queued.call('delete_media', { storage_id: id });
    await blog.make('books', { title: 'Since then', meta: { page_count: id } });
    await blog.desk.approve(write);
    expect(await blog.desk.changesOf(write)).toMatchObject([
      { status: 'stale', result: { problem: { code: 'file_now_in_use' } } },
    ]);
    expect(await blog.stored({ panel: 'media', id })).toMatchObject({ id });
  });

  it('names the records that are filed under a category or link to it, and no post of the same id', async () => {
    const category = await blog.wp.rest('POST', '/wp/v2/categories', { name: 'חדשות' });
    const filed = await blog.make('posts', { categories: [category.id] });
    const linking = await blog.make('pages', { content: `<a href="${category.link}">all</a>` });
    await blog.make('posts', { content: `<a href="${blog.wp.url}/?p=${category.id}">another</a>` });
    const { approval_id: write } = await blog.queued.call('delete_record', { panel: 'categories', id: category.id });
    expect((await blog.desk.changesOf(write))[0]!.plan.uses).toMatchObject([
      { ...filed, field: 'categories' },
      { ...linking, field: 'content' },
    ]);
  });

  it("keeps a category that a plugin filed a post under, though that left the post's time of change alone", async () => {
    const category = await blog.wp.rest('POST', '/wp/v2/categories', { name: 'Quiet' });
    const { approval_id: write } = await blog.queued.call('delete_record', { panel: 'categories', id: category.id });
    await blog.wp.sql(
      'INSERT INTO wp_term_relationships (object_id, term_taxonomy_id) SELECT ?, term_taxonomy_id FROM wp_term_taxonomy WHERE term_id = ?',
      [FIRST_SEEDED + 200, category.id],
    );
    await blog.desk.approve(write);
    expect(await blog.desk.changesOf(write)).toMatchObject([{ result: { problem: { code: 'record_now_in_use' } } }]);
  });
});
