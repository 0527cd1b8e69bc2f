import { describe, expect, it } from 'vitest';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { faults } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { button, inDialog } from './approvals-setup.ts';
import { useStandInScreens } from './stand-in-screens.ts';

describe.skipIf(lacksChromium)('a write with several changes in doubt', () => {
  const rig = useStandInScreens();
  const { review } = rig;

  it('is settled at once, and the write that waited for it says why until then', async () => {
    const records = [1, 2, 3].map((id) => ({ id, value: `Found ${id}` }));
    const write = await review.queue('set_field', { panel: 'articles', field: 'title', records });
    rig.proxy.inject(faults.cutBefore(), { when: isWrite });
    await review.desk.approve(write);
    await expect.poll(() => review.statusOf(write)).toBe('uncertain');
    rig.proxy.reset();
    const other = await review.desk.addAgent('news');
    const waiting = (await other.call('save_record', { panel: 'articles', id: 1, fields: { summary: 'Later' } }))
      .approval_id;
    await review.desk.approve(waiting);

    const page = await review.open();
    await goTo(page, `/approvals/${waiting}`);
    await page.getByText(`write ${write} to the same record`).waitFor();
    await screenshot(page, 'held-by-doubt');
    await goTo(page, `/approvals/${write}`);
    await button(page, 'Send them all again').waitFor();
    await screenshot(page, 'settle-all');
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Send them all again').click();
    await inDialog(page, 'Send them all again').click();
    await expect.poll(() => [write, waiting].map(review.statusOf)).toEqual(['applied', 'applied']);
    expect(await rig.site.row('articles', 1)).toMatchObject({ title: 'Found 1', summary: 'Later' });
  });
});
