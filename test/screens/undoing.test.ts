import { renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { describe, expect, it, onTestFinished } from 'vitest';
import { blocks, paragraph } from '../support/blocks.ts';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { photo, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, inDialog, openTitle } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

describe.skipIf(lacksChromium || lacksWordPress)('undoing from the history, on WordPress', () => {
  const site = useWordPressScreens();
  const { review, addPost, stored, save, publicPage } = site;

  const row = (page: Page, text: string | RegExp) => page.getByRole('listitem').filter({ hasText: text });
  const told = async (writeId: number) => (await review.call('approval_status', { ids: [writeId] })).writes[0];
  async function applied(writeId: number | Promise<number>) {
    await review.desk.approve(await writeId);
    return writeId;
  }
  /** Confirms the open dialog, and answers the undo's own write once nothing more can come of it. */
  async function confirm(page: Page) {
    const before = page.url();
    await inDialog(page, 'Undo').click();
    await page.waitForURL((url) => url.href !== before);
    const writeId = Number(page.url().split('/').at(-1));
    await review.desk.core.writes.waitForSending([writeId]);
    return writeId;
  }
  async function undo(page: Page, writeId: number) {
    await goTo(page, `/history/${writeId}`);
    await button(page, /^Undo( \d+ changes)?$/)
      .last()
      .click();
    return confirm(page);
  }
  async function picturesOn(id: number) {
    const gallery = /<figure class="wp-block-gallery[^]*<\/figure>/.exec(await publicPage(id))?.[0] ?? '';
    const found = [...gallery.matchAll(/<img [^>]*src="([^"]+)"[^>]*wp-image-(\d+)/g)];
    return Promise.all(
      found.map(async ([, src, file]) => ({ file: Number(file), src, status: (await fetch(src!)).status })),
    );
  }

  it('takes a gallery out and keeps a typo fix, and brings it back with every picture', async () => {
    const id = await addPost('Harbour plan', paragraph('The harbuor opens in May.'));
    const folder = scratchFolder('gallery');
    const large = (seed: number) => photo(seed, 1400, 900);
    writeFiles(folder.path, { 'boats.jpg': await large(1), 'נמל.jpg': await large(2) });
    const { imports } = review.desk.api;
    const draft = await imports.create.mutate({
      siteId: 1,
      paths: [folder.path],
      choices: { gallery: { panel: 'posts', id } },
    });
    await imports.start.mutate({ id: draft.id });
    await expect.poll(async () => (await imports.get.query({ id: draft.id })).state).toBe('finished');
    folder.remove();
    const first = await picturesOn(id);
    expect(first).toMatchObject([{ status: 200 }, { status: 200 }]);
    const content = (await stored(id)).content.replace('harbuor', 'harbour');
    await site.wp.rest('POST', `/wp/v2/posts/${id}`, { content });

    const page = await review.open({ route: '/history' });
    await button(page, 'Undo 3 changes').click();
    const said = page.getByRole('dialog');
    await said.getByText('Deletes 2 files from the site, and keeps copies here').waitFor();
    expect(await said.getByRole('listitem').allTextContents()).toEqual(
      expect.arrayContaining(['boats.jpg ', 'Harbour plan Content']),
    );
    await screenshot(page, 'undo-dialog');
    expect(await accessibilityFaults(page)).toEqual([]);
    const removal = await confirm(page);
    expect((await stored(id)).content).toBe(paragraph('The harbour opens in May.'));
    expect(await picturesOn(id)).toEqual([]);
    expect((await fetch(first[0]!.src!)).status).toBe(404);
    await row(page, /^Imported.*Undone/).waitFor();

    // Another picture takes the name, so the one that comes back has another address.
    await site.wp.upload('boats.jpg', await large(3));
    await undo(page, removal);
    const second = await picturesOn(id);
    expect(second).toMatchObject([{ status: 200 }, { status: 200 }]);
    expect(second[0]!.src).toMatch(/boats-1-\d+x\d+\.jpg$/);
    for (const { file, src } of second) {
      const { large: size } = (await site.wp.rest('GET', `/wp/v2/media/${file}`)).media_details.sizes;
      expect(new URL(size.source_url).pathname).toBe(new URL(src!).pathname);
      expect((await stored(id)).content).toContain(`"id":${file},`);
    }
    expect(await publicPage(id)).toContain('The harbour opens');
    await row(page, /^Imported.*Restored/).waitFor();
    await row(page, /^You brought back: Imported/).waitFor();

    await row(page, /^Imported/)
      .getByRole('link')
      .click();
    await button(page, 'Undo 3 changes').click();
    await confirm(page);
    expect((await stored(id)).content).toBe(paragraph('The harbour opens in May.'));
    expect((await fetch(second[1]!.src!)).status).toBe(404);
    await row(page, /^Imported.*Undone/).waitFor();
  });

  it('calls a replacement undone only when all of it is, and tells the agent the same', async () => {
    const ids = [];
    for (const name of ['First', 'Second', 'Third'])
      ids.push(await addPost(`${name} branch`, '<p>Call 03-555-0142.</p>'));
    const writeId = await applied(review.queue('replace_text', { find: '03-555-0142', replace: '03-555-0199' }));
    const page = await review.open({ route: `/history/${writeId}` });
    await expect.poll(() => openTitle(page)).toBe('Replaced a phone number in 3 articles');
    await page.getByRole('article', { name: 'Second branch' }).getByRole('button', { name: 'Undo' }).click();
    await confirm(page);
    await row(page, /^You undid: A change to Second branch/).waitFor();
    await row(page, 'Partly undone').getByRole('link').click();
    await page.getByText('One change of 3 was undone').waitFor();
    expect(await told(writeId)).toMatchObject({ undo: 'partly_undone', changes: [{ undone: true }, {}, {}] });
    expect((await told(writeId)).undone).toBeUndefined();

    await undo(page, writeId);
    await row(page, /^Replaced.*Undone/).waitFor();
    expect((await told(writeId)).undone).toBe(true);
    for (const id of ids) expect(await publicPage(id)).toContain('03-555-0142');
  });

  it('says that an undo waits while the site is down, and that it removed nothing if the site ignores it', async () => {
    const id = await addPost('Ferry times', 'Text.', { status: 'draft' });
    await site.wp.backdateDraft(id);
    const writeId = await applied(review.queue('form_action', { panel: 'posts', id, action: 'Publish' }));
    const page = await review.open({ route: '/history' });
    await row(page, /^Published Ferry times/).waitFor();
    onTestFinished(
      site.wp.addPlugin(`add_filter('wp_insert_post_data', fn($post) => ['post_status' => 'publish'] + $post);`),
    );
    await site.wp.stop();
    try {
      await undo(page, writeId);
      await row(page, 'Undo is waiting').waitFor();
      await expect.poll(() => openTitle(page)).toBe('Your undo of: Published Ferry times');
      expect(await told(writeId)).toMatchObject({ undo: 'waiting' });
    } finally {
      await site.wp.start();
    }
    // A call that reaches the site wakes the sender, and one that is answered from the mirror may not.
    await expect
      .poll(() => review.call('list_rows', { panel: 'posts' }).then(() => told(writeId)))
      .not.toMatchObject({ undo: 'waiting' });
    await row(page, 'Not undone').waitFor();
    expect(await told(writeId)).toMatchObject({ undo: 'not_undone' });
    expect(await publicPage(id)).toContain('Ferry times</h1>');
  });

  it('says that an undo moves a new article to the trash, and spares one that was edited after it came back', async () => {
    const fields = { title: 'Fish market', content: 'Text.', status: 'publish' };
    const writeId = await applied(review.queue('save_record', { panel: 'posts', fields }));
    const { id } = await told(writeId);
    const page = await review.open({ route: '/history' });
    await button(page, 'Undo').click();
    await page.getByRole('dialog').getByText('Moves one record to the trash').waitFor();
    await undo(page, await confirm(page));
    await row(page, /^Published Fish market.*Restored/).waitFor();
    expect(await told(writeId)).toMatchObject({ undo: 'restored' });

    await site.wp.rest('POST', `/wp/v2/posts/${id}`, { content: 'A colleague’s text.' });
    await undo(page, writeId);
    await row(page, /^Published Fish market.*Undo needs you/).waitFor();
    expect(await publicPage(id)).toContain('A colleague’s text.');
  });

  it('takes back a whole saved body around a colleague’s later paragraph and category', async () => {
    const [mine, theirs] = [
      await site.wp.rest('POST', '/wp/v2/categories', { name: 'Mine' }),
      await site.wp.rest('POST', '/wp/v2/categories', { name: 'Theirs' }),
    ];
    const id = await addPost('Two hands', blocks('One.', 'Two.'), { categories: [1] });
    const writeId = await applied(save(id, { content: blocks('One by the agent.', 'Two.'), categories: [1, mine.id] }));
    await site.wp.rest('POST', `/wp/v2/posts/${id}`, {
      content: blocks('One by the agent.', 'Two by Dana.'),
      categories: [1, mine.id, theirs.id],
    });
    await undo(await review.open(), writeId);
    expect((await stored(id)).content).toBe(blocks('One.', 'Two by Dana.'));
    expect(new Set((await site.wp.rest('GET', `/wp/v2/posts/${id}`)).categories)).toEqual(new Set([1, theirs.id]));
  });

  it('asks before it deletes an article whose making was never answered, and shows what it holds', async () => {
    const fields = { title: 'Lost answer', status: 'publish' };
    const writeId = await review.queue('save_record', { panel: 'posts', fields });
    const held = site.proxy.hold('after', ({ method, body }) => method === 'POST' && body.includes('Lost answer'));
    const approving = review.desk.approve(writeId);
    await held.reached;
    await site.wp.sql("UPDATE wp_posts SET post_excerpt = 'By Dana' WHERE post_title = 'Lost answer'");
    held.cut();
    await approving;
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
    const { id } = await told(writeId);

    const page = await review.open({ route: `/history/${writeId}` });
    await button(page, 'Undo').click();
    await page.getByRole('dialog').getByText('Asks you in Approvals before deleting one record').waitFor();
    const removal = await confirm(page);
    expect(await publicPage(id)).toContain('Lost answer</h1>');
    await page.getByRole('link', { name: 'Decide in Approvals' }).click();
    await page.getByText('may be a colleague’s work').waitFor();
    await page.locator('del', { hasText: 'By Dana' }).waitFor();
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(removal)).toBe('applied');
    expect(await publicPage(id)).not.toContain('Lost answer</h1>');
  });

  it('asks before it deletes a file of which no copy can be had', async () => {
    const data = (await photo(9)).toString('base64');
    const writeId = await applied(review.queue('import_media', { data, filename: 'only.jpg' }));
    const { source_url, media_details } = await site.wp.rest('GET', `/wp/v2/media/${(await told(writeId)).id}`);
    const path = join(site.wp.uploadsFolder, media_details.file);
    renameSync(path, `${path}.away`);
    const page = await review.open();
    const removal = await undo(page, writeId);
    renameSync(`${path}.away`, path);
    expect([review.statusOf(removal), (await fetch(source_url)).status]).toEqual(['pending', 200]);
    await page.getByRole('link', { name: 'Decide in Approvals' }).click();
    await page.getByText('This cannot be undone.').waitFor();
    await button(page, 'Approve').click();
    await expect.poll(async () => (await fetch(source_url)).status).toBe(404);
  });

  it.each([
    ['ours', 'Undone', 'One. Two.'],
    ['theirs', 'Not undone', 'Dana’s. Two.'],
  ] as const)('tells what is live after a clash is settled for %s', async (keep, badge, live) => {
    const id = await addPost(`Clash of ${keep}`, 'One. Two.');
    const writeId = await applied(save(id, { content: 'Agent’s. Two.' }));
    await site.wp.rest('POST', `/wp/v2/posts/${id}`, { content: 'Dana’s. Two.' });
    const page = await review.open();
    const [change] = await review.desk.changesOf(await undo(page, writeId));
    await row(page, 'Undo needs you').waitFor();
    await review.desk.core.writes.review.applyOnPresent(change!.id, undefined, 'app', { keep });
    await row(page, new RegExp(`^Edited Clash.*${badge}$`)).waitFor();
    expect((await stored(id)).content).toBe(live);
  });
});
