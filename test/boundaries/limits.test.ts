import { existsSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { MAX_NESTING, MAX_VALUES } from '../../server/common/input/bounded-json.ts';
import { MAX_MEGABYTES_AT_ONCE, MAX_REQUEST_MEGABYTES } from '../../server/mcp/request-bodies.ts';
import { MAX_FILE_BYTES, MAX_IMAGE_BYTES } from '../../server/media/prepare/prepared.ts';
import { MAX_SHEET_BYTES } from '../../server/media/sheet/limits.ts';
import { MAX_REPLY_BYTES } from '../../server/sites/http/site-http.ts';
import { CallLimits, MAX_CALLS_A_MINUTE, MAX_CALLS_AT_ONCE } from '../../server/tools/calls/call-limits.ts';
import { MAX_PENDING_WRITES } from '../../server/writes/pipeline.ts';
import type { TestAgent } from '../support/desk.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { pdf, photo, picture, workbook } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import type { ServedDesk } from '../support/served-desk.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { serveSmallDesk } from './small-desk.ts';

const MEGABYTE = 2 ** 20;
const scratch = scratchFolder('limits');
let site: TestStandIn;
let proxy: FaultProxy;
let desk: ServedDesk;
let agent: TestAgent;

beforeAll(async () => {
  [site, desk] = await Promise.all([startTestStandIn(), serveSmallDesk()]);
  proxy = await startFaultProxy(site.url);
  await desk.api.sites.add.mutate({ file: { ...site.tokenFile(), url: proxy.url } });
  agent = await desk.addAgent('news');
});
afterEach(() => proxy.reset());
afterAll(async () => {
  await desk.close();
  await proxy.stop();
  await site.close();
  scratch.remove();
});

const toolCall = (name: string, json: string) =>
  `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"${name}","arguments":${json}}}`;
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);

async function post(body: string | Buffer<ArrayBuffer>, token = agent.token) {
  const reply = await fetch(desk.server.mcp, { method: 'POST', body, headers: { authorization: `Bearer ${token}` } });
  return { status: reply.status, text: await reply.text() };
}

const refused = (status: number, words: unknown) => ({ status, text: expect.stringContaining(String(words)) });

/** Keeps the site from answering until the returned function is called. */
function stallSite() {
  const stall = Promise.withResolvers<void>();
  proxy.inject((_seen, forward) => stall.promise.then(() => forward()));
  return stall.resolve;
}

let articles = 1000;
async function article(body: string) {
  const id = ++articles;
  const sql = "INSERT INTO CRM_articles (id, title, body, category_id, is_active) VALUES (?, 'Story', ?, 1, 0)";
  await site.sql(sql, [id, body]);
  return id;
}

describe('a request', () => {
  const emptyObjects = `[${'{},'.repeat(15_000_000)}{}]`;

  test('that is large is not parsed for a stranger', async () => {
    expect(await post(emptyObjects, 'unknown')).toEqual(refused(401, 'token is unknown'));
  });

  test('is refused past its limits of size, values and nesting', async () => {
    expect(await post(' '.repeat(MAX_REQUEST_MEGABYTES * MEGABYTE + 1))).toEqual(refused(413, '48 MB at most'));
    expect(await post(toolCall('remember', emptyObjects))).toEqual(refused(413, `${MAX_VALUES} values`));
    expect(await post(toolCall('remember', nested(50_000)))).toEqual(refused(400, `${MAX_NESTING} deep`));
  });

  test('has the same limits on JSON that comes as text', async () => {
    const codeFor = async (fields: string) => (await agent.fail('save_record', { panel: 'articles', fields })).code;
    expect(await codeFor(`{"tags":${nested(50_000)}}`)).toBe('too_deep');
    expect(await codeFor(emptyObjects)).toBe('too_many_values');
  });

  test('that is not UTF-8 is refused, not saved with its letters lost', async () => {
    const body = Buffer.from(toolCall('remember', '{"key":"k","value":"\xf9\xec\xe5\xed"}'), 'latin1');
    expect(await post(body)).toEqual(refused(400, 'UTF-8'));
  });

  test('is never quoted at length in its refusal', async () => {
    const long = 'a'.repeat(MEGABYTE);
    for (const [tool, input] of [
      ['list_rows', { filters: { [long]: {} } }],
      ['list_rows', { params: { a: long } }],
      ['list_rows', { [long]: 1 }],
      ['set_field', { id: 1, field: long, value: 1 }],
      ['save_record', { fields: { [long]: 1 } }],
      ['save_record', { id: 1, fields: { body: long.repeat(10) } }],
    ] as const) {
      expect(JSON.stringify(await agent.fail(tool, { panel: 'articles', ...input })).length).toBeLessThan(2000);
    }
  });

  test('to the API is refused past its size', async () => {
    const headers = { authorization: `Bearer ${desk.secret}`, 'content-type': 'application/json' };
    const body = ' '.repeat(48 * MEGABYTE + 1);
    expect((await fetch(`${desk.origin}/api/settings.set`, { method: 'POST', headers, body })).status).toBe(413);
  });
});

