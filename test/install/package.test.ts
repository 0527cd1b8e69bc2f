import { execFile } from 'node:child_process';
import { cpSync, existsSync, globSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { toolScript } from '../../scripts/run.ts';
import { packageRoot } from '../../server/common/layout.ts';
import { rawBridge } from '../bridge/raw-bridge.ts';
import { runCli, serve } from '../support/cli.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { scratchFolder } from '../support/scratch.ts';

const INSTALL_LIMIT_MS = 15 * 60_000;
const scratch = scratchFolder('install');
const repository = join(scratch.path, 'repository');

const PROGRAM = `import { openPaneldesk, type Result } from 'paneldesk';
const desk = await openPaneldesk({ home: 'own data', port: 0, demo: true });
desk.addTool<{ n: number }>({ name: 'double', description: 'Doubles.', run: ({ n }) => ({ n: n * 2 }) });
const result: Result<{ n: number }> = await desk.call(desk.token ?? '', 'double', { n: 21 });
// @ts-expect-error: there is no such mode
await desk.addAgent({ name: 'a', site: 'demo', mode: 'reckless' });
console.log(result.ok && result.data.n);
await desk.close();
`;

async function run(cwd: string, command: string, ...args: string[]) {
  const env = { ...process.env, PANELDESK_KEYCHAIN: 'off', NODE_ENV: undefined };
  return (await promisify(execFile)(command, args, { cwd, env })).stdout;
}

const sources: Record<string, () => Promise<string>> = {
  async 'the tarball'() {
    symlinkSync(join(packageRoot, 'node_modules'), join(repository, 'node_modules'));
    const [{ filename, files }] = JSON.parse(await run(repository, 'npm', 'pack', '--json'));
    const folders = new Set(files.map(({ path }: { path: string }) => path.split('/')[0]));
    for (const folder of ['test', 'server', 'scripts']) expect(folders).not.toContain(folder);
    return join(repository, filename);
  },
  'a git URL': async () => `git+${pathToFileURL(repository).href}`,
};

describe.skipIf(lacks('git', findProgram('git')))('Paneldesk', () => {
  // A repository of the files as they are now, so that uncommitted work is tested and the checkout is left alone.
  beforeAll(async () => {
    const files = (await run(packageRoot, 'git', 'ls-files', '-zco', '--exclude-standard')).split('\0');
    for (const file of files)
      if (file && existsSync(join(packageRoot, file))) cpSync(join(packageRoot, file), join(repository, file));
    await run(repository, 'git', 'init');
    await run(repository, 'git', 'add', '.');
    await run(
      repository,
      'git',
      '-c',
      'user.name=test',
      '-c',
      'user.email=test@example.com',
      '-c',
      'commit.gpgsign=false',
      'commit',
      '-qm',
      'Test',
    );
  });
  afterAll(scratch.remove);

  test.each(Object.keys(sources))(
    'installed from %s runs the demo, its screens, the bridge and the in-process API',
    { timeout: INSTALL_LIMIT_MS },
    async (source) => {
      const project = join(scratch.path, `from ${source}`);
      mkdirSync(project);
      writeFileSync(join(project, 'package.json'), '{"type": "module", "private": true}');
      await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', await sources[source]!());

      const home = join(project, 'data');
      const bin = { command: [join(project, 'node_modules/.bin/paneldesk')], cwd: project };
      const server = await serve(home, ['--demo'], bin);
      onTestFinished(async () => expect(await server.stop()).toBe(0));
      const page = await (await fetch(server.ui)).text();
      const script = await fetch(new URL(/<script[^>]+src="([^"]+)"/.exec(page)![1]!, server.ui));
      expect([script.status, script.headers.get('content-type')]).toEqual([200, expect.stringContaining('javascript')]);

      const bridge = rawBridge(home, server.token, { command: [...bin.command, 'bridge'] });
      const call = async (name: string, input: object) =>
        JSON.parse((await bridge.ask('tools/call', { name, arguments: input })).result.content[0].text);
      const queued = await call('save_record', { panel: 'articles', id: 2, fields: { title: 'הותקן' } });
      expect((await runCli(home, ['approvals', 'show', String(queued.approval_id)], bin)).stdout).toContain('+ הותקן');
      expect((await runCli(home, ['approvals', 'approve', String(queued.approval_id)], bin)).code).toBe(0);
      expect((await call('get_record', { panel: 'articles', id: 2 })).fields.title).toBe('הותקן');
      expect(await bridge.end()).toBe(0);

      // Pictures are prepared by a worker of its own, with a native library.
      cpSync(join(packageRoot, 'build/icon.png'), join(project, 'photos/icon.png'));
      expect((await runCli(home, ['import', 'photos', '--site', 'demo', '--json'], bin)).json).toMatchObject({
        imported: 1,
      });
      expect(server.output.stderr).toBe('');

      writeFileSync(join(project, 'program.ts'), PROGRAM);
      await run(
        project,
        process.execPath,
        toolScript('typescript', 'tsc'),
        ...'--noEmit --strict --module nodenext program.ts'.split(' '),
      );
      expect(await run(project, process.execPath, 'program.ts')).toBe('42\n');

      // Chunks that load on first use would otherwise show what bundling broke only to a user.
      const chunks = globSync(join(project, 'node_modules/paneldesk/dist/*-*.js')).map(
        (file) => pathToFileURL(file).href,
      );
      const loadAll = 'for (const chunk of process.argv.slice(1)) await import(chunk); console.log("loaded");';
      expect(chunks.length).toBeGreaterThan(10);
      expect(await run(project, process.execPath, '--input-type=module', '-e', loadAll, ...chunks)).toBe('loaded\n');
    },
  );
});
