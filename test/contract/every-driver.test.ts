import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { paragraph } from '../support/blocks.ts';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { faults, type FaultProxy, type SeenRequest, startFaultProxy } from '../support/fault-proxy.ts';
import { OLDEST_WORDPRESS, type Subject, SUBJECTS } from './subjects.ts';

const BODY = Array.from({ length: 80 }, (_, at) =>
  paragraph(`פסקה ${at}: צה"ל &amp; 😀 \\ <b>text</b>, 100% + more.`),
).join('\n\n');
const PICTURE = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

for (const { name, skipped, start } of [...SUBJECTS, OLDEST_WORDPRESS]) {
  describe.skipIf(skipped)(`on ${name}`, () => {
    let site: Subject;
    let proxy: FaultProxy;
    let desk: Desk;
    let auto: TestAgent;
    let careful: TestAgent;
    let panel: string;
    let made = 0;

    async function article() {
      const title = `כתבה ${++made}`;
      const fields = { ...site.required, title, [site.names.body]: BODY, [site.names.summary]: 'Summary' };
      const { id } = await auto.call('save_record', { panel, fields });
      return { id: id as number, title };
    }
    const undo = async (write: number) => (await desk.api.history.undo.mutate({ writes: [write] })).writes[0]!.status;
    const approve = async (...answers: any[]) =>
      (await desk.approve(...answers.map((answer) => answer.approval_id))).map((write) => write.status);
    const carrying = (text: string) => (seen: SeenRequest) => seen.body.includes(text);

    beforeAll(async () => {
      [site, desk] = await Promise.all([start(), startDesk()]);
      proxy = await startFaultProxy(site.url);
      const added = await desk.addSite({ ...site.file, url: proxy.url });
      auto = await desk.addAgent(added, { mode: 'auto' });
      careful = await desk.addAgent(added);
      panel = site.panel;
    });
    afterEach(() => proxy.reset());
    afterAll(async () => {
      await desk.close();
      await proxy.stop();
      await site.close();
    });

    describe('the panel tools', () => {
      it('describe the site', async () => {
        expect((await auto.call('list_panels')).panels).toContainEqual(expect.objectContaining({ name: panel }));
        const schema = await auto.call('panel_schema', { panel });
        expect(schema).toMatchObject({ panel, table_error: null, form_error: null, table: { has_delete: true } });
        expect(schema.form.fields).toContainEqual(expect.objectContaining({ name: site.names.body }));
        expect(await auto.fail('panel_schema', { panel: `${panel}x` })).toMatchObject({
          extra: { did_you_mean: panel },
        });
      });

      it('store and read back every byte', async () => {
        const { id, title } = await article();
        expect(await site.stored(id)).toEqual({ title, body: BODY, summary: 'Summary', published: false });
        const record = await auto.call('get_record', { panel, id });
        expect(record.fields).toMatchObject({ title, [site.names.body]: BODY });
        expect(record.partial).toBeUndefined();
      });

      it('search, page and name a filter that is no column', async () => {
        const { id } = await article();
        await site.colleagueSets(id, 'title', 'מחט בערימה');
        const found = await auto.call('list_rows', { panel, q: 'מחט' });
        expect(found).toMatchObject({
          rows: [{ id, title: 'מחט בערימה' }],
          paging: { page: 1, total_results: 1, has_more: false },
        });
        // A WIZZO site judges its own filters, and answers with a warning.
        const asked = { panel, filters: { nonsense: 1 } };
        const isWordPress = name.startsWith('WordPress');
        const said = isWordPress
          ? (await auto.fail('list_rows', asked)).error
          : (await auto.call('list_rows', asked)).warning;
        expect(said).toContain('nonsense');
      });

      it('keep the fields that an update does not name', async () => {
        const { id } = await article();
        const before = (await auto.call('get_record', { panel, id })).fields;
        const fields = { [site.names.summary]: 'Changed' };
        expect(await auto.call('save_record', { panel, id, fields: JSON.stringify(fields) })).toEqual({
          id,
          mode: 'update',
        });
        const { date: _date, modified: _modified, ...kept } = before;
        expect((await auto.call('get_record', { panel, id })).fields).toMatchObject({ ...kept, ...fields });
      });

      it('edit a part of a long text, and guard the whole', async () => {
        const { id } = await article();
        const field = site.names.body;
        await auto.call('edit_text', { panel, id, field, edits: [{ find: 'פסקה 41:', replace: '$& חדש' }] });
        expect((await site.stored(id))!.body).toBe(BODY.split('פסקה 41:').join('$& חדש'));
        const shrinking = { panel, id, fields: { [field]: paragraph('Short') } };
        expect(await auto.fail('save_record', shrinking)).toMatchObject({ code: 'would_shrink' });
        await auto.call('save_record', { ...shrinking, allow_shrink: true });
        expect((await site.stored(id))!.body).toBe(paragraph('Short'));
      });

      it('set a column on several records, and name the one that fails', async () => {
        const ids = [(await article()).id, (await article()).id, 987_654];
        const records = ids.map((id) => ({ id, value: `Set ${id}` }));
        expect(await auto.call('set_field', { panel, field: 'title', records })).toMatchObject({
          updated: 2,
          failed: 1,
        });
        expect((await site.stored(ids[1]!))!.title).toBe(`Set ${ids[1]}`);
      });

      it('press a button and delete', async () => {
        const { id } = await article();
        await auto.fail('form_action', { panel, id, action: 'Explode' });
        await auto.call('form_action', { panel, id, action: 'pUBLISH' });
        expect((await site.stored(id))!.published).toBe(true);
        expect(await auto.call('delete_record', { panel, id })).toMatchObject({ deleted: true });
        expect(await site.stored(id)).toBeUndefined();
      });

      it('refuse what is invalid, here or on the site', async () => {
        const { id } = await article();
        const unknown = await auto.fail('save_record', { panel, id, fields: { titel: 'x' } });
        expect(unknown.extra.unknown_fields).toEqual(['titel']);
        const { panel: categories, title } = site.categories;
        const taken = await auto.fail('save_record', { panel: categories, fields: { [title]: site.takenCategory } });
        expect(taken.extra.status).toBe('failed');
      });

      it('change nothing in a dry run', async () => {
        const { id, title } = await article();
        expect(await auto.call('delete_record', { panel, id, __dry_run: true })).toMatchObject({ dry_run: true });
        const inserted = await auto.call('save_record', {
          panel,
          fields: { ...site.required, title },
          __dry_run: true,
        });
        expect(inserted.id).toBeLessThan(0);
        expect(await site.countTitled(title)).toBe(1);
      });

      it('import a picture once, attach it and detach it', async () => {
        const { id } = await article();
        const { image } = site.names;
        const file = { data: PICTURE, filename: 'נקודה.png' };
        const { storage_id } = await auto.call('import_media', { ...file, attach: { panel, id, field: image } });
        expect((await auto.call('get_record', { panel, id })).fields[image]).toBe(storage_id);
        expect(await auto.call('import_media', file)).toMatchObject({ storage_id });
        await auto.call('save_record', { panel, id, fields: { [image]: 0 } });
        expect((await auto.call('get_record', { panel, id })).fields[image]).toBeNull();
      });

      it('find and replace across records', async () => {
        const ids = [(await article()).id, (await article()).id];
        for (const id of ids) await site.colleagueSets(id, 'body', `${BODY}<p>Call 09-7770001</p>`);
        const queued = await careful.call('replace_text', { find: '09-7770001', replace: '09-7770002' });
        expect(await approve(queued)).toEqual(['applied']);
        for (const id of ids) expect((await site.stored(id))!.body).toBe(`${BODY}<p>Call 09-7770002</p>`);
      });
    });

    describe('the queue', () => {
      it('holds a write until it is approved, and drops one that is rejected', async () => {
        const { id, title } = await article();
        const wanted = await careful.call('save_record', { panel, id, fields: { title: 'Approved' } });
        const unwanted = await careful.call('delete_record', { panel, id: (await article()).id });
        expect(wanted.queued_for_approval).toBe(true);
        expect((await site.stored(id))!.title).toBe(title);
        await desk.api.approvals.reject.mutate({ writes: [unwanted.approval_id], reason: 'Keep it' });
        expect(await approve(wanted)).toEqual(['applied']);
        expect((await site.stored(id))!.title).toBe('Approved');
        expect(await site.stored(unwanted.id)).toBeDefined();
      });

      it('applies a whole piece of work that was planned on records yet to be made', async () => {
        const { categories, names } = site;
        const category = await careful.call('save_record', {
          panel: categories.panel,
          fields: { [categories.title]: 'מדור חדש' },
        });
        const fields = {
          ...site.required,
          title: 'Chained',
          [names.body]: BODY,
          [names.category]: categories.value(category.id),
        };
        const insert = await careful.call('save_record', { panel, fields });
        const edits = [{ find: 'פסקה 7:', replace: 'שבע:' }];
        const edit = await careful.call('edit_text', { panel, id: insert.id, field: names.body, edits });
        const publish = await careful.call('form_action', { panel, id: insert.id, action: 'Publish' });
        expect(await approve(category, insert, edit, publish)).toEqual(Array(4).fill('applied'));

        const idOf = async (answer: any) =>
          (await careful.call('approval_status', { ids: [answer.approval_id] })).writes[0].id;
        const id = await idOf(insert);
        expect(await site.stored(id)).toMatchObject({ body: BODY.replace('פסקה 7:', 'שבע:'), published: true });
        expect((await auto.call('get_record', { panel, id })).fields[names.category]).toEqual(
          categories.value(await idOf(category)),
        );
      });

      it('takes a decision while the site is down, and applies it when it is back', async () => {
        const { id } = await article();
        const queued = await careful.call('save_record', { panel, id, fields: { title: 'After the outage' } });
        await proxy.stop();
        const waiting = await approve(queued).finally(() => proxy.start());
        expect(waiting).toEqual(['approved']);
        await expect.poll(async () => (await desk.changesOf(queued.approval_id))[0]!.status).toBe('applied');
        expect((await site.stored(id))!.title).toBe('After the outage');
      });

      it('finds an insert whose answer was lost, and does not send it twice', async () => {
        proxy.inject(faults.cutAfter(), { when: carrying('Unanswered'), times: 1 });
        const queued = await careful.call('save_record', { panel, fields: { ...site.required, title: 'Unanswered' } });
        await approve(queued);
        await expect.poll(async () => (await desk.changesOf(queued.approval_id))[0]!.status).toBe('applied');
        expect(await site.countTitled('Unanswered')).toBe(1);
      });

      it('leaves a write to a person when no trace of it is found', async () => {
        const { id, title } = await article();
        proxy.inject(faults.cutBefore(), { when: carrying('Vanished'), times: 1 });
        expect(await approve(await careful.call('save_record', { panel, id, fields: { title: 'Vanished' } }))).toEqual([
          'uncertain',
        ]);
        expect((await site.stored(id))!.title).toBe(title);
      });
    });

    describe("a colleague's work", () => {
      it('makes a write to the same field stale', async () => {
        const { id } = await article();
        const queued = await careful.call('save_record', { panel, id, fields: { title: 'Agent' } });
        await site.colleagueSets(id, 'title', 'Colleague');
        expect(await approve(queued)).toEqual(['stale']);
        expect((await site.stored(id))!.title).toBe('Colleague');
      });

      it('is not overwritten from an earlier reading, without approval either', async () => {
        const { id } = await article();
        await auto.call('get_record', { panel, id });
        await site.colleagueSets(id, 'body', `${BODY}<p>Added</p>`);
        expect(await auto.fail('save_record', { panel, id, fields: { [site.names.body]: `${BODY}!` } })).toMatchObject({
          code: 'stale',
        });
      });

      it('is kept when it is in another field or paragraph', async () => {
        const { id } = await article();
        const edits = [{ find: 'פסקה 3:', replace: 'שלוש:' }];
        const queued = await careful.call('edit_text', { panel, id, field: site.names.body, edits });
        await site.colleagueSets(id, 'summary', 'Theirs');
        await site.colleagueSets(id, 'body', BODY.replace('פסקה 70:', 'שבעים:'));
        expect(await approve(queued)).toEqual(['applied']);
        const body = BODY.replace('פסקה 70:', 'שבעים:').replace('פסקה 3:', 'שלוש:');
        expect(await site.stored(id)).toMatchObject({ summary: 'Theirs', body });
      });

      it('stops publishing, whichever field it is in', async () => {
        const { id } = await article();
        const queued = await careful.call('form_action', { panel, id, action: 'Publish' });
        await site.colleagueSets(id, 'summary', 'Not ready');
        expect(await approve(queued)).toEqual(['stale']);
      });
    });

    describe('verification and undo', () => {
      it('reports a value that the site altered', async () => {
        const answer = await auto.call('save_record', { panel, id: (await article()).id, fields: site.altered });
        expect(answer.not_as_asked).toMatchObject([{ field: Object.keys(site.altered)[0], site: 'altered' }]);
      });

      it.each([
        ['an update', 'save_record', () => ({ fields: { title: 'New', [site.names.body]: `${BODY}.` } })],
        ['a column', 'set_field', () => ({ field: 'title', value: 'New' })],
        ['a button', 'form_action', () => ({ action: 'Publish' })],
      ])('takes back %s', async (_what, tool, args) => {
        const { id } = await article();
        const before = await site.stored(id);
        const queued = await careful.call(tool, { panel, id, ...args() });
        await approve(queued);
        expect(await site.stored(id)).not.toEqual(before);
        expect(await undo(queued.approval_id)).toBe('applied');
        expect(await site.stored(id)).toEqual(before);
      });

      it('takes back an insert and a deletion', async () => {
        const { id, title } = await article();
        const deletion = await careful.call('delete_record', { panel, id });
        const insert = await careful.call('save_record', { panel, fields: { ...site.required, title: 'Regretted' } });
        await approve(deletion, insert);
        expect([await site.countTitled(title), await site.countTitled('Regretted')]).toEqual([0, 1]);
        expect([await undo(deletion.approval_id), await undo(insert.approval_id)]).toEqual(['applied', 'applied']);
        expect(await site.countTitled('Regretted')).toBe(0);
        const [back] = (await auto.call('list_rows', { panel, q: title })).rows.filter(
          (row: any) => row.title === title,
        );
        expect(await site.stored(back.id)).toMatchObject({ body: BODY, summary: 'Summary' });
      });

      it("does not undo over a colleague's later edit", async () => {
        const { id } = await article();
        const queued = await careful.call('save_record', { panel, id, fields: { title: 'Agent' } });
        await approve(queued);
        await site.colleagueSets(id, 'title', 'Later');
        expect(await undo(queued.approval_id)).toBe('stale');
        expect((await site.stored(id))!.title).toBe('Later');
      });
    });
  });
}
