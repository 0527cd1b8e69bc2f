import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { photo } from '../support/photos.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, inDialog, reviewDesk } from './approvals-setup.ts';

const STORY = {
  en: {
    id: 1,
    title: 'Harbour promenade reopens on Sunday after two years',
    edits: [
      ['a cycle lane and 140 new trees', 'a cycle lane, night lighting and 160 new trees'],
      ['its notice boards in the coming days', '<a href="https://town.example/promenade">its website</a> on Friday'],
    ],
    reasons: ['Update the story from the town hall’s press release', 'Tidy up the older stories'],
    others: ['Jazz returns to the old port', 'Sailing club wins the youth title', 'Fish market opens late'],
  },
  he: {
    id: 2,
    title: 'הטיילת נפתחת ביום ראשון אחרי שנתיים של עבודות',
    edits: [
      ['שביל אופניים ו-140 עצים', 'שביל אופניים, Wi-Fi חופשי ו-160 עצים'],
      ['בלוחות המודעות בימים הקרובים', '<a href="https://town.example/promenade">באתר העירייה</a> ביום שישי'],
    ],
    reasons: ['עדכון הכתבה לפי הודעת העירייה', 'סידור הכתבות הישנות'],
    others: ['הג׳אז חוזר לנמל הישן', 'אליפות נוער למועדון השיט', 'שוק הדגים ייפתח בערב'],
  },
};

describe.skipIf(lacksChromium)('how review looks, on the stand-in', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.tokenFile());
  const panel = 'articles';

  it('names options and shows pictures, and takes a correction to another option', async () => {
    const writeId = await review.queue('save_record', { panel, id: 20, fields: { category_id: 3, image: 1 } });
    const page = await review.open();
    const category = page.getByRole('group').filter({ hasText: 'Culture' }).first();
    expect(await category.locator('ins').textContent()).toContain('Sport');
    for (const side of ['Before', 'After']) {
      expect(await page.getByRole('img', { name: side }).getAttribute('src')).toMatch(/^data:image\//);
    }
    await category.getByRole('button').click();
    await page.getByRole('dialog').getByRole('combobox').click();
    await page.getByRole('option', { name: /Business/ }).click();
    await inDialog(page, 'Save').click();
    await category.locator('ins', { hasText: 'Business' }).waitFor();
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
    expect((await site.row('articles', 20))!.category_id).toBe('4');
  });

  it('draws an upload, a gallery, a new record and a button press', async () => {
    const data = (await photo(1)).toString('base64');
    await review.queue('import_media', { data, filename: 'pier.jpg' });
    await review.queue('save_record', { panel, id: 1, fields: { gallery: { add: [4], remove: [2] } } });
    await review.queue('save_record', { panel: 'categories', fields: { title: 'Weather' } });
    await review.queue('form_action', { panel, id: 43, action: 'Publish' });
    const page = await review.open({ height: 1500 });
    await button(page, 'Review the whole run (4)').click();
    await page.getByText('Presses the “Publish” button').waitFor();
    await page
      .getByRole('figure', { name: /pier\.jpg/ })
      .getByRole('img')
      .waitFor();
    await page.locator('ins', { hasText: 'Weather' }).waitFor();
    const gallery = page.getByRole('group', { name: 'Gallery' }).getByRole('figure');
    expect(await gallery.evaluateAll((all) => all.map(({ dataset }) => dataset.fate))).toEqual([
      'removed',
      'same',
      'same',
      'added',
    ]);
    await screenshot(page, 'kinds');
  });

  it.each([
    ['en', 'light', 'dark'],
    ['he', 'dark', 'light'],
  ] as const)('has no serious accessibility fault in %s', async (language, ...themes) => {
    const { id, title, edits, reasons, others } = STORY[language];
    const stored = (await site.row('articles', id))!.body as string;
    const body = edits.reduce((text, [find, replace]) => text.replace(find!, replace!), stored);
    const story = await review.queue('save_record', {
      panel,
      id,
      fields: { title, body, image: 6 },
      __reason: reasons[0],
    });
    const tidy = (tool: string, input: object) => review.queue(tool, { panel, ...input, __reason: reasons[1] });
    const records = others.map((value, index) => ({ id: id + 2 + 2 * index, value }));
    const batch = await tidy('set_field', { field: 'title', records });
    const fields = { category_id: 2, kind: 'guide', color: '#0b7285', priority: 5 };
    const mixed = await tidy('save_record', { id: id + 8, fields });
    await tidy('save_record', { id: id + 10, fields: { priority: 9 } });
    const deletion = await tidy('delete_record', { id: id + 12 });
    const applied = await tidy('save_record', { id: id + 14, fields });
    await review.desk.approve(applied);

    for (const [index, theme] of themes.entries()) {
      const page = await review.open({ language, theme, width: 1600 });
      expect(await page.locator('html').getAttribute('dir')).toBe(language === 'he' ? 'rtl' : 'ltr');
      const routes = { story, batch, mixed, deletion, applied };
      for (const [name, writeId] of Object.entries(routes)) {
        await goTo(page, `/${name === 'applied' ? 'history' : 'approvals'}/${writeId}`);
        await page.locator(`a[aria-current][href$="/${writeId}"]`).waitFor();
        await page.locator('ins, del').first().waitFor();
        if (name === 'story') await page.locator('figure img').nth(1).waitFor();
        if (name === 'batch' && index > 0) await page.getByRole('radiogroup').first().locator('label').last().click();
        for (const width of [1024, 1600]) {
          await page.setViewportSize({ width, height: width === 1024 ? 768 : 900 });
          await screenshot(page, `${name}-${language}-${theme}-${width}`);
        }
        expect(await accessibilityFaults(page)).toEqual([]);
      }
    }
  });
});
