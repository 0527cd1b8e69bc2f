import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { contentMark } from '../../server/sites/contract/media-store.ts';
import { Problem } from '../../server/common/problem.ts';
import { faults, type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { type Driver, openDriver, saves } from './driver.ts';

const CASES = [
  { way: 'token', mariadb: false },
  { way: 'token', mariadb: true },
  { way: 'panels', mariadb: true },
];

for (const { way, mariadb } of CASES) {
  describe.skipIf(mariadb && lacksMariaDb)(`the stand-in by ${way}, on ${mariadb ? 'MariaDB' : 'SQLite'}`, () => {
    let standIn: TestStandIn;
    let proxy: FaultProxy;
    let driver: Driver;
    const folder = scratchFolder();

    function stage(name: string, bytes: Buffer) {
      const sha256 = createHash('sha256').update(bytes).digest('hex');
      const path = join(folder.path, sha256);
      writeFileSync(path, bytes);
      return { name, mimeType: 'image/png', bytes: bytes.length, sha256, path };
    }

    beforeAll(async () => {
      standIn = await startTestStandIn({ mariadb });
      proxy = await startFaultProxy(standIn.url);
      driver = openDriver({ ...(way === 'token' ? standIn.tokenFile() : standIn.panelsFile()), url: proxy.url });
    });
    afterEach(() => proxy.reset());
    afterAll(async () => {
      await driver.close();
      await proxy.stop();
      await standIn.close();
      folder.remove();
    });

    it('passes every check without touching a record', async () => {
      const before = await standIn.sql('SELECT * FROM CRM_events_content');
      await driver.open('articles');
      const checks = await driver.site.check();
      expect(checks.filter((check) => check.status !== 'passed')).toEqual([]);
      expect(checks.map((check) => check.id)).toEqual(
        expect.arrayContaining(['wizzo_record_table', 'wizzo_form_shape']),
      );
      expect(await standIn.sql('SELECT * FROM CRM_events_content')).toEqual(before);
      expect(await driver.site.capabilities()).toMatchObject({
        exactReads: true,
        generatesImages: true,
        media: { captionParts: ['description', 'tags', 'copyright'] },
      });
    });

    it('reads a whole record as it is stored', async () => {
      const body = `<p>שלום 😀 "quoted" \\ back\r\nslash</p> `.repeat(1500);
      await standIn.sql('UPDATE CRM_articles SET body = ? WHERE id = 1', [body]);
      const [record, ...others] = await driver.read('articles', 1, 99_999);
      expect(others).toEqual([]);
      expect(record!.values.body).toBe(body);
      expect(record!.values).toMatchObject({
        category_id: 1,
        image: 1,
        gallery: [2, 3],
        regions: ['harbour'],
        is_active: 1,
      });
      expect(record!.cells).toMatchObject({ kind: 'News', is_active: 'Published' });
    });

    it('reads many records', async () => {
      const stored = await standIn.sql('SELECT id, body FROM CRM_articles ORDER BY id');
      const records = await driver.read('articles', ...stored.map((row) => Number(row.id)));
      expect(records.map((record) => record.values.body)).toEqual(stored.map((row) => row.body));
    });

    it('keeps every field that an update does not name, widgets too', async () => {
      const { date_updated: _updated, ...before } = (await standIn.row('articles', 2))!;
      expect(await driver.update('articles', 2, { meta_title: 'צה"ל & more+' })).toMatchObject({
        state: 'done',
        cautions: [],
      });
      expect(await standIn.row('articles', 2)).toMatchObject({ ...before, meta_title: 'צה"ל & more+' });
    });

    it('forecasts values as they are read back', async () => {
      const fields = {
        priority: '7',
        is_active: false,
        category_id: '2',
        image: 0,
        tags: ['a, b', 'ג'],
        regions: [],
        meta_title: 5,
      };
      const { operation } = await driver.update('articles', 3, fields);
      expect(operation.fields).toEqual({
        ...fields,
        priority: 7,
        is_active: 0,
        category_id: 2,
        image: null,
        meta_title: '5',
      });
      expect((await driver.read('articles', 3))[0]!.values).toMatchObject(operation.fields);
    });

    it('attaches a file and edits a gallery', async () => {
      await driver.update('articles', 4, { image: 6, gallery: { add: [1, 2, 5], remove: [], order: [5, 1, 2] } });
      expect((await driver.read('articles', 4))[0]!.values).toMatchObject({ image: 6, gallery: [5, 1, 2] });
    });

    it('goes by the table where a widget cannot be read, and warns where it cannot', async () => {
      const byTable = await driver.update('events', 1, { title: 'Jazz at night' });
      expect(byTable).toMatchObject({ state: 'done', cautions: [], operation: { tool: 'set_field' } });
      expect(await standIn.sql('SELECT value FROM CRM_events_topics WHERE item_id = 1')).toEqual([{ value: 'music' }]);
      const byForm = await driver.update('events', 2, { place: 'Elsewhere' });
      expect(byForm.cautions).toMatchObject([{ code: 'fields_at_risk', fields: ['topics'] }]);
    });

    it('refuses to save a form that has gained a field since it was cached', async () => {
      const panel = await driver.open('articles');
      panel.schema.form!.fields = panel.schema.form!.fields.filter((field) => field.name !== 'tags');
      const [record] = await driver.site.readRecords(panel, [5]);
      const operation = { kind: 'update', address: panel.address, id: 5, fields: { title: 'x' } } as const;
      expect(await driver.site.send([{ panel, operation, record }])).toMatchObject([
        { state: 'refused', problem: { code: 'form_changed' } },
      ]);
    });

    it('inserts, presses a button and deletes', async () => {
      const made = await driver.insert('events', { title: 'Fair', starts_at: '2027-05-01T18:00' });
      expect(made).toMatchObject({ state: 'done', mode: 'create_then_edit' });
      expect(await driver.write('events', { kind: 'action', id: made.id, action: 'Unpublish' })).toMatchObject({
        state: 'refused',
      });
      expect(await driver.write('events', { kind: 'action', id: made.id, action: 'PUBLISH' })).toMatchObject({
        state: 'done',
      });
      expect((await driver.read('events', made.id))[0]!.values).toMatchObject({
        ...made.operation.fields,
        is_active: 1,
      });
      expect(await driver.write('events', { kind: 'delete', id: made.id })).toMatchObject({ state: 'done' });
      expect(await driver.read('events', made.id)).toEqual([]);
    });

    it("passes on the site's refusals", async () => {
      const invalid = await driver.update('articles', 5, { color: 'red' });
      expect(invalid).toMatchObject({ state: 'refused', problem: { code: 'validation_failed' } });
      expect(Object.keys(invalid.problem.extra.validation_errors)).toEqual(['color']);
      const held = await driver.write('categories', { kind: 'delete', id: 1 });
      // The panel's own code said no, at a moment that its answer does not tell.
      expect(held.state).toBe('errored');
      expect(held.problem.message).toContain('still holds articles');
      expect(await driver.update('articles', 1, { body: 'short' })).toMatchObject({ state: 'refused' });
    });

    it('names a required field that the record holds empty', async () => {
      await standIn.sql("UPDATE CRM_articles SET title = '' WHERE id = 7");
      const { problem } = await driver.update('articles', 7, { priority: 2 });
      expect(problem.extra.required_but_empty).toEqual(['title']);
    });

    it('asks the panel whether it allows deleting now, whatever was cached', async () => {
      const panel = await driver.open('media');
      panel.schema.table!.canDelete = true;
      const outcomes = await driver.site.send([
        { panel, operation: { kind: 'delete', address: panel.address, id: 1 } },
      ]);
      // By token the site does the asking, and its error looks like any other.
      expect(outcomes).toMatchObject([{ state: way === 'token' ? 'errored' : 'refused' }]);
      expect(proxy.requests.filter(({ body }) => body.includes('tbl_action=DELETE'))).toEqual([]);
    });

    it.each([
      ['a link that breaks after the save', faults.cutAfter(), 'unknown'],
      ['a gateway error', faults.badGatewayAfter(), 'unknown'],
      ['a page instead of an answer', faults.page(200, 'Coming soon'), 'unknown'],
      ['maintenance', faults.maintenance(), 'not_sent'],
      ['a firewall', faults.firewall(), 'not_sent'],
    ])('tells what is known after %s, and sends once', async (_name, fault, state) => {
      proxy.inject(fault, { when: saves });
      expect((await driver.update('articles', 6, { priority: 4 })).state).toBe(state);
      expect(proxy.requests.filter(saves)).toHaveLength(1);
    });

    it.each([
      ['a save', 'articles', { kind: 'update', id: 6, fields: { priority: 9 } }],
      ['a cell', 'articles', { kind: 'update', id: 6, fields: { title: 'Late' }, tool: 'set_field' }],
      ['an insert', 'events', { kind: 'insert', fields: { title: 'Late' } }],
      ['a button', 'events', { kind: 'action', id: 2, action: 'Unpublish' }],
      ['a deletion', 'articles', { kind: 'delete', id: 6 }],
    ])('sends no %s that its guard stops', async (_name, panel, operation) => {
      await standIn.sql('UPDATE CRM_events SET is_active = 1 WHERE id = 2');
      const rows = () => standIn.sql(`SELECT * FROM CRM_${panel}`);
      const before = await rows();
      const outcome = await driver.write(panel, operation, () => {
        throw new Problem('too_slow', 'Too late.');
      });
      expect(outcome).toMatchObject({ state: 'not_sent', problem: { code: 'too_slow' } });
      expect(await rows()).toEqual(before);
    });

    it('says what each field holds', async () => {
      const { fields } = (await driver.open('articles')).schema.form!;
      expect(Object.fromEntries(fields.map(({ name, role }) => [name, role]))).toMatchObject({
        title: 'prose',
        slug: 'identifier',
        body: 'document',
        category_id: 'record',
        kind: 'choice',
        gallery: 'file',
        priority: undefined,
      });
    });

    it('knows that nothing was sent to a site that is down', async () => {
      const panel = await driver.open('categories');
      const fresh = openDriver({ ...(way === 'token' ? standIn.tokenFile() : standIn.panelsFile()), url: proxy.url });
      await proxy.stop();
      const outcomes = await fresh.site.send([{ panel, operation: { kind: 'delete', address: panel.address, id: 2 } }]);
      await proxy.start();
      await fresh.close();
      expect(outcomes).toMatchObject([{ state: 'not_sent' }]);
    });

    it('uploads with a caption, marks it with its content, downloads and removes', async () => {
      const { media } = driver.site;
      const bytes = randomBytes(200_000);
      const [file, namesake] = [stage('חוף.png', bytes), stage('חוף.png', randomBytes(10))];
      const caption = { description: 'החוף בבוקר', tags: ['ים', 'sand'], copyright: 'Post' };
      const outcome: any = await media.upload(file, { ...caption, alt: 'not kept' });
      expect(outcome).toMatchObject({ state: 'done', data: caption });
      expect(outcome.data.alt).toBeUndefined();
      const marked = async (one: typeof file) =>
        (await media.search({ text: contentMark(one), limit: 5 })).map(({ id }) => id);
      expect([await marked(namesake), await marked(file)]).toEqual([[], [outcome.id]]);
      const [item] = await media.read([outcome.id]);
      expect(item).toMatchObject(caption);
      expect((await buffer(await media.download(item!, 'original'))).equals(bytes)).toBe(true);
      expect((await media.search({ limit: 50 })).map((each) => each.id)).toEqual([outcome.id, 7, 6, 5, 4, 3, 2, 1]);
      expect((await media.remove(outcome.id)).state).toBe('done');
      expect(await media.read([outcome.id])).toEqual([]);
    });

    it('leaves an upload open when the link breaks before its caption, and finishes it later', async () => {
      const { media } = driver.site as any;
      const file = stage('late.png', randomBytes(100));
      const caption = { description: 'Ours', copyright: 'Post' };
      proxy.inject(faults.cutBefore(), { when: saves, times: 1 });
      expect((await media.upload(file, caption)).state).toBe('unknown');
      await standIn.sql("UPDATE CRM_storage SET description = 'Theirs' WHERE name LIKE 'late-%'");
      const [item] = await media.search({ text: contentMark(file), limit: 5 });
      await media.finishUpload(item, file, caption);
      expect(await media.read([item.id])).toMatchObject([{ description: 'Theirs', copyright: 'Post' }]);
    });

    it("writes to the admin chat and appears in the site's log", async () => {
      await driver.site.callTool({ kind: 'call', tool: 'notify_admin', arguments: { message: 'סיימתי' } });
      expect(await standIn.sql('SELECT admin_id, message FROM CRM_admin_chat')).toEqual([
        { admin_id: '7', message: 'סיימתי' },
      ]);
      const logged = await standIn.sql(
        "SELECT DISTINCT admin_name FROM CRM_safe_sql_log WHERE sql_query = 'MCP save_record'",
      );
      expect(logged).toEqual([{ admin_name: 'mcp:dana' }]);
    });
  });
}