describe('an agent', () => {
  const listing = toolCall('list_rows', '{"panel":"categories"}');

  test.each([
    ['calls', MAX_CALLS_AT_ONCE, listing, refused(200, 'too_many_calls')],
    ['megabytes', 3, listing.padEnd(40 * MEGABYTE), refused(429, `${MAX_MEGABYTES_AT_ONCE} MB`)],
  ])('with too many %s under way is refused, and holds up no other', async (_what, room, body, refusal) => {
    const other = await desk.addAgent('news');
    const resume = stallSite();
    const replies = Array.from({ length: room + 1 }, () => post(body));
    expect(await Promise.race(replies)).toEqual(refusal);
    expect(await other.call('remember', { key: 'k', value: 'v'.repeat(5000) })).toMatchObject({ saved: true });
    resume();
    expect((await Promise.all(replies)).filter(({ text }) => text.includes('total_results'))).toHaveLength(room);
    expect((await post(body)).text).toContain('total_results');
  });

  // With a clock of its own, since a slow machine could not make that many calls in a minute.
  test('that calls too often is refused until the minute is over', ({ onTestFinished }) => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => void vi.useRealTimers());
    const limits = new CallLimits();
    for (let calls = 0; calls < MAX_CALLS_A_MINUTE; calls++) limits.admit(1)();
    expect(() => limits.admit(1)).toThrow('calls a minute');
    expect(() => limits.admit(2)).not.toThrow();
    vi.advanceTimersByTime(60_001);
    expect(() => limits.admit(1)).not.toThrow();
  });

  test('is refused when the queue, or its memory, is full', async () => {
    const hoarder = await desk.addAgent('news');
    const store = new Database(join(desk.home, 'paneldesk.db'));
    const upTo = (count: number) =>
      `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;
    store.exec(`${upTo(MAX_PENDING_WRITES)} INSERT INTO writes (site_id, tool, title, status, size, created_at, updated_at, needs_tools)
        SELECT ${hoarder.siteId}, 'filler', '', 'pending', 1, 0, 0, '[]' FROM n;
      ${upTo(10_000)} INSERT INTO memories SELECT NULL, ${hoarder.id}, 'work', i, 'note', 0 FROM n`);
    const write = { panel: 'articles', id: 1, fields: { title: 'One more' } };
    expect((await hoarder.fail('save_record', write)).code).toBe('queue_full');
    expect((await hoarder.fail('remember', { key: 'new', value: 'note' })).code).toBe('memory_full');
    store.exec("UPDATE writes SET status = 'rejected', open = 0 WHERE tool = 'filler'").close();
    expect(await hoarder.call('save_record', write)).toMatchObject({ queued_for_approval: true });
  });
});

describe('a replacement', () => {
  const replacing = (id: number, find: string, replace: string) => ({ panels: ['articles'], ids: [id], find, replace });

  test('takes very many matches in one paragraph', async () => {
    expect((await agent.call('replace_text', replacing(await article('q '.repeat(150_000)), 'q', 'z'))).matches).toBe(
      150_000,
    );
  });

  test('is refused before it makes more text than fits', async () => {
    const id = await article('<p>q q q q</p>'.repeat(20_000));
    expect((await agent.fail('replace_text', replacing(id, 'q', 'z'.repeat(10_000)))).code).toBe('too_many_matches');
  });

  test('in every paragraph of a long text survives a change elsewhere in it', async () => {
    const body = Array.from({ length: 20_000 }, (_, number) => `<p>q ${number}</p>\n`).join('');
    const id = await article(body);
    const { approval_id } = await agent.call('replace_text', replacing(id, 'q', 'zz'));
    await site.sql('UPDATE CRM_articles SET body = ? WHERE id = ?', [`<p>New</p>\n${body}`, id]);
    await desk.api.approvals.approve.mutate({ writes: [approval_id] });
    expect((await site.row('articles', id))!.body === `<p>New</p>\n${body.replaceAll('q', 'zz')}`).toBe(true);
  });
});

test("a site's reply is cut off at its limit, however small it travels", async () => {
  const body = gzipSync(Buffer.alloc(4 * MAX_REPLY_BYTES, ' '), { level: 1 });
  // Only this call's, since a later test may share a request of the background sync.
  const when = (seen) => seen.body.includes('oversized');
  proxy.inject(() => ({ status: 200, headers: { 'content-encoding': 'gzip' }, body }), { when });
  expect((await agent.fail('list_rows', { panel: 'articles', q: 'oversized' })).code).toBe('reply_too_large');
});

describe('a file', () => {
  /** Sparse, so that it takes no room. */
  function fileOf(name: string, start: Uint8Array | string, bytes?: number) {
    const path = join(scratch.path, name);
    writeFileSync(path, start);
    if (bytes) truncateSync(path, bytes);
    return path;
  }

  async function pngOf(side: number) {
    const png = await picture(1).png().toBuffer();
    for (const at of [16, 20]) png.writeUInt32BE(side, at);
    png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
    return png;
  }

  test('past a limit of bytes or pixels is refused by name, and the rest of the import goes on', async () => {
    const paths = [
      fileOf('big.jpg', await photo(1), MAX_IMAGE_BYTES + 1),
      fileOf('big.pdf', pdf('big'), MAX_FILE_BYTES + 1),
      fileOf('vast.png', await pngOf(15_000)),
      fileOf('plain.jpg', await photo(2)),
    ];
    const { id } = await desk.api.imports.create.mutate({ siteId: agent.siteId, paths });
    await expect
      .poll(() => desk.api.imports.get.query({ id }).then(({ problem, counts }) => problem ?? counts.unexamined))
      .toBe(0);
    const { files } = await desk.api.imports.files.query({ id });
    expect(Object.fromEntries(files.map(({ name, problem }) => [name, problem?.code]))).toEqual({
      'big.jpg': 'file_too_large',
      'big.pdf': 'file_too_large',
      'vast.png': 'too_many_pixels',
      'plain.jpg': undefined,
    });
  });

  test('from an agent is refused past its limit, and may be base64 that is mostly spaces', async () => {
    const folder = join(scratch.path, 'shared');
    mkdirSync(folder);
    await desk.api.settings.set.mutate({ sharedFolders: [folder] });
    const path = fileOf('shared/film.pdf', pdf('film'), 500 * MEGABYTE + 1);
    expect((await agent.fail('import_media', { path })).code).toBe('file_too_large');
    const data = pdf('x'.repeat(10 * MEGABYTE))
      .toString('base64')
      .split('')
      .join(' ');
    expect(await agent.call('import_media', { data, filename: 'a.pdf' })).toMatchObject({ queued_for_approval: true });
  });

  function workbookEndingWith(xml: string) {
    const parts = unzipSync(workbook({ Captions: [['file'], ['plain.jpg']] }));
    const tab = 'xl/worksheets/sheet1.xml';
    parts[tab] = strToU8(strFromU8(parts[tab]!).replace('</sheetData>', `${xml}</sheetData>`));
    return zipSync(parts, { level: 1 });
  }

  test.each([
    ['too many bytes', () => fileOf('a.csv', 'file\n', MAX_SHEET_BYTES + 1)],
    ['too many rows', () => fileOf('b.csv', `file,;|\t${'\n'.repeat(MAX_SHEET_BYTES - 10)}a`)],
    ['too many cells', () => fileOf('c.csv', `file\n${',;|'.repeat(MAX_SHEET_BYTES / 3 - 10)}a`)],
    ['too much inside', () => fileOf('d.xlsx', workbookEndingWith(' '.repeat(201 * MEGABYTE)))],
    [
      'a stray cell in its far corner',
      () => fileOf('e.xlsx', workbookEndingWith('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')),
    ],
  ])('that is a sheet with %s is refused as too large', async (_what, make) => {
    const choices = { sheet: { path: make() } };
    const paths = [fileOf('plain.jpg', await photo(2))];
    const { id } = await desk.api.imports.create.mutate({ siteId: agent.siteId, paths, choices });
    await expect
      .poll(async () => (await desk.api.imports.get.query({ id })).obstacle?.code)
      .toMatch(/^sheet_too_(large|many_cells)$/);
  });

  test.each([
    ['f.csv', () => `file,title\r\nplain.jpg,A\r\n${',,,,,,,,\r\n'.repeat(1_048_574)}`],
    ['g.xlsx', () => workbookEndingWith('<row r="1048576"><c r="XFD1048576" s="0"/></row>')],
  ])('that is a sheet formatted to its last row, %s, is read', async (name, make) => {
    const choices = { sheet: { path: fileOf(name, make()) } };
    const paths = [fileOf('plain.jpg', await photo(2))];
    const { id } = await desk.api.imports.create.mutate({ siteId: agent.siteId, paths, choices });
    await expect.poll(async () => (await desk.api.imports.get.query({ id })).sheet?.rowCount).toBe(1);
  });
});

test('none of this was an unexpected failure', () => {
  expect(existsSync(join(desk.home, 'faults.log'))).toBe(false);
});
