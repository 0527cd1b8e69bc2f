import { expect, it } from 'vitest';
import type { Login, TestSite } from '../plugin-site.ts';
import { freshWord, publish, warningsOf } from './visitors.ts';

const FIELDS = {
  'seo.title': 'שעות פתיחה',
  'seo.description': 'Open daily, 100% of the year.',
  'seo.keyphrase': 'hours',
};
const DESCRIPTION = `<meta name="description" content="${FIELDS['seo.description']}"`;

function expectShown(html: string) {
  expect(html).toContain(`<title>${FIELDS['seo.title']}</title>`);
  expect(html).toContain(DESCRIPTION);
}

export function yoastBehaviours(site: TestSite, login: Login, otherPanel: string) {
  const open = login === 'administrator' ? ['posts', 'pages', otherPanel] : ['posts'];

  it.each(open)('sets the texts of %s, for visitors too, and undoes that', async (panel) => {
    const { record, html } = await publish(site, panel);
    const edit = await site.apply('save_record', { ...record, fields: FIELDS });
    expect(edit.changes[0]).toMatchObject({ status: 'applied', plan: { before: { 'seo.title': '' }, cautions: [] } });
    expect(edit.changes[0]!.result).toMatchObject({ after: FIELDS });
    expectShown(await html());
    await site.undo(edit);
    expect(await html()).not.toContain(DESCRIPTION);
  });

  it('takes the name that a script of 0.1.0 sends', async () => {
    const { record } = await publish(site, 'posts');
    await site.apply('save_record', { ...record, fields: { 'meta._yoast_wpseo_title': '%%title%% %%sep%% Shop' } });
    expect((await site.agent.call('get_record', record)).fields['seo.title']).toBe('%%title%% %%sep%% Shop');
  });

  it('names once what it keeps from this login', async () => {
    const { unsearched } = await site.agent.call('find_text', { text: freshWord() });
    const named = unsearched.filter((line: string) => line.includes('Yoast'));
    expect(named).toHaveLength(login === 'editor' ? 2 : 1);
    for (const line of named) expect(await warningsOf(site)).toContain(line);
  });

  it.runIf(login === 'editor')("shows a page's texts, and refuses to change them", async () => {
    const { record } = await publish(site, 'pages');
    await site.rest('POST', '/yoast/v1/bulk_editor/update_search', { items: [{ id: record.id, seo_title: 'Theirs' }] });
    expect((await site.agent.call('get_record', record)).fields['seo.title']).toBe('Theirs');
    expect((await site.agent.fail('save_record', { ...record, fields: FIELDS })).error).toContain('read-only');
  });

  it.runIf(login === 'administrator')(
    "searches, audits and replaces pages' texts, and notices a colleague's",
    async () => {
      const word = freshWord();
      const made = await site.apply('save_record', {
        panel: 'pages',
        fields: { title: 'Made', status: 'publish', 'seo.description': `Call ${word}` },
      });
      const bare = await publish(site, 'pages');
      const audit = JSON.stringify(await site.agent.call('audit_site', { checks: ['missing_seo'] }));
      expect([bare.record.id, made.id].map((id) => audit.includes(`"id":${id},`))).toEqual([true, false]);

      await site.apply('replace_text', { find: word, replace: 'us' });
      const page = { panel: 'pages', id: made.id };
      expect((await site.visit((await site.agent.call('get_record', page)).link)).html).toContain('content="Call us"');

      const { approval_id } = await site.agent.call('save_record', { ...page, fields: FIELDS });
      await site.rest('POST', '/yoast/v1/bulk_editor/update_search', { items: [{ id: made.id, seo_title: 'Theirs' }] });
      expect((await site.desk.approve(approval_id))[0]!.status).toBe('stale');
    },
  );
}

export function rankMathBehaviours(site: TestSite, otherPanel: string) {
  it.each([...new Set(['posts', 'pages', otherPanel])])(
    'sets the texts of %s, showing what visitors saw, and that there is no undo',
    async (panel) => {
      const { record, html } = await publish(site, panel, { title: 'Harbour' });
      const { changes } = await site.apply('save_record', { ...record, fields: FIELDS });
      const { plan, result } = changes[0]!;
      expect(plan.lossyBefore['seo.title']).toMatch(/^Harbour - /);
      expect(plan.cautions).toMatchObject([{ code: 'partly_undoable', fields: ['seo.title', 'seo.description'] }]);
      expect([result.unverified, result.discrepancies]).toEqual([undefined, undefined]);
      expectShown(await html());
    },
  );

  it("notices a colleague's text, and publishes after its own edits", async () => {
    const { record } = await publish(site, 'posts', { status: 'draft' });
    const { approval_id } = await site.agent.call('save_record', { ...record, fields: FIELDS });
    await site.rest('POST', '/rankmath/v1/updateMeta', {
      objectType: 'post',
      objectID: record.id,
      meta: { rank_math_title: '%title% too' },
    });
    expect((await site.desk.approve(approval_id))[0]!.status).toBe('stale');

    const renaming = await site.agent.call('save_record', { ...record, fields: { title: 'Renamed' } });
    const titling = await site.agent.call('save_record', { ...record, fields: { 'seo.title': 'Mine' } });
    const publishing = await site.agent.call('form_action', { ...record, action: 'Publish' });
    const settled = await site.desk.approve(renaming.approval_id, titling.approval_id, publishing.approval_id);
    expect(settled.map(({ status }) => status)).toEqual(['applied', 'applied', 'applied']);
  });

  it("has a person approve a category's texts, which cannot be read, even for an agent that needs no approval", async () => {
    const term = await site.rest('POST', '/wp/v2/categories', { name: freshWord() });
    await publish(site, 'posts', { categories: [term.id] });
    const auto = await site.desk.addAgent('site', { mode: 'auto' });
    const answer = await auto.call('save_record', { panel: 'categories', id: term.id, fields: FIELDS });
    expect(answer).toMatchObject({
      queued_for_approval: true,
      cautions: expect.arrayContaining([expect.stringContaining('unseen, with no undo')]),
    });
    await site.desk.approve(answer.approval_id);
    expectShown((await site.visit(term.link)).html);
  });

  it('says once that its texts are not searched', async () => {
    const { unsearched } = await site.agent.call('find_text', { text: freshWord() });
    expect(unsearched.filter((line: string) => line.includes('Rank Math'))).toHaveLength(1);
    expect(await warningsOf(site)).toContain('plugin_unsearched');
  });
}
