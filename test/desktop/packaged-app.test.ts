import { execFileSync, spawn } from 'node:child_process';
import { globSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { getMcpConfigForManifest, unpackExtension, validateManifest } from '@anthropic-ai/mcpb';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { canStart } from '../../server/clients/server-entry.ts';
import { openHost, stopOwner } from '../../server/host/host.ts';
import { readOwner } from '../../server/host/owner.ts';
import { runCli } from '../support/cli.ts';
import { scratchUser } from '../support/scratch-user.ts';
import { readSettings, toolsThrough } from '../support/spawn-entry.ts';
import { FUSE_MARK, installImitation } from './imitation/install.ts';
import { importPictures } from './import-pictures.ts';

describe.runIf(process.platform === 'linux' && process.arch === 'x64')(
  'the packaged app, on an imitation of Electron',
  () => {
    let user: ReturnType<typeof scratchUser>;
    let app: Awaited<ReturnType<typeof installImitation>>;
    let home: string;
    let page: string;
    let site: string;

    beforeAll(async () => {
      user = scratchUser();
      home = join(user.folder, 'data');
      app = await installImitation(join(user.folder, '../project'), join(user.folder, 'תוכנות שלי'));
      const { stdout } = spawn(app.binary, ['--demo'], {
        // The app ignores an inherited ELECTRON_NO_ASAR, and its children would not.
        env: {
          ...process.env,
          ...user.env,
          ELECTRON_RUN_AS_NODE: undefined,
          ELECTRON_NO_ASAR: '1',
          PANELDESK_HOME: home,
        },
        stdio: ['ignore', 'pipe', 'inherit'],
      });
      const { value } = await createInterface(stdout)[Symbol.asyncIterator]().next();
      page = value;
      site = (await runCli(home, ['site', 'list', '--json'])).json[0].name;
    }, 600_000);

    afterAll(async () => {
      await stopOwner(home);
      user.remove();
    });

    it('holds what the window needs, with native modules outside the archive', () => {
      const { main } = JSON.parse(readFileSync(join(app.contents, 'package.json'), 'utf8'));
      expect(globSync('{dist,build}/*', { cwd: app.contents })).toEqual(
        expect.arrayContaining([main, 'dist/preload.cjs', 'build/tray.png', 'build/trayPending@2x.png']),
      );
      const native = (cwd) => globSync('**/*.node', { cwd }).sort();
      expect(native(`${app.archive}.unpacked`)).toEqual(native(app.contents));
      expect(readdirSync(app.contents).sort()).toEqual(['build', 'dist', 'node_modules', 'package.json']);
    });

    it('may run as Node, and takes no debugger, NODE_OPTIONS or code from outside the archive', () => {
      expect(app.fuses).toBe(`${FUSE_MARK}100011001`);
    });

    it('serves the page', async () => {
      const script = /src="([^"]+\.js)"/.exec(await (await fetch(page)).text())![1];
      expect((await fetch(new URL(script, page))).headers.get('content-type')).toContain('javascript');
    });

    it('loads from the archive every part that waits for its first use, and the keychain module', () => {
      const chunks = globSync('dist/*-*.js', { cwd: app.contents }).map((file) => join(app.archive, file));
      expect(chunks).not.toHaveLength(0);
      const script = `for (const file of process.argv.slice(1)) await import(file);
      process.getBuiltinModule('node:module').createRequire(process.argv[1])('@napi-rs/keyring');
      console.log('loaded');`;
      const env = { ELECTRON_RUN_AS_NODE: '1' };
      const args = ['--input-type=module', '-e', script, ...chunks];
      expect(execFileSync(app.helper, args, { env, encoding: 'utf8' })).toBe('loaded\n');
    });

    it("imports pictures in the helper, with sharp's WebAssembly build", async () => {
      expect(globSync('sharp*', { cwd: join(app.contents, 'node_modules/@img') })).toEqual(['sharp-wasm32']);
      const starts = await app.startsDuring(async () => {
        expect(await importPictures(home, site, user.folder)).toEqual(['imported', 'imported']);
      });
      expect(new Set(starts)).toEqual(new Set(['helper as Node']));
    });

    it("has the doctor check the database in the helper, which takes a worker's file and SQLite's binary", async () => {
      const starts = await app.startsDuring(async () => {
        const { json } = await runCli(home, ['doctor', '--json']);
        expect(json.checks).toContainEqual(expect.objectContaining({ id: 'integrity', status: 'passed' }));
      });
      expect(new Set(starts)).toEqual(new Set(['helper as Node']));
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

    const routesShown = () => readFileSync(join(home, 'routes-shown'), { encoding: 'utf8', flag: 'a+' });
    const followLink = async (write: number) =>
      (await fetch(`http://127.0.0.1:${readOwner(home)!.port}/show-review/${write}`, { method: 'POST' })).json();

    it("shows in its window the review that a browser's link asks for", async () => {
      expect(await followLink(7)).toEqual({ opened: true });
      await expect.poll(routesShown, { timeout: 60_000 }).toBe('#/review/7\n');
    });

    describe("a client's entry", () => {
      let entry: any;

      /** With no server running. */
      async function startsOf(started: object) {
        await stopOwner(home);
        return app.startsDuring(async () => expect(await toolsThrough(started, user.env)).toContain('save_record'));
      }

      beforeAll(async () => {
        const file = user.install('claude-desktop');
        await runCli(home, ['connect', 'claude-desktop', '--site', site, '--json']);
        [entry] = Object.values(readSettings(file).mcpServers);
      });

      it('runs from a path with spaces and Hebrew, and starts the server itself, both in the helper', async () => {
        expect(entry.env.PANELDESK_BRIDGE).toBe(pathToFileURL(join(app.archive, 'dist/bridge.mjs')).href);
        expect(await startsOf(entry)).toEqual(['helper as Node', 'helper as Node']);
      });

      it("still works when it names the app's own binary, as 0.1.0 wrote it", async () => {
        const earlier = { ...entry, command: app.binary };
        await stopOwner(home);
        const launch = { command: app.binary, args: [join(app.archive, 'dist/cli.js')] };
        writeFileSync(join(home, 'launch.json'), JSON.stringify(launch));
        expect(await startsOf(earlier)).toEqual(['binary as Node', 'helper as Node']);
      });

      it("leaves a server that starts the app for a review's link", async () => {
        await startsOf(entry);
        expect(await followLink(8)).toEqual({ opened: true });
        await expect.poll(routesShown, { timeout: 60_000 }).toContain('#/review/8\n');
        expect(readOwner(home)!.role).toBe('foreground');
      });

      it('is found sound by plain Node, which cannot see into the archive, until the app is gone', () => {
        expect(canStart(entry)).toBe(true);
        const moved = entry.env.PANELDESK_BRIDGE.replace('Resources', 'Elsewhere');
        expect(canStart({ ...entry, env: { ...entry.env, PANELDESK_BRIDGE: moved } })).toBe(false);
      });
    });
  },
);
