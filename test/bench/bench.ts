import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { packageRoot } from '../../server/common/layout.ts';
import { runCli, serve } from '../support/cli.ts';
import { apiClient } from '../support/desk.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { startMariaDb } from '../support/mariadb.ts';
import { scratchFolder } from '../support/scratch.ts';
import { scratchUser } from '../support/scratch-user.ts';
import { startWordPress, type WordPressOptions } from '../support/wordpress.ts';
import type { Report } from './figures.ts';
import { httpClient } from './wire.ts';

export const ROUND_TRIP_MS = 50;

/** As a small host sets it up; the tests' own is sized for a few rows. */
const DATABASE_OPTIONS = ['--innodb-buffer-pool-size=512M', '--innodb-log-file-size=256M'];

/** Lays the package out in `folder` as it is installed, and answers its command. */
export function buildProduct(folder: string) {
  execFileSync(process.execPath, ['scripts/build.ts', join(folder, 'dist')], { cwd: packageRoot, stdio: [0, 2, 2] });
  for (const name of ['bin', 'build', 'package.json'])
    cpSync(join(packageRoot, name), join(folder, name), { recursive: true });
  symlinkSync(join(packageRoot, 'node_modules'), join(folder, 'node_modules'), 'junction');
  return join(folder, 'bin/paneldesk.js');
}

/** What one part of the benchmark starts. Everything ends with the part. */
export class Bench extends AsyncDisposableStack {
  readonly folder = this.adopt(scratchFolder('bench'), ({ remove }) => remove()).path;
  readonly user = this.adopt(scratchUser(), ({ remove }) => remove());
  readonly report: Report;
  /** Runs the built command line. */
  readonly command: string[];
  #homes = 0;

  constructor(product: string, report: Report) {
    super();
    this.command = [process.execPath, product];
    this.report = report;
  }

  async mariaDb() {
    return this.adopt(await startMariaDb(DATABASE_OPTIONS), (server) => server.close());
  }

  /** Real WordPress, reached by `file` through a proxy that counts requests and can delay them. */
  async wordPress(options: WordPressOptions = {}) {
    const site = this.adopt(await startWordPress({ ...options, mariadb: await this.mariaDb() }), (running) =>
      running.close(),
    );
    const proxy = this.adopt(await startFaultProxy(site.url), (running) => running.stop());
    proxy.keptBodyBytes = 0;
    return { ...site, proxy, file: site.siteFile('admin', { url: proxy.url }) };
  }

  /** The built product in a process of its own, on a new data folder unless one is given. */
  async paneldesk({ home = join(this.folder, `home-${++this.#homes}`), watchesLoop = false } = {}) {
    mkdirSync(home, { recursive: true });
    // The peers' environment is bare, so Node's own variables are left out here too.
    const env = { ...this.user.env, NODE_OPTIONS: undefined, NODE_EXTRA_CA_CERTS: undefined };
    const probe = watchesLoop ? ['--import', join(import.meta.dirname, 'loop-probe.js')] : [];
    const server = await serve(home, [], { command: this.command.toSpliced(1, 0, ...probe), env });
    this.defer(() => server.stop('SIGKILL').then(() => {}));
    const { origin, hash } = new URL(server.ui);
    const api = apiClient(origin, hash.replace('#secret=', ''));
    let agents = 0;
    return {
      ...server,
      home,
      api,
      async addAgent(site: { name: string }, powers: { mode?: 'auto'; sql?: boolean } = {}) {
        const { token, id } = await api.agents.add.mutate({ name: `agent ${++agents}`, site: site.name, ...powers });
        return Object.assign(httpClient(server.mcp, token), { token, id });
      },
      command: async (...args: string[]) => {
        const { code, json } = await runCli(home, [...args, '--json'], {
          command: this.command,
          env,
        });
        assert.equal(code, 0, JSON.stringify(json));
        return json;
      },
      /** The longest that the event loop stood still since this was last asked. */
      async stallMs() {
        server.output.stderr = '';
        process.kill(server.pid, 'SIGUSR2');
        for (; ; await sleep(1)) {
          const said = /stall (\S+)\n/.exec(server.output.stderr);
          if (said) return Number(said[1]);
        }
      },
    };
  }
}

export type Site = Awaited<ReturnType<Bench['wordPress']>>;
export type Paneldesk = Awaited<ReturnType<Bench['paneldesk']>>;
