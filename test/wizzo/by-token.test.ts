import * as fc from 'fast-check';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { cancellation } from '../../server/writes/send/outcomes.ts';
import { type Fault, type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { calls, type Driver, openDriver, reshape, saves, toolError } from './driver.ts';

let standIn: TestStandIn;
let proxy: FaultProxy;
const drivers: Driver[] = [];
const LONG_TEXT = '<p>פסקה ארוכה בעברית, with some English 😀</p>\n'.repeat(700);

function connect(token = standIn.tokens.full, url = proxy.url) {
  drivers.push(openDriver({ ...standIn.tokenFile(token), url }));
  return drivers.at(-1)!;
}

const notPassed = async (driver: Driver) => (await driver.site.check()).filter((check) => check.status !== 'passed');

beforeAll(async () => {
  standIn = await startTestStandIn();
  proxy = await startFaultProxy(standIn.url);
  await standIn.sql('UPDATE CRM_articles SET body = ? WHERE id = 2', [LONG_TEXT]);
});
afterEach(async () => {
  proxy.reset();
  Object.assign(standIn.settings, { resultText: 'data', dropsAuthorization: false, mcpProduct: true });
  await Promise.all(drivers.splice(0).map((driver) => driver.close()));
});
afterAll(async () => {
  await proxy.stop();
  await standIn.close();
});

describe('getting in', () => {
  it('explains a bad token without quoting it', async () => {
    const checks = await notPassed(connect('a-mistyped-token'));
    expect(checks).toMatchObject([{ status: 'failed', problem: { code: 'bad_token' } }]);
    expect(JSON.stringify(checks)).not.toContain('a-mistyped-token');
  });

  it('explains a product that is off, and lets writes wait', async () => {
    const driver = connect();
    standIn.settings.mcpProduct = false;
    expect(await driver.site.media.remove(1)).toMatchObject({
      state: 'not_sent',
      problem: { code: 'mcp_product_off' },
    });
  });

  it('puts the token in the address only where the header is dropped', async () => {
    await connect().site.ping();
    expect(proxy.requests.map((seen) => seen.url)).toEqual(['/system/mcp']);
    standIn.settings.dropsAuthorization = true;
    const { site } = connect();
    await site.ping();
    proxy.reset();
    await site.ping();
    expect(proxy.requests.map((seen) => seen.url)).toEqual([`/system/mcp?key=${standIn.tokens.full}`]);
  });

  it('reads results in an envelope', async () => {
    standIn.settings.resultText = 'envelope';
    const driver = connect();
    expect(await driver.update('articles', 9, { priority: 9 })).toMatchObject({ state: 'done', id: 9 });
    expect(await driver.update('articles', 9, { title: '' })).toMatchObject({ problem: { code: 'validation_failed' } });
  });

  it('does not ask for a schema when it may make no record', async () => {
    await expect(connect().open('events', 'read')).rejects.toMatchObject({ code: 'schema_not_cached' });
    expect(proxy.requests).toEqual([]);
  });
});

describe('outcomes', () => {
  it('reports a write that the site queued', async () => {
    const driver = connect(await standIn.addToken({ agent: { approvalMode: 'approve_writes' } }));
    expect(await driver.update('articles', 7, { title: 'Queued' })).toMatchObject({ state: 'queued_on_site' });
    expect((await standIn.row('articles', 7))!.title).not.toBe('Queued');
  });

  it.each([
    ['HTTP 500', 'errored'],
    ['HTTP 403: a hook said no', 'errored'],
    ['Something of its own', 'errored'],
    ['HTTP 504', 'unknown'],
    ['cURL error: Operation timed out', 'unknown'],
    ['HTTP 302: no permission', 'refused'],
  ])('takes the tool error "%s" as %s', async (error, state) => {
    proxy.inject(toolError(error), { when: saves });
    expect((await connect().update('articles', 7, { title: 'x' })).state).toBe(state);
  });

  it('says which columns were saved before one failed', async () => {
    proxy.inject(toolError('Not allowed'), { when: (seen) => seen.body.includes('"field":"is_active"') });
    const outcome = await connect().update('events', 3, { title: 'Half', is_active: 0 });
    expect(outcome).toMatchObject({ state: 'errored', problem: { code: 'partly_saved', extra: { saved: ['title'] } } });
  });

  it("offers the site's other tools, as writes unless marked", async () => {
    const { site } = connect();
    const tools = Object.fromEntries((await site.capabilities()).tools.map((tool) => [tool.name, tool.readOnly]));
    expect(tools).toEqual({ seo_changes: false, site_stats: true, set_ticker: false, poosh_send: false });
    const outcome = await site.callTool({ kind: 'call', tool: 'set_ticker', arguments: { text: 'חדש' } });
    expect(outcome).toEqual({ state: 'done', data: { ticker: 'חדש' } });
  });

  it("does not send a call of the site's own tool that was cancelled on its way out", async () => {
    const call = { kind: 'call', tool: 'set_ticker', arguments: { text: 'Stopped' } } as const;
    const outcome = await connect().site.callTool(call, () => {
      throw cancellation();
    });
    expect(outcome).toMatchObject({ state: 'not_sent', problem: { code: 'cancelled' } });
    expect(proxy.requests.filter(calls('set_ticker'))).toEqual([]);
  });
});

describe('without db_query', () => {
  it('reads only cells, and says so', async () => {
    const driver = connect(standIn.tokens.withoutSql);
    expect(await notPassed(driver)).toMatchObject([{ status: 'warning', problem: { code: 'no_exact_reads' } }]);
    const [record] = await driver.read('articles', 1);
    expect(record!.values).toEqual({});
    expect(record!.cells.kind).toBe('News');
  });

  it('is not misled by a db_query that is listed but refused', async () => {
    const { site } = connect(await standIn.addToken({ adminId: standIn.editorId }));
    expect(await site.capabilities()).toMatchObject({ exactReads: false, forwardsSql: false });
  });

  it('still reads a file by its id', async () => {
    expect(await connect(standIn.tokens.withoutSql).site.media.read([3, 9999])).toMatchObject([
      { id: 3, name: 'dunes.png' },
    ]);
  });
});

describe('exact reads', () => {
  it('fetches a long text once, and afterwards only while its sum is unchanged', async () => {
    const driver = connect();
    const panel = await driver.open('articles');
    const pieces = () => proxy.requests.filter((seen) => seen.body.includes(' AS p0')).length;
    await driver.site.readRecords(panel, [2]);
    expect(pieces()).toBe(Math.ceil(Buffer.byteLength(LONG_TEXT) / 17_000));
    proxy.reset();
    expect((await driver.site.readRecords(panel, [2]))[0]!.values.body).toBe(LONG_TEXT);
    expect(pieces()).toBe(0);
  });

  it('lets another read pass while the pieces of a long text are still to be asked for', async () => {
    await standIn.sql('UPDATE CRM_articles SET body = ? WHERE id = 11', [LONG_TEXT.repeat(20)]);
    const driver = connect();
    const panel = await driver.open('articles');
    const held = proxy.hold('before', (seen) => seen.body.includes(' AS p0'));
    const reading = driver.site.readRecords(panel, [11]);
    await held.reached;
    const listing = driver.site.newestIds(panel);
    held.release();
    await Promise.all([reading, listing]);
    const later = proxy.requests.slice(proxy.requests.findLastIndex(calls('list_rows')));
    expect(later.length).toBeGreaterThan(20);
  });

  it('takes smaller pieces where the 20 KB are counted after escaping', async () => {
    const escapedSize = (data: unknown) => JSON.stringify(data).replaceAll(/[^ -~]/g, '\\u0000').length;
    proxy.inject(
      reshape((data) => (escapedSize(data) > 20_480 ? { rows: [] } : data)),
      { when: calls('db_query') },
    );
    expect((await connect().read('articles', 2))[0]!.values.body).toBe(LONG_TEXT);
  });

  it('reads a row that is wider than one answer', async () => {
    const tooWide = reshape((data) => (Object.keys(data.rows[0] ?? {}).length > 25 ? { rows: [] } : data));
    const expected = await connect().read('articles', 3, 4);
    proxy.inject(tooWide, { when: calls('db_query') });
    expect(await connect().read('articles', 3, 4)).toEqual(expected);
  });

  it('gives back any text byte for byte', async () => {
    const driver = connect();
    const panel = await driver.open('articles');
    const text = fc.string({ unit: 'binary', maxLength: 1300, size: 'max' }).map((each) => each.replaceAll('\0', ''));
    const property = fc.asyncProperty(text, async (body) => {
      await standIn.sql('UPDATE CRM_articles SET body = ? WHERE id = 11', [body]);
      expect((await driver.site.readRecords(panel, [11]))[0]!.values.body).toBe(body);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('uses another sum where the database has no MD5()', async () => {
    proxy.inject(toolError('FUNCTION news.MD5 does not exist'), { when: (seen) => seen.body.includes('MD5(') });
    expect((await connect().read('articles', 2))[0]!.values.body).toBe(LONG_TEXT);
  });

  it('leaves out a text that does not come through intact', async () => {
    proxy.inject(
      reshape((data) => JSON.parse(JSON.stringify(data).replaceAll('😀', '?'))),
      { when: calls('db_query') },
    );
    const [record] = await connect().read('articles', 2);
    expect(record!.values).not.toHaveProperty('body');
    expect(record!.values).toHaveProperty('title');
  });

  it('reads again when a colleague saves between the pieces', async () => {
    await standIn.sql('UPDATE CRM_articles SET body = ? WHERE id = 10', [LONG_TEXT]);
    const held = proxy.hold('before', (seen) => seen.body.includes(' AS p0'));
    const reading = connect().read('articles', 10);
    await held.reached;
    await standIn.sql('UPDATE CRM_articles SET body = ? WHERE id = 10', [`New. ${LONG_TEXT}`]);
    held.release();
    expect((await reading)[0]!.values.body).toBe(`New. ${LONG_TEXT}`);
  });

  it('shows no row that the panel does not list', async () => {
    proxy.inject(
      reshape((data) => ({ ...data, rows: [] })),
      { when: calls('list_rows') },
    );
    expect(await connect().read('articles', 1)).toEqual([]);
  });

  it('trusts no table whose rows differ from what the panel lists', async () => {
    const wrongTable = reshape((data) => void (data.table.db_table = 'CRM_events'));
    proxy.inject(wrongTable, { when: calls('panel_schema') });
    const [record] = await connect().read('categories', 1);
    expect(record!.values).toEqual({});
  });
});

describe('a site that differs from the guesses', () => {
  it('is read when it keys its fields by name and names no table', async () => {
    const keyed = (list: any[], key: string) =>
      Object.fromEntries(list.map(({ [key]: name, title, ...rest }) => [name, { label: title, ...rest }]));
    proxy.inject(
      reshape(({ table, form }) => ({
        table: { cols: keyed(table.columns, 'field') },
        form: { inputs: keyed(form.fields, 'name') },
      })),
      { when: calls('panel_schema') },
    );
    expect((await connect().read('articles', 2))[0]!.values.body).toBe(LONG_TEXT);
  });

  it('finds a record when the id filter is ignored', async () => {
    const dropFilters: Fault = (seen, forward) => {
      const message = JSON.parse(seen.body.toString());
      delete message.params.arguments.filters;
      return forward({ ...seen, body: Buffer.from(JSON.stringify(message)) });
    };
    proxy.inject(dropFilters, { when: calls('list_rows') });
    expect((await connect().read('articles', 1, 20, 9999, 40)).map((record) => record.id)).toEqual([1, 20, 40]);
  });

  it.each([
    ['list_panels', 'wizzo_panel_list'],
    ['list_rows', 'wizzo_row_list'],
  ])('has the check name the guess that %s breaks', async (tool, id) => {
    proxy.inject(
      reshape(() => ({ something: 'else' })),
      { when: calls(tool) },
    );
    expect(await notPassed(connect())).toMatchObject([
      { id, status: 'failed', problem: { code: 'wizzo_guess_failed' } },
    ]);
  });
});

describe('a forwarded query', () => {
  const hebrewRows = (length: number) => Array.from({ length }, () => ({ title: 'א'.repeat(100) }));

  it.each([
    ['rows under another name', { results: hebrewRows(3) }, false],
    ['a count above the rows given', { rows: hebrewRows(3), count: 900 }, true],
    ["an answer that is full after PHP's escapes", { rows: hebrewRows(32) }, true],
    ['an answer that was plainly measured without them', { rows: hebrewRows(60) }, false],
  ])('reads %s', async (_name, answer, truncated) => {
    proxy.inject(
      reshape(() => answer),
      { when: calls('db_query') },
    );
    const outcome = await connect().site.callTool({ kind: 'call', tool: 'db_query', arguments: { sql: 'SELECT 1' } });
    expect(outcome).toEqual({ state: 'done', data: { rows: Object.values(answer)[0], truncated } });
  });
});
