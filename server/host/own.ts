import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { keepEntries } from '../clients/keep-entries.ts';
import { cliFile } from '../common/layout.ts';
import { codeOf, Problem, toProblem } from '../common/problem.ts';
import { PROXY_VARIABLES } from '../common/network/choose-proxy.ts';
import { openCore, type Core } from '../core.ts';
import { listen } from '../http.ts';
import { resumeDemoSite, stopDemoSite } from './demo-site.ts';
import { Gate } from './gate.ts';
import { isDemoFolder } from './home.ts';
import { LAUNCH_FILE, OWNER_FILE, type Launch, type Owner, type Role } from './owner.ts';

/** Clients that connect by address keep it in their settings, so it must not change. The demo takes the next one. */
const DEFAULT_PORT = 47_615;
const BACKGROUND_IDLE_MS = 30 * 60_000;
/** While a write waits, so that its link in the chat still opens the next morning. */
const REVIEW_IDLE_MS = 24 * 60 * 60_000;
const IDLE_CHECK_MS = 5000;
/** AI clients start the bridge with a bare environment, which would cut the server off from the keychain, SSH agent and proxy. */
const KEPT_VARIABLES = [
  'DBUS_SESSION_BUS_ADDRESS',
  'XDG_RUNTIME_DIR',
  'SSH_AUTH_SOCK',
  'NODE_EXTRA_CA_CERTS',
  ...PROXY_VARIABLES,
];

export interface OwnOptions {
  role: Role;
  /** 0 picks a free port. Left out, it is the usual port, or a free one if that is taken. */
  port?: number;
  launch?: Launch;
}

export interface Ownership {
  owner: Owner;
  core: Core;
  busyPort?: number;
  closed: Promise<void>;
  close(): Promise<void>;
}

const randomKey = (): string => randomBytes(32).toString('base64url');

function writePrivately(home: string, file: string, content: object): void {
  writeFileAtomic.sync(join(home, file), JSON.stringify(content), { mode: 0o600, fsync: false });
}

function portProblem(error: unknown, port: number): Problem | undefined {
  const code = codeOf(error);
  if (code !== 'EADDRINUSE' && code !== 'EACCES') return undefined;
  const cause = code === 'EACCES' ? 'is reserved by the system' : 'is in use by another program';
  return new Problem('port_busy', `Port ${port} ${cause}. Choose another with --port, or a free one with --port 0.`, {
    port,
  });
}

/** Runs the server on a folder whose lock is held. Closing it, or failing to start, releases the lock. */
export async function own(home: string, lock: { release(): void }, options: OwnOptions): Promise<Ownership> {
  const steps: (() => unknown)[] = [() => lock.release(), () => rmSync(join(home, OWNER_FILE), { force: true })];
  const { promise: closed, resolve: finish } = Promise.withResolvers<void>();
  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => (closing ??= unwind(steps).finally(finish));
  try {
    const core = await openCore({ home });
    steps.push(
      () => stopDemoSite(core),
      () => core.close(),
      keepEntries(core, core.log),
    );
    await resumeDemoSite(core);
    // A command's own server is gone in a moment.
    if (options.role !== 'command') for (const part of [core.mirrors, core.pages]) part.start();

    const keys = { secret: randomKey(), knock: randomKey(), answer: randomKey() };
    const closeUnasked = (): void => void close().catch((error: unknown) => console.error(toProblem(error).message));
    const gate = new Gate(keys, closeUnasked);
    const listenOn = (port: number): ReturnType<typeof listen> =>
      listen(core, { port, secret: keys.secret, first: gate.handler });
    const wanted = options.port ?? (options.role === 'command' ? 0 : DEFAULT_PORT + Number(isDemoFolder(home)));
    let busyPort: number | undefined;
    const listening = await listenOn(wanted).catch((error: unknown) => {
      const problem = portProblem(error, wanted);
      if (!problem || options.port !== undefined) throw problem ?? error;
      busyPort = wanted;
      return listenOn(0);
    });
    steps.push(
      () => listening.close(),
      () => gate.drain(),
    );

    const owner: Owner = { role: options.role, pid: process.pid, port: listening.port, ...keys };
    const launch = options.launch ?? { command: process.execPath, args: [cliFile] };
    const kept = Object.fromEntries(KEPT_VARIABLES.map((name) => [name, process.env[name]]));
    writePrivately(home, LAUNCH_FILE, { ...launch, env: { ...kept, ...launch.env } });
    writePrivately(home, OWNER_FILE, owner);

    if (options.role === 'background') {
      const watch = setInterval(() => {
        const idleFor = performance.now() - gate.lastRequestAt;
        const idle = idleFor > BACKGROUND_IDLE_MS && !hasWorkLeft(core, idleFor);
        if (idle || !existsSync(home)) closeUnasked();
      }, IDLE_CHECK_MS);
      steps.push(() => clearInterval(watch));
    }
    return { owner, core, busyPort, closed, close };
  } catch (error) {
    await close();
    throw toProblem(error);
  }
}

/** Undoes the steps, last first. One that fails does not keep the lock from being released. */
async function unwind(steps: (() => unknown)[]): Promise<void> {
  const step = steps.pop();
  if (!step) return;
  try {
    await step();
  } finally {
    await unwind(steps);
  }
}

/** Approved writes that wait for their site, or an import, are reasons to stay. */
function hasWorkLeft({ writes, media }: Core, idleFor: number): boolean {
  if (idleFor < REVIEW_IDLE_MS && writes.stored.counts.writes('pending') > 0) return true;
  return media.imports.running || writes.stored.counts.changes('approved', 'sending') > 0;
}
