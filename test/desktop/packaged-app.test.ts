import { execFile } from 'node:child_process';
import { globSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { getMcpConfigForManifest, unpackExtension, validateManifest } from '@anthropic-ai/mcpb';
import { extractAll } from '@electron/asar';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { packageRoot } from '../../server/common/layout.ts';
import { openHost, stopOwner } from '../../server/host/host.ts';
import { runCli, serve } from '../support/cli.ts';
import { scratchUser } from '../support/scratch-user.ts';
import { readSettings, toolsThrough } from '../support/spawn-entry.ts';
import { importPicture } from './import-picture.ts';

const user = scratchUser();
const project = join(user.folder, '..', 'project');
const resources = join(project, 'release/linux-unpacked/resources');
const app = join(user.folder, 'תוכנות שלי', 'app');
const home = join(user.folder, 'data');
const fromApp = { command: [process.execPath, join(app, 'dist/cli.js')], env: user.env };
const node = (cwd, ...args) => promisify(execFile)(process.execPath, args, { cwd });

/** What marks the fuses in Electron's binary: a fixed text, the format's version and their number. */
const FUSE_MARK = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08';

/** Packs the checkout as `npm test` has built it. Electron's binary is replaced by a file that holds only its fuses. */
async function packAroundStub() {
  const stub = join(project, 'stub');
  mkdirSync(join(stub, 'resources'), { recursive: true });
  writeFileSync(join(stub, 'electron'), `${FUSE_MARK}00110001`);
  const options = [
    '--linux',
    '--dir',
    '--x64',
    `-c.electronDist=${stub}`,
    `-c.directories.output=${join(project, 'release')}`,
  ];
  await node(packageRoot, 'node_modules/electron-builder/cli.js', ...options);
  extractAll(join(resources, 'app.asar'), app);
}

describe('the packaged app', () => {
  let server: Awaited<ReturnType<typeof serve>>;
  let site: string;

  beforeAll(async () => {
    await packAroundStub();
    server = await serve(home, ['--demo'], fromApp);
    site = (await runCli(home, ['site', 'list', '--json'], fromApp)).json[0].name;
  }, 600_000);

  afterAll(async () => {
    await stopOwner(home);
    user.remove();
  });

  it('holds what the window needs, with native modules outside the archive', () => {
    const { main } = JSON.parse(readFileSync(join(app, 'package.json'), 'utf8'));
    expect(globSync('{dist,build}/*', { cwd: app })).toEqual(
      expect.arrayContaining([main, 'dist/preload.cjs', 'build/tray.png', 'build/trayPending@2x.png']),
    );
    const native = (cwd) => globSync('**/*.node', { cwd }).sort();
    expect(native(join(resources, 'app.asar.unpacked'))).toEqual(native(app));
    expect(readdirSync(app).sort()).toEqual(['build', 'dist', 'node_modules', 'package.json']);
  });

  it('may run as Node, and takes no debugger, NODE_OPTIONS or code from outside the archive', () => {
    expect(readFileSync(join(resources, '../paneldesk-desktop'), 'utf8')).toBe(`${FUSE_MARK}10001100`);
  });

  it('serves the page', async () => {
    const script = /src="([^"]+\.js)"/.exec(await (await fetch(server.ui)).text())![1];
    expect((await fetch(new URL(script, server.ui))).headers.get('content-type')).toContain('javascript');
  });

  it("imports a picture with sharp's WebAssembly build", async () => {
    expect(globSync('sharp*', { cwd: join(app, 'node_modules/@img') })).toEqual(['sharp-wasm32']);
    const { files } = await importPicture(home, site, user.folder);
    expect(files.map(({ status, reason }) => reason ?? status)).toEqual(['imported']);
  });

  it("has the doctor check the database, which takes a worker's file and SQLite's binary", async () => {
    const { json } = await runCli(home, ['doctor', '--json'], fromApp);
    expect(json.checks).toContainEqual(expect.objectContaining({ id: 'integrity', status: 'passed' }));
  });

  it('makes a bundle that passes the official validator, and runs', async () => {
    const host = await openHost({ role: 'command', home });
    const { fileName, base64 } = await host.api.clients.bundle.mutate({ site }).finally(() => host.close());
    const [mcpbPath, extensionPath] = [join(user.folder, fileName), join(user.folder, 'הרחבה של Claude')];
    writeFileSync(mcpbPath, base64, 'base64');

    expect(await unpackExtension({ mcpbPath, outputDir: extensionPath, silent: true })).toBe(true);
    expect(
      globSync('**', { cwd: extensionPath })
        .filter((file) => file !== '.')
        .sort(),
    ).toEqual(['bridge.mjs', 'icon.png', 'manifest.json']);
    expect(validateManifest(extensionPath)).toBe(true);
    const manifest = readSettings(join(extensionPath, 'manifest.json'));
    const entry = await getMcpConfigForManifest({
      manifest,
      extensionPath,
      systemDirs: {},
      userConfig: {},
      pathSeparator: '/',
    });
    expect(await toolsThrough({ ...entry, command: process.execPath }, user.env)).toContain('save_record');
  });

  it('writes a command that runs from a path with spaces and Hebrew, and starts the server itself', async () => {
    const file = user.install('claude-desktop');
    await runCli(home, ['connect', 'claude-desktop', '--site', site, '--json'], fromApp);
    await server.stop();
    const [entry] = Object.values<any>(readSettings(file).mcpServers);
    expect(entry.env.PANELDESK_BRIDGE).toBe(pathToFileURL(join(app, 'dist/bridge.mjs')).href);
    expect(await toolsThrough(entry, user.env)).toContain('save_record');
  });
});
