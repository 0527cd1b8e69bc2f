import { describe, expect, it } from 'vitest';
import { blocks } from '../support/blocks.ts';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, field, inDialog, openTitle } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

describe.skipIf(lacksChromium || lacksWordPress)('conflicts and corrections, on WordPress', () => {
  const site = useWordPressScreens();
  const { review, addPost } = site;

  const panel = 'posts';
  const colleagueSaves = (id, fields) => site.wp.rest('POST', `/wp/v2/posts/${id}`, fields);
  const stored = async (id) =>
    (
      await site.wp.sql(
        'SELECT post_title AS title, post_content AS content, post_status AS status FROM wp_posts WHERE ID = ?',
        [id],
      )
    )[0];
  const reads = (id, content) => expect.poll(async () => (await stored(id)).content).toBe(content);
  const edit = (id, ...pairs) =>
    review.queue('edit_text', {
      panel,
      id,
      field: 'content',
      edits: pairs.map(([find, replace]) => ({ find, replace })),
    });
  const outcome = (page) => page.getByRole('region', { name: 'Your last decision' });

  /** The editor opens at the end of the first changed passage. */
  async function typeInEditor(page, text) {
    await page.getByRole('dialog').getByRole('textbox').and(page.locator(':focus')).waitFor();
    await page.keyboard.type(text);
    await inDialog(page, 'Save').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
  }

  it("keeps a colleague's paragraph when a whole body is applied on top", async () => {
    const id = await addPost('Ferry', blocks('It sails at nine.', 'Tickets cost ten.'));
    await review.queue('save_record', {
      panel,
      id,
      fields: { content: blocks('It sails at noon.', 'Tickets cost ten.') },
    });
    await colleagueSaves(id, { content: blocks('It sails at nine.', 'Tickets cost ten. Children go free.') });
    const page = await review.open();
    await button(page, 'Approve').click();
    await outcome(page).getByText('Needs your attention').waitFor();
    await button(page, 'Apply on top').click();
    await field(page, 'Content').locator('ins', { hasText: 'noon' }).waitFor();
    expect(await field(page, 'Content').locator('del').allTextContents()).toEqual(['nine']);
    await button(page, 'Approve').click();
    await reads(id, blocks('It sails at noon.', 'Tickets cost ten. Children go free.'));
  });

  it("keeps a colleague's paragraph beside a corrected edit", async () => {
    const id = await addPost('Pier', blocks('It opens in May.', 'Dogs are welcome.'));
    const writeId = await edit(id, ['May', 'June']);
    const page = await review.open();
    await button(page, 'Correct Content').click();
    await typeInEditor(page, ' Maybe.');
    await colleagueSaves(id, { content: blocks('It opens in May.', 'Dogs are welcome on a lead.') });
    await button(page, 'Approve').click();
    await reads(id, blocks('It opens in June. Maybe.', 'Dogs are welcome on a lead.'));
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
  });

  it.each([
    [
      'another paragraph',
      ['Friday', 'Monday'],
      blocks('The mayor spoke at length.', 'A vote follows on Monday. Soon.'),
    ],
    [
      'the same paragraph',
      ['at length', 'briefly'],
      blocks('The mayor spoke briefly. Soon.', 'A vote follows on Friday.'),
    ],
  ])(
    'sends only the second of two edits, corrected, once the first is rejected: %s',
    async (_where, second, result) => {
      const id = await addPost('Council', blocks('The mayor spoke at length.', 'A vote follows on Friday.'));
      await edit(id, ['The mayor', 'The corrupt mayor']);
      const writeId = await edit(id, second);
      const page = await review.open();
      await button(page, 'Reject').click();
      await inDialog(page, 'Reject').click();
      await field(page, 'Content').locator('ins', { hasText: second[1] }).waitFor();
      expect(await field(page, 'Content').textContent()).not.toContain('corrupt');
      await button(page, 'Correct Content').click();
      await typeInEditor(page, ' Soon.');
      await button(page, 'Approve').click();
      await reads(id, result);
      await expect.poll(() => review.statusOf(writeId)).toBe('applied');
    },
  );

  it('shows the next edit of an article on the corrected first one, and asks for no second look', async () => {
    const id = await addPost('Budget', blocks('It grows by 5.', 'A vote follows on Friday.'));
    const writes = [await edit(id, ['5', '6']), await edit(id, ['Friday', 'Monday'])];
    const page = await review.open();
    await button(page, 'Correct Content').click();
    await typeInEditor(page, ' Roughly.');
    await page.keyboard.press('j');
    await field(page, 'Content').locator('ins', { hasText: 'Monday' }).waitFor();
    expect(await field(page, 'Content').textContent()).toContain('Roughly.');
    await button(page, 'Approve').click();
    await expect.poll(() => writes.map(review.statusOf)).toEqual(['pending', 'applied']);
    await reads(id, blocks('It grows by 5.', 'A vote follows on Monday.'));
  });

  it('lets a person choose passage by passage, and keeps the choices when the window closes', async () => {
    const id = await addPost(
      'Hours',
      blocks('Open at 9.', 'Closed on Monday.', 'Entry costs 5.', 'Call Dana for tours.'),
    );
    const writeId = await edit(id, ['9', '10'], ['Monday', 'Sunday'], ['costs 5', 'costs 6'], ['Dana', 'Noa']);
    await colleagueSaves(id, {
      content: blocks(
        'Open at 8.',
        'Closed on Tuesday. Sorry!',
        'Entry costs 7.',
        'Call Dana for tours. Dana speaks French.',
      ),
    });
    await review.desk.approve(writeId);
    const passage = (page, number) => field(page, `Content, ${number} of 4`);
    const result = (page, number) => field(passage(page, number), 'Result');

    const first = await review.open();
    await button(first, 'Apply on top').click();
    await first.getByText('3 passages still need a choice').waitFor();
    expect(await button(first, 'Approve').isDisabled()).toBe(true);
    await button(passage(first, 1), 'Keep the site’s').click();
    await result(first, 1).getByText('Open at 8.').waitFor();
    await button(passage(first, 2), 'Take the agent’s').click();
    await result(first, 2).locator('ins', { hasText: 'Sunday' }).waitFor();
    expect(await accessibilityFaults(first)).toEqual([]);
    await first.close();

    const page = await review.open();
    await page.getByText('One passage still needs a choice').waitFor();
    await button(passage(page, 3), 'Write my own').click();
    await typeInEditor(page, ' Or less.');
    await result(page, 3).locator('ins', { hasText: 'less' }).waitFor();
    // The colleague's new occurrence clashes with nothing, and is theirs to keep or a person's to change.
    expect(await button(passage(page, 4), 'Keep both').getAttribute('aria-pressed')).toBe('true');
    expect(await page.getByRole('main').textContent()).not.toMatch(/wp:|<p>|write \d/);
    await button(page, 'Approve').click();
    await reads(
      id,
      blocks(
        'Open at 8.',
        'Closed on Sunday. Sorry!',
        'Entry costs 6. Or less.',
        'Call Noa for tours. Dana speaks French.',
      ),
    );
  });

  async function queueARun(title) {
    const made = await review.call('save_record', { panel, fields: { title, content: blocks('One.', 'Two.') } });
    const writes = [made.approval_id, await edit(made.id, ['Two', 'Second'])];
    return [...writes, await review.queue('form_action', { panel, id: made.id, action: 'Publish' })];
  }

  it('publishes a run with its title and a later step corrected, whichever window they were typed in', async () => {
    const writes = await queueARun('Harbor plan');
    const first = await review.open();
    await button(first, 'Correct Title').click();
    await first.getByRole('dialog').getByRole('textbox').fill('Harbour plan');
    await inDialog(first, 'Save').click();
    await first.getByText('Corrected by you').waitFor();
    await first.close();

    const page = await review.open();
    await button(page, 'Review the whole run (3)').click();
    await button(page.getByRole('article').nth(1), 'Correct Content').click();
    await typeInEditor(page, ' Really.');
    expect(await page.getByRole('main').textContent()).not.toContain('Harbor');
    await button(page, 'Approve 3').click();
    await expect.poll(() => writes.map(review.statusOf)).toEqual(['applied', 'applied', 'applied']);
    const { result } = (await review.desk.changesOf(writes[0]))[0];
    expect(await stored(result.id)).toEqual({
      title: 'Harbour plan',
      content: blocks('One.', 'Second. Really.'),
      status: 'publish',
    });
  });

  it("gives one notice for what depends on a run's rejected first step, and takes either rejection back", async () => {
    const writes = await queueARun('Rumour');
    const page = await review.open();
    const rejectFirst = async () => {
      await button(page, 'Reject').click();
      await inDialog(page, 'Reject').click();
      await page.getByText('These 2 changes cannot go without one that was rejected').waitFor();
    };
    await rejectFirst();
    expect(await page.getByRole('link', { name: /changes build on it/ }).count()).toBe(1);
    expect(await page.getByRole('main').textContent()).not.toMatch(/Conflict|write \d|could not be read/);
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(outcome(page), 'Undo').click();
    await expect.poll(() => writes.map(review.statusOf)).toEqual(['pending', 'pending', 'pending']);

    await button(page, 'Approve').waitFor();
    await rejectFirst();
    await button(page, 'Reject them too').click();
    await page.getByText('You are all caught up').waitFor();
    expect(writes.map(review.statusOf)).toEqual(['rejected', 'rejected', 'rejected']);
  });

  it('decides one item for two presses of A, says what became of it, and undoes it', async () => {
    const [id, doomed] = [await addPost('Typo', blocks('Teh end.')), await addPost('Archive', blocks('Old.'))];
    const writes = [await edit(id, ['Teh', 'The']), await review.queue('delete_record', { panel, id: doomed })];
    const page = await review.open();
    await button(page, 'Approve').click({ trial: true });
    // From inside the page, and at the worst moment: as soon as the next item is drawn.
    await page.evaluate(async () => {
      const press = () =>
        document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', code: 'KeyA', bubbles: true }));
      press();
      while (!document.querySelector('article[aria-label=Archive]')) await new Promise(requestAnimationFrame);
      await new Promise(requestAnimationFrame);
      press();
    });
    await outcome(page).getByText('On the site').waitFor();
    expect([await openTitle(page), writes.map(review.statusOf)]).toEqual(['Archive', ['applied', 'pending']]);
    await button(outcome(page), 'Undo').click();
    await inDialog(page, 'Undo').click();
    await outcome(page).getByText('Undone').waitFor();
    expect([(await stored(id)).content, review.statusOf(writes[1])]).toEqual([blocks('Teh end.'), 'pending']);
  });

  it('keeps a record unticked in another window, and out of an approval of its whole write', async () => {
    const ids = [await addPost('Kept', 'a'), await addPost('Changed', 'b')];
    const records = ids.map((id) => ({ id, value: 'New' }));
    const writeId = await review.queue('set_field', { panel, field: 'title', records });
    const first = await review.open();
    await first.getByRole('checkbox', { name: 'Include Kept' }).uncheck();
    const page = await review.open();
    await expect.poll(() => page.getByRole('checkbox', { name: 'Include Kept' }).isChecked()).toBe(false);
    await review.desk.approve(writeId);
    expect((await Promise.all(ids.map(stored))).map(({ title }) => title)).toEqual(['Kept', 'New']);
  });

  it('never opens on an item that is gone', async () => {
    const writes = [];
    for (const title of ['First', 'Second', 'Third']) writes.push(await edit(await addPost(title, 'a b'), ['a', 'c']));
    const records = [{ id: await addPost('Fourth', 'a'), value: 'New' }];
    await review.queue('set_field', { panel, field: 'title', records });
    const page = await review.open();
    await button(page, 'Approve 3').waitFor();
    await goTo(page, '/history');
    await button(page, 'Approve 3').waitFor({ state: 'detached' });
    await review.desk.api.approvals.reject.mutate({ writes });
    for (const route of ['/approvals', `/approvals/${writes[0]}`, '/approvals/9999']) {
      await goTo(page, route);
      await page.waitForFunction((gone) => location.hash !== `#${gone}`, route);
      await expect.poll(() => openTitle(page)).toBe('Fourth');
    }
  });

  it.each([
    ['en', 'light', 'dark'],
    ['he', 'dark', 'light'],
  ])('has no serious accessibility fault in %s', async (language, ...themes) => {
    const [title, texts, theirs, edits, again] = {
      en: [
        'Harbour museum',
        ['The museum opens at 9 and closes at dusk.', 'Call <a href="/dana">Dana</a> to book a tour.'],
        [
          'The museum opens at 8 and closes at dusk, also in winter.',
          'Call <a href="/dana">Dana</a> to book a <strong>free</strong> tour.',
        ],
        [
          ['at 9', 'at 10'],
          ['Call', 'Write to'],
        ],
        'Apply on top',
      ],
      he: [
        'מוזיאון הנמל',
        ['המוזיאון נפתח בשעה 9 ונסגר בשקיעה.', 'התקשרו אל <a href="/dana">דנה</a> להזמנת סיור.'],
        [
          'המוזיאון נפתח בשעה 8 ונסגר בשקיעה, גם בחורף.',
          'התקשרו אל <a href="/dana">דנה</a> להזמנת סיור <strong>בחינם</strong>.',
        ],
        [
          ['בשעה 9', 'בשעה 10'],
          ['התקשרו', 'כתבו'],
        ],
        'החלה על הגרסה הנוכחית',
      ],
    }[language];
    const id = await addPost(title, blocks(...texts));
    const content = edits.reduce((text, [find, replace]) => text.replace(find, replace), blocks(...texts));
    const conflict = await review.queue('save_record', {
      panel,
      id,
      fields: { content, author: site.wp.users.editor.id },
    });
    await colleagueSaves(id, { content: blocks(...theirs), author: site.wp.users.author.id });
    await review.desk.approve(conflict);
    const [start] = await queueARun(title);

    for (const theme of themes) {
      const page = await review.open({ language, theme, route: `/approvals/${conflict}` });
      const look = async (name) => {
        for (const [width, height] of [
          [900, 560],
          [1400, 900],
        ]) {
          await page.setViewportSize({ width, height });
          await screenshot(page, `${name}-${language}-${theme}-${width}`);
        }
        expect(await accessibilityFaults(page)).toEqual([]);
      };
      await page.locator('ins').nth(3).waitFor();
      expect(await page.locator('ins').allTextContents()).toContain('author');
      await look('stale');
      await button(page, again).click();
      await page.locator('[aria-pressed=true]').waitFor();
      await look('merge');
      await goTo(page, `/approvals/${start}`);
      await page.getByRole('button', { name: /^(Correct Title|תיקון כותרת)$/ }).waitFor();
      await page.keyboard.press('r');
      await page.getByRole('dialog').getByRole('textbox').focus();
      await page.keyboard.press('Enter');
      await page.getByRole('note').getByRole('link').waitFor();
      await look('blocked');
      await page.getByRole('note').getByRole('button').last().click();
      await expect.poll(() => review.statusOf(start)).toBe('pending');
    }
  });
});
