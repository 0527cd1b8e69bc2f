import { beforeAll, describe, expect, it } from 'vitest';
import { LAYOUT, layoutWith } from '../plugins/behaviours/elementor.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { photo } from '../support/photos.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { standIn } from '../wordpress/stand-ins/stand-in.ts';
import { field } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

const SMALL_HEBREW = { language: 'he', theme: 'dark', width: 900, height: 560 } as const;

describe.skipIf(lacksChromium || lacksWordPress)("reviewing a plugin's content", () => {
  const site = useWordPressScreens();
  const { review } = site;
  beforeAll(() => {
    for (const name of ['yoast', 'elementor']) site.wp.addPlugin(standIn(name));
  });

  it('shows the search result before and after, with its variables filled in and its end cut off', async () => {
    const id = await site.addPost('שעות פתיחה', 'Text');
    const description = 'פתוח כל יום, גם בחגים & בשבתות. '.repeat(8);
    await site.save(id, { 'seo.title': '%%title%% בנמל %%sep%% %%sitename%%', 'seo.description': description });
    const page = await review.open();
    const result = field(page, 'Roughly as a search engine shows it');
    expect(await result.innerText()).toMatch(
      /Before.*שעות פתיחה - Test site.*No description.*After.*שעות פתיחה בנמל - Test site.*&.*…$/s,
    );
    await screenshot(page, 'search-result');
    expect(await accessibilityFaults(page)).toEqual([]);

    const small = await review.open(SMALL_HEBREW);
    await field(small, 'כך בערך זה ייראה במנוע חיפוש').scrollIntoViewIfNeeded();
    await screenshot(small, 'search-result-hebrew');
  });

  it('reads a layout by widget', async () => {
    const { id: picture } = await site.wp.upload('boats.jpg', await photo(1));
    const meta = { _elementor_edit_mode: 'builder', _elementor_data: JSON.stringify(layoutWith('us')) };
    const { id } = await site.wp.rest('POST', '/wp/v2/pages', { title: 'Home', status: 'publish', meta });
    const edits = [
      { element: 'a100001', set: { title: 'ברוכים השבים' } },
      { element: 'a100003', set: { image: picture } },
      { element: 'a100004', duplicate: true, set: { text: 'Order', link: '/order/' } },
      { element: 'a100002', into: 'c100002' },
      { element: 'a100005', remove: true },
    ];
    await review.queue('save_record', { panel: 'pages', id, fields: { [LAYOUT]: { edits } } });
    const page = await review.open();
    const layout = field(page, 'Layout');
    await layout.locator('img').waitFor();
    const text = await layout.innerText();
    expect(text).toMatch(/Removed\s+Heading Footnote.*Added\s+Button Order after Button Book.*Moved\s+Text editor/s);
    expect(text).not.toMatch(/a10000|elType|El type|[{}]/);
    await screenshot(page, 'layout');
    expect(await accessibilityFaults(page)).toEqual([]);

    const small = await review.open(SMALL_HEBREW);
    await small.getByText('הועבר').scrollIntoViewIfNeeded();
    await screenshot(small, 'layout-hebrew');
  });
});
