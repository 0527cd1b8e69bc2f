import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { type Fault, startFaultProxy } from '../support/fault-proxy.ts';
import { run } from '../support/mariadb.ts';
import { photo } from '../support/photos.ts';
import type { ServedDesk } from '../support/served-desk.ts';
import { lacksSshd, startSshd } from '../support/sshd.ts';
import { startTestStandIn } from '../support/stand-in.ts';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';
import { serveSmallDesk } from './small-desk.ts';

/** A site in debug mode, which prints the request that it failed on. */
const echoing =
  (shape: (request: string) => string, status: number): Fault =>
  ({ url, headers }) => {
    const basic = Buffer.from(headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString('latin1');
    const parts = [headers.authorization, headers.cookie, headers.authorization?.startsWith('Basic') && basic, url];
    return { status, headers: {}, body: shape(parts.filter(Boolean).join(' ')) };
  };

const ECHOES = [
  echoing((request) => `Fatal error: ${request}`, 500),
  echoing((message) => JSON.stringify({ code: 'failed', message, error: { code: -32_603, message } }), 400),
];

describe.skipIf(lacksWordPress || lacksSshd || process.platform === 'win32')('after work on every kind of site', () => {
  const secrets: Record<string, string> = {};
  /** Everything that Paneldesk said, by where it said it. */
  const said: Record<string, string> = {};
  const started: ({ close(): unknown } | { stop(): unknown })[] = [];
  let desk: ServedDesk;

  async function hear(place: string, saying: Promise<unknown>) {
    said[place] = (said[place] ?? '') + JSON.stringify(await saying.catch((error) => [error.message, error.data]));
  }

  const everyPath = () =>
    readdirSync(desk.home, { recursive: true, encoding: 'utf8' }).map((name) => join(desk.home, name));

  function secretsIn(content: string | Buffer) {
    const spellings = (secret: string) => [secret, encodeURIComponent(secret), Buffer.from(secret).toString('base64')];
    return Object.keys(secrets).filter((name) => spellings(secrets[name]!).some((each) => content.includes(each)));
  }

  beforeAll(async () => {
    const [blog, sshd] = await Promise.all([startWordPress(), startSshd()]);
    const news = await startTestStandIn({ mariadb: blog.mariadb, dropsAuthorization: true });
    const [blogProxy, newsProxy] = [await startFaultProxy(blog.url), await startFaultProxy(news.url)];
    desk = await serveSmallDesk();
    started.push(desk, blogProxy, newsProxy, news, blog, sshd);
    chmodSync(desk.home, 0o755);
    const { api } = desk;

    const [passphrase, sshPassword, wrong] = ['open sesame 4417', 'ssh-pass/9902', 'mistyped-7731'];
    const keyFile = await sshd.addKey('locked', undefined, passphrase);
    const ssh = { ...sshd.settings, keyFile, passphrase, password: sshPassword };
    const database = { ...news.database!, ssh };
    const files = [
      blog.siteFile('admin', { url: blogProxy.url, database: blog.database }),
      { ...news.tokenFile(), url: newsProxy.url },
      { ...news.panelsFile(undefined, 'panels'), url: newsProxy.url, database },
    ];
    Object.assign(secrets, {
      passphrase,
      sshPassword,
      wrong,
      apiSecret: desk.secret,
      sitePassword: blog.users.admin.password,
      basicLogin: `admin:${blog.users.admin.password}`,
      siteToken: news.tokens.full,
      blogDatabase: blog.database.password,
      newsDatabase: database.password,
    });

    const mistyped = [
      { ...files[0], password: wrong },
      { ...files[0], url: blog.url.replace('//', `//admin:${wrong}@`) },
      { ...files[1], token: wrong },
      { ...files[2], database: { ...database, password: wrong } },
      { ...files[2], database: { ...database, ssh: { ...ssh, passphrase: wrong } } },
      { ...files[2], database: { ...database, ssh: { ...ssh, keyFile: undefined } } },
    ];
    for (const file of mistyped) await hear('setup', api.sites.add.mutate({ file }));
    await hear('command line', runCli(desk.home, ['site', 'add', '-'], { input: `{"password": ${wrong}}` }));

    for (const [number, file] of files.entries()) {
      await hear('setup', api.sites.add.mutate({ file }));
      const agent = await desk.addAgent(file.name, { mode: 'auto', sql: true });
      secrets[`agent of ${file.name}`] = agent.token;
      const panel = file.kind === 'wordpress' ? 'posts' : 'articles';
      const titled = (title: string) => ({ panel, id: 1, fields: { title } });
      await agent.call('save_record', titled(`Saved ${number}`));
      await agent.call('import_media', { data: (await photo(number)).toString('base64'), filename: 'a.jpg' });
      await agent.attempt('list_rows', { panel, q: agent.token });
      await hear(
        'processes',
        run('ps', ['-ww', '-o', 'args', '-p', String(desk.server.pid), '--ppid', String(desk.server.pid)]),
      );
      for (const sql of ['SELECT * FROM CRM_adminPanel_sessions', 'SELECT * FROM CRM_adminPanel_mcp_tokens'])
        await hear('tools', agent.attempt('db_query', { sql }));
      for (const row of [
        ...(await news.sql('SELECT token FROM CRM_adminPanel_sessions')),
        ...(await news.sql('SELECT token FROM CRM_adminPanel_mcp_tokens')),
      ])
        secrets[`site pass ${Object.keys(secrets).length}`] = String(row.token);

      for (const echo of ECHOES) {
        for (const proxy of [blogProxy, newsProxy]) proxy.inject(echo);
        await hear('tools', agent.attempt('list_rows', { panel }));
        await hear('tools', agent.attempt('save_record', titled('Refused')));
        await hear('checks', api.sites.check.mutate({ site: file.name }));
        await hear('doctor', runCli(desk.home, ['doctor', '--json']));
        for (const proxy of [blogProxy, newsProxy]) proxy.reset();
      }
      await hear('screens', api.sites.details.query({ site: file.name }));
    }
    await hear('screens', Promise.all([api.sites.list.query(), api.agents.list.query(), api.settings.get.query()]));
    await hear('export', api.activity.list.query({}));
    await hear('command line', runCli(desk.home, ['history', 'list', '--json']));
    said.stderr = desk.server.output.stderr;
  });
  afterAll(async () => {
    for (const part of started) await ('close' in part ? part.close() : part.stop());
  });

  test('no secret is in an answer, an error, an export, the report or the arguments of a process', () => {
    expect(said.tools).toContain('[secret]');
    expect(said.export).toContain('[hidden]');
    expect(said.processes).toContain('images.worker');
    const found = Object.entries(said).flatMap(([place, text]) => secretsIn(text).map((name) => `${name} in ${place}`));
    expect(found).toEqual([]);
  });

  test("no secret is in the data folder, but for the API's in the file that hands it to commands", () => {
    const files = everyPath().filter((path) => statSync(path).isFile());
    expect(files).toContain(join(desk.home, 'paneldesk.db-wal'));
    const found = files.flatMap((path) =>
      secretsIn(readFileSync(path)).map((name) => `${name} in ${relative(desk.home, path)}`),
    );
    expect(found).toEqual(['apiSecret in owner.json']);
  });

  test('other users can read nothing in the data folder, even if they may open the folder itself', () => {
    const isOpen = (path: string): boolean =>
      path === desk.home || ((statSync(path).mode & 0o077) !== 0 && isOpen(dirname(path)));
    const readable = everyPath().filter((path) => statSync(path).isFile() && statSync(path).size > 0 && isOpen(path));
    expect(readable.map((path) => relative(desk.home, path))).toEqual([]);
  });
});
