import { beforeAll, describe, expect, it } from 'vitest';
import { lacksChromium, screenshot } from '../support/browser.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { standIn } from '../wordpress/stand-ins/stand-in.ts';
import { field } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

describe.skipIf(lacksChromium || lacksWordPress)('shops and abilities on the screens', () => {
  const site = useWordPressScreens();
  const { review } = site;
  beforeAll(() => ['woocommerce', 'abilities'].forEach((name) => site.wp.addPlugin(standIn(name))));

  it("shows each price's percentage, and singles out the one that differs", async () => {
    const removeSeeder = site.wp
      .addPlugin(`add_action('rest_api_init', fn() => isset($_GET['seed']) && array_map(fn($at) => wp_insert_post(['post_type' => 'product',
      'post_title' => "ספל $at", 'post_status' => 'publish', 'import_id' => 1000 + $at, 'meta_input' => ['_shop' => ['regular_price' => (19 + $at) . '.95']]]), range(0, 100)));`);
    await site.wp.rest('GET', '/?seed=1');
    removeSeeder();
    const records = Array.from({ length: 101 }, (_, at) => ({
      id: 1000 + at,
      value: at === 7 ? '2.95' : { percent: 10 },
    }));
    const many = await review.queue('set_field', {
      panel: 'product',
      field: 'regular_price',
      records: records.slice(1),
    });
    const table = await review.open({ route: `/approvals/${many}`, language: 'he' });
    const rows = table.locator('table > tbody');
    await expect.poll(() => rows.first().innerText()).toMatch(/26\.95.*2\.95.*-89\.1%/s);
    expect(await rows.nth(1).innerText()).toMatch(/20\.95.*23\.05.*\+10%/s);
    await screenshot(table, 'prices-table-he');

    const one = await review.queue('set_field', { panel: 'product', field: 'regular_price', ...records[0] });
    const page = await review.open({ route: `/approvals/${one}` });
    await expect.poll(() => field(page, 'Regular price').innerText()).toMatch(/19\.95.*21\.95.*\+10%/s);
    await screenshot(page, 'price');
  });

  it('lets the admin open an ability, and says before approval that there is no undo', async () => {
    const page = await review.open({ route: '/sites' });
    await page.getByRole('link', { name: 'Abilities' }).click();
    const toggle = page.getByRole('switch', { name: 'AI apps may use notices/show' });
    await toggle.click({ force: true });
    await expect.poll(() => toggle.isChecked()).toBe(true);
    await screenshot(page, 'abilities');

    const write = await review.queue('run_ability', { name: 'notices/show', input: { text: 'Closed on Friday' } });
    const approval = await review.open({ route: `/approvals/${write}` });
    await approval.getByText('This cannot be undone.').waitFor();
    await approval.getByText('Closed on Friday').waitFor();
    await screenshot(approval, 'ability-review');
  });
});
