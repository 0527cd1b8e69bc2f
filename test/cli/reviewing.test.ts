import * as fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { drawPicture } from '../../demo/content/picture.ts';
import { parseId } from '../../server/cli/arguments.ts';
import { inert } from '../../server/cli/output.ts';
import { version } from '../../server/common/layout.ts';
import { connectAgent } from '../support/agent.ts';
import { runCli, serve } from '../support/cli.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

const home = scratchFolder('cli');
let site: TestStandIn;
let proxy: Awaited<ReturnType<typeof startFaultProxy>>;
let server: Awaited<ReturnType<typeof serve>>;
let agent: Awaited<ReturnType<typeof connectAgent>>;

const cli = (...args: (string | number)[]) => runCli(home.path, args.map(String));
const json = async (...args: (string | number)[]) => (await cli(...args, '--json')).json;
const titleOf = async (id: number) => (await site.row('articles', id))!.title;
const retitle = async (id: number, title: string, by = agent) =>
  (await by.call('save_record', { panel: 'articles', id, fields: { title } })).approval_id;

beforeAll(async () => {
  site = await startTestStandIn();
  proxy = await startFaultProxy(site.url);
  const input = JSON.stringify({ ...site.tokenFile(), url: proxy.url });
  await runCli(home.path, ['site', 'add', '-'], { input });
  const { token } = await json('agent', 'add', 'writer', '--site', 'news');
  server = await serve(home.path);
  agent = await connectAgent(server.mcp, token);
});

afterAll(async () => {
  await server.stop();
  await proxy.stop();
  await site.close();
  home.remove();
});

describe('a reviewer at the command line', () => {
  test('sees a write, approves it, finds it in the history and undoes it', async () => {
    const before = await titleOf(3);
    const id = await retitle(3, 'כותרת חדשה');
    expect(await json('approvals', 'list')).toMatchObject([{ id, status: 'pending' }]);
    expect((await cli('approvals', 'show', id)).stdout).toContain(`- ${before}\n    + כותרת חדשה`);
    expect((await cli('approvals', 'approve', id)).code).toBe(0);
    expect(await titleOf(3)).toBe('כותרת חדשה');
    expect(await json('history', 'list')).toMatchObject([{ id, door: 'cli' }]);
    expect((await cli('history', 'undo', id)).code).toBe(0);
    expect(await titleOf(3)).toBe(before);
  });

  test('decides the parts of a write one by one, and a whole run at once', async () => {
    const named = await connectAgent(server.mcp, agent.token, 'retitling');
    const before = await Promise.all([5, 7, 9].map(titleOf));
    const records = [5, 7, 9].map((id) => ({ id, value: `Title ${id}` }));
    const { approval_id: id } = await named.call('set_field', { panel: 'articles', field: 'title', records });
    expect(await json('approvals', 'correct', id, '--set', 'title=x')).toMatchObject({ code: 'unknown_part' });
    await cli('approvals', 'reject', `${id}.1`, '--reason', 'Too plain');
    await cli('approvals', 'correct', `${id}.2`, '--set', 'title=a = b');
    const { runId, counts } = await json('approvals', 'show', id);
    expect(counts).toEqual({ rejected: 1, applied: 1, pending: 1 });
    await cli('approvals', 'approve', '--run', runId);
    expect(await Promise.all([5, 7, 9].map(titleOf))).toEqual([before[0], 'a = b', 'Title 9']);
    expect(JSON.stringify(await agent.call('approval_status', { ids: [id] }))).toContain('Too plain');
    await cli('history', 'undo', '--run', runId);
    expect(await Promise.all([5, 7, 9].map(titleOf))).toEqual(before);
  });

  test("is told of a colleague's edit, and overwrites it only after a preview", async () => {
    const id = await retitle(11, 'By the agent');
    await site.sql("UPDATE CRM_articles SET title = 'By a colleague' WHERE id = 11");
    expect(await cli('approvals', 'approve', id, '--json')).toMatchObject({
      code: 1,
      json: { error: expect.stringContaining('stale') },
    });
    const unchosen = await json('approvals', 'reapply', id);
    expect(unchosen.passages.title).toMatchObject([{ ours: 'By the agent', theirs: 'By a colleague' }]);
    expect(await json('approvals', 'reapply', id, '--confirm', unchosen.fingerprint)).toMatchObject({
      code: 'passages_clash',
    });
    const { plan, fingerprint } = await json('approvals', 'reapply', id, '--keep', 'agent');
    expect([plan.before.title, await titleOf(11)]).toEqual(['By a colleague', 'By a colleague']);
    expect(await json('approvals', 'reapply', id, '--confirm', 'other')).toMatchObject({ code: 'changed_since_shown' });
    await cli('approvals', 'reapply', id, '--keep', 'agent', '--confirm', fingerprint);
    expect(await titleOf(11)).toBe('By the agent');
  });

  test('settles a write whose outcome is unknown', async () => {
    const id = await retitle(13, 'Sent twice');
    const held = proxy.hold('before', (request) => String(request.body).includes('Sent twice'));
    const approving = cli('approvals', 'approve', id, '--json');
    await held.reached;
    held.cut();
    expect(await approving).toMatchObject({ code: 1, json: { writes: [{ status: 'uncertain' }] } });
    expect(await json('approvals', 'settle', id, 'send_again')).toMatchObject({ writes: [{ status: 'applied' }] });
  });

  test('can approve, and take back, while the site is down', async () => {
    const id = await retitle(15, 'Later');
    await proxy.stop();
    try {
      expect(await cli('approvals', 'approve', id)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('once the site is back'),
      });
      expect(await json('approvals', 'take-back', id)).toMatchObject({ writes: [{ status: 'pending' }] });
      expect(await cli('site', 'check', 'news')).toMatchObject({
        code: 1,
        stdout: expect.stringMatching(/FAILED .+\n +\S/),
      });
      const { code, stdout } = await cli('doctor', '--json');
      expect([code, stdout]).toEqual([1, expect.stringContaining('failed: site 1 (wizzo)')]);
      for (const secret of ['news', '127.0.0.1', site.tokens.full, home.path]) expect(stdout).not.toContain(secret);
      expect((await json('doctor', '--explain')).checks).toContainEqual(
        expect.objectContaining({
          status: 'failed',
          extra: expect.objectContaining({ host: expect.stringContaining('127.0.0.1') }),
        }),
      );
    } finally {
      await proxy.start();
    }
  });

  test('is never sent terminal escapes by an agent', async () => {
    const title = 'a\u001B[2Jb\u009B1m\r\u202Ec';
    const { approval_id: id } = await agent.call('save_record', {
      panel: 'articles',
      id: 17,
      fields: { title },
      __reason: `${title}\nWrite 9: applied`,
    });
    const [shown, asJson] = [await cli('approvals', 'show', id), await cli('approvals', 'show', id, '--json')];
    expect(shown.stdout + asJson.stdout).not.toMatch(/[^\P{Cc}\n]|\u202E|^Write 9: applied/mu);
    expect(asJson.json.changes[0].plan.after.title).toBe(title);
  });
});

