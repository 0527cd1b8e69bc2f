import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CopyStore } from '../../server/pages/copies/copy-store.ts';
import { useStandInScreens } from '../screens/stand-in-screens.ts';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { faults } from '../support/fault-proxy.ts';
import { listenOnLoopback } from '../support/scratch.ts';
import { choose, frameOf, openPageView, picture } from './likeness.ts';

describe.skipIf(lacksChromium)('a saved page', () => {
  const rig = useStandInScreens();
  const { review } = rig;
  const isArticle = ({ url }: { url: string }) => url.startsWith('/articles/');

  async function article(body: string, skip = 0) {
    const id = Number(
      (await rig.site.sql('SELECT id FROM CRM_articles WHERE is_active = 1 AND image > 0 ORDER BY id'))[skip]!.id,
    );
    await rig.site.sql('UPDATE CRM_articles SET body = ? WHERE id = ?', [body, id]);
    return { panel: 'articles', id };
  }
  /** Queues the call, and waits for the copy that is saved unasked. */
  async function saved(tool: string, input: Record<string, unknown>) {
    const write = await review.queue(tool, input);
    const change = (await review.desk.changesOf(write))[0]!.id;
    review.desk.core.pages.start();
    await expect.poll(async () => (await review.desk.core.pages.copies()).store.find(change)).toBeDefined();
    return { write, change, view: (): Promise<any> => review.desk.api.pages.view.query({ change }) };
  }
  const LONG = Array.from({ length: 60 }, (_, at) => `<p>Paragraph number ${at}.</p>`).join('');

  it('opens after a restart with the site down, scrolled to the change and with it marked', async () => {
    const { write } = await saved('edit_text', {
      ...(await article(LONG)),
      field: 'body',
      edits: [{ find: 'number 45.', replace: 'number forty-five.' }],
    });
    await rig.proxy.stop();
    try {
      await review.desk.restart();
      const page = await review.open({ route: `/approvals/${write}` });
      await openPageView(page);
      await screenshot(page, 'page-desktop');
      await choose(page, 'Screen size', 'Phone');
      for (const [side, text] of [
        ['before', 'Paragraph number 45.'],
        ['after', 'Paragraph number forty-five.'],
      ] as const) {
        const { frame } = await frameOf(page, side);
        const state = () =>
          frame.locator('[data-paneldesk-change]').evaluate((marked) => ({
            text: marked.textContent,
            isInView: marked.getBoundingClientRect().top > 0 && marked.getBoundingClientRect().bottom < innerHeight,
            outline: getComputedStyle(marked).outlineStyle,
            hasPicture: document.images[0]!.naturalWidth > 0,
            width: innerWidth,
          }));
        await expect.poll(state).toEqual({ text, isInView: true, outline: 'solid', hasPicture: true, width: 390 });
      }
      await screenshot(page, 'page-phone');
      const hebrew = await review.open({
        route: `/approvals/${write}`,
        language: 'he',
        theme: 'dark',
        width: 900,
        height: 560,
      });
      await choose(hebrew, 'איך להציג את השינוי', 'עמוד');
      await hebrew.getByTitle('העמוד אחרי השינוי').waitFor();
      await screenshot(hebrew, 'page-hebrew');
    } finally {
      await rig.proxy.start();
    }
  });

  it('runs nothing and asks for nothing, and a private host is not fetched unless it is allowed', async () => {
    const asked: string[] = [];
    const png = await picture(10);
    const other = createServer(
      (request, response) => (asked.push(request.url!), response.setHeader('content-type', 'image/png').end(png)),
    );
    const host = `127.0.0.1:${await listenOnLoopback(other)}`;
    const at = `http://${host}`;
    const active = `<script>document.title = 'ran'</script><img src="${at}/photo.png" onload="document.title = 'ran'">
      <iframe src="${at}/frame"></iframe><meta http-equiv="refresh" content="0;url=${at}/refresh"><link rel="prefetch" href="${at}/early">
      <video src="${at}/film" autoplay></video><p><a href="${at}/link">A link</a></p>`;
    try {
      const { write, change, view } = await saved('save_record', {
        ...(await article(`<p>Old words.</p>${active}`)),
        fields: { body: `<p>New words.</p>${active}` },
      });
      expect(await view()).toMatchObject({ lacking: 1, unplaced: [] });
      const page = await review.open({ route: `/approvals/${write}` });
      await openPageView(page);
      const { frame } = await frameOf(page, 'after');
      expect(await frame.getByText('A link').getAttribute('href')).toBe('about:srcdoc#nowhere');
      expect(await frame.getByText('New words.').count()).toBe(1);
      expect(await frame.title()).not.toBe('ran');
      expect(asked).toEqual([]);

      review.desk.core.settings.update({ allowedHosts: [host] });
      await review.desk.api.pages.refresh.mutate({ change });
      expect([(await view()).lacking, asked]).toEqual([0, ['/photo.png']]);
      // No page of the site names this host, so a change cannot bring a request to it before it is approved.
      await rig.site.sql('UPDATE CRM_articles SET body = ? WHERE body LIKE ?', ['<p>Plain.</p>', '%Old words%']);
      const brought = await saved('save_record', {
        ...(await article('<p>Plain.</p>', 1)),
        fields: { body: `<p>Plain.</p><img src="${at}/new.png">` },
      });
      expect([(await brought.view()).lacking, asked]).toEqual([1, ['/photo.png']]);
    } finally {
      other.close();
    }
  });

  it('shows no page where the change has no place on it, and names a field that is left out', async () => {
    const record = await article('<p>Old words.</p>');
    const partly = await saved('save_record', {
      ...record,
      fields: { body: '<p>New words.</p>', meta_description: 'For search engines' },
    });
    expect(await partly.view()).toMatchObject({
      after: { html: expect.stringContaining('New words.') },
      unplaced: ['meta_description'],
    });

    rig.proxy.inject(faults.page(200, 'Coming soon'), { when: isArticle });
    const none = await saved('save_record', {
      ...(await article('<p>Other words.</p>', 1)),
      fields: { body: '<p>More words.</p>' },
    });
    const page = await review.open({ route: `/approvals/${none.write}` });
    await openPageView(page);
    await page.getByText('could not be placed on the page').waitFor();
    expect(await page.locator('iframe').count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  it("follows a reviewer's correction, and the queued change that it builds on", async () => {
    const record = await article('<p>One.</p><p>Two.</p>');
    await review.queue('save_record', { ...record, fields: { body: '<p>First.</p><p>Two.</p>' } });
    const { change, view } = await saved('save_record', { ...record, fields: { body: '<p>First.</p><p>Second.</p>' } });
    await review.desk.api.approvals.saveCorrection.mutate({
      change,
      correction: { fields: { body: '<p>First.</p><p>Last.</p>' } },
    });
    const { before, after } = await view();
    expect(before.html).toContain('<p>First.</p><p data-paneldesk-change="here">Two.</p>');
    expect(after.html).toContain('<p>First.</p><p data-paneldesk-change="here">Last.</p>');
  });

  it('shares its files with other pages, and leaves when it is decided or the store is full', async () => {
    const record = await article('<p>Words.</p>');
    const copies = [];
    for (const fields of [{ title: 'A title' }, { body: '<p>A body.</p>' }, { priority: 7 }])
      copies.push(await saved('save_record', { ...record, fields }));
    const { home, core } = review.desk;
    const stored = () => readdirSync(join(home, 'pages/files'));
    const store = new CopyStore(home, core.store);
    const pictures = Object.keys(store.find(copies[0]!.change)!.files).length;
    expect(pictures).toBeGreaterThan(0);
    expect(stored().length).toBeLessThanOrEqual(copies.length + pictures);

    await review.desk.api.approvals.reject.mutate({ writes: [copies[2]!.write] });
    await store.tidy();
    await new CopyStore(home, core.store, store.bytes - 1).tidy();
    expect(copies.map(({ change }) => store.find(change) !== undefined)).toEqual([false, true, false]);
    expect(stored()).toHaveLength(1 + pictures);
  });

  it('is looked at after approval, and History and the inbox tell of a cache', async () => {
    const record = await article('<p>The old timetable.</p>');
    rig.proxy.inject(faults.cache(), { when: isArticle });
    const { write } = await saved('save_record', { ...record, fields: { body: '<p>The new timetable.</p>' } });
    await review.desk.approve(write);
    const page = await review.open({ route: `/history/${write}` });
    await page.getByText('A cache still serves the old page').waitFor();
    await screenshot(page, 'page-history');
    for (let look = 0; look < 3; look++) await review.desk.api.pages.lookAgain.mutate({ write });
    await goTo(page, '/inbox');
    await page.getByRole('link', { name: 'Show in History' }).waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await screenshot(page, 'page-inbox');
    rig.proxy.reset();
    await page.getByRole('button', { name: 'Look again' }).click();
    await page.getByText('No messages').waitFor();
    await goTo(page, `/history/${write}`);
    await page.getByText('Visitors see this on the site.').waitFor();
  });
});