describe('an import', () => {
  test('refuses a value that names no field', async () => {
    expect(
      await json('import', home.path, '--site', 'news', '--dry-run', '--set', 'kind=news', 'Harbour'),
    ).toMatchObject({
      code: 'usage',
      error: expect.stringMatching(/'Harbour' is invalid.*field=value/),
    });
  });

  test('tells its outcome even if its report cannot be saved', async ({ onTestFinished }) => {
    const photos = scratchFolder('photos');
    onTestFinished(photos.remove);
    writeFileSync(join(photos.path, 'hills.png'), drawPicture('an import', 64, 36));
    const report = join(photos.path, 'missing', 'report.csv');
    expect(await cli('import', photos.path, '--site', 'news', '--report', report, '--json')).toMatchObject({
      code: 1,
      json: { imported: 1, error: expect.stringContaining('The report could not be saved') },
    });
  });
});

describe('the command line', () => {
  test.each(['approvals approve 1', 'history undo 1', 'agent add x --site news', 'site add -'])(
    'needs a terminal for "%s"',
    async (line) => {
      const refused = await runCli(home.path, [...line.split(' '), '--json'], {
        env: { PANELDESK_UNATTENDED: undefined },
      });
      expect(refused).toMatchObject({ code: 1, json: { code: 'needs_terminal' } });
    },
  );

  test.each([
    ['aprovals list', 'Did you mean approvals'],
    ['approvals approve', 'at least one id'],
    ['approvals approve 999', 'no write 999'],
    ['agent add x --site news --allow ,', 'at least one tool'],
    ['agent add x --site news --allow list_*', 'wildcard'],
    ['site check shop-in-town', 'one of: news'],
    ['agent add x --site news --days 99999999', '36500 at most'],
    ['approvals reject --run 999', 'no run 999'],
    ['site remove news', '--discard-writes'],
  ])('explains "%s"', async (line, advice) => {
    expect(await cli(...line.split(' '))).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(advice),
    });
  });

  test('gives its version and its help as JSON too', async () => {
    expect(await json('--version')).toEqual({ version });
    expect(await json('site', '--help')).toEqual({ help: expect.stringContaining('Usage: paneldesk site') });
  });

  test('says that allowing a SQL tool is not the SQL grant', async () => {
    const { code, stderr } = await cli('agent', 'add', 'analyst', '--site', 'news', '--allow', 'cms:db_query');
    expect([code, stderr]).toEqual([0, expect.stringMatching(/db_query stays closed.*--sql/)]);
  });

  test('adds a site from a file, limits and revokes its agent, and removes it', async () => {
    const file = join(home.path, 'second.json');
    writeFileSync(
      file,
      `\uFEFF// A second way in\r\n${JSON.stringify(site.tokenFile(site.tokens.withoutSql, 'חדשות'))}`,
    );
    await cli('site', 'add', file);
    const { token } = await json(
      'agent',
      'add',
      'reader',
      '--site',
      'חדשות',
      '--mode',
      'read_only',
      '--allow',
      'list_panels, cms:list_rows',
    );
    const reader = await connectAgent(server.mcp, token);
    expect((await reader.client.listTools()).tools.map((tool) => tool.name)).toEqual([
      'list_panels',
      'list_rows',
      'read_more',
    ]);
    await cli('agent', 'revoke', 'reader');
    expect((await cli('agent', 'list')).stdout).toMatch(/reader +חדשות +read_only +revoked/);
    await cli('site', 'remove', 'חדשות');
    expect(await json('site', 'list')).toMatchObject([{ name: 'news' }]);
  });

  test('reads ids exactly, and escapes text without changing its JSON', async () => {
    const whole = fc.integer({ min: 1 });
    await fc.assert(
      fc.property(whole, whole, fc.string({ unit: 'binary' }), (write, position, text) => {
        expect(parseId(`${write}.${position}`)).toEqual({ write, position });
        expect(() => parseId(`${write}e${text}`)).toThrow('not an id');
        expect(JSON.parse(inert(JSON.stringify(text)))).toBe(text);
      }),
      { seed: 1 },
    );
  });
});
