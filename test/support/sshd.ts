import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { endWithThisProcess, run } from './mariadb.ts';
import { findProgram, lacks } from './programs.ts';
import { startRelay } from './relay.ts';
import { freePort, scratchFolder } from './scratch.ts';

const sshd = findProgram('sshd');

export const lacksSshd = lacks('the OpenSSH server', sshd && findProgram('ssh-keygen'));

const NSS_WRAPPER = 'libnss_wrapper.so';
/** The loader complains of a library that it cannot preload. */
export const lacksNssWrapper = (): boolean =>
  lacks(
    'nss_wrapper',
    process.platform === 'linux' &&
      !spawnSync('true', { env: { ...process.env, LD_PRELOAD: NSS_WRAPPER }, encoding: 'utf8' }).stderr,
  );

const NOBODY = 65_534;

/** Accounts that only this sshd sees, in files of its own: the system's are neither read nor changed. */
function privateAccount(folder: string, { user, password }: Login): NodeJS.ProcessEnv {
  const hash = execFileSync('openssl', ['passwd', '-6', '-stdin'], { input: password, encoding: 'utf8' }).trim();
  const { uid, gid } = userInfo();
  const ids = uid === 0 ? `${NOBODY}:${NOBODY}` : `${uid}:${gid}`;
  const [passwd, group] = [join(folder, 'passwd'), join(folder, 'group')];
  writeFileSync(passwd, `${user}:${hash}:${ids}::/:/bin/sh\nsshd:*:${NOBODY}:${NOBODY}::/:/bin/false\n`);
  writeFileSync(group, `nogroup:x:${NOBODY}:\n`);
  return { LD_PRELOAD: NSS_WRAPPER, NSS_WRAPPER_PASSWD: passwd, NSS_WRAPPER_GROUP: group };
}

/** Where sshd, when run as root, insists on an empty folder to confine itself to. */
const CONFINEMENT_FOLDER = '/run/sshd';

type Login = { user: string; password: string };
export type Sshd = Awaited<ReturnType<typeof startSshd>>;

/**
 * A real OpenSSH server on loopback that lets the present user in by key. `config` adds lines to its configuration.
 * With `login`, it lets only that made-up user in, by password.
 * It is reached through a relay, so that a test can cut or freeze the link; `directPort` goes round that.
 */
export async function startSshd(config: string[] = [], login?: Login) {
  const folder = scratchFolder('sshd');
  const inFolder = (name: string) => join(folder.path, name);
  const directPort = await freePort();
  const relay = await startRelay(directPort);
  const env = { ...process.env, ...(login && privateAccount(folder.path, login)) };
  let server: ChildProcess | undefined;

  async function makeKey(name: string, options = ['-t', 'ed25519'], passphrase = '') {
    for (const file of [name, `${name}.pub`]) rmSync(inFolder(file), { force: true });
    await run('ssh-keygen', ['-q', ...options, '-N', passphrase, '-f', inFolder(name)]);
    return inFolder(name);
  }

  const authorize = (publicKey: string) => appendFileSync(inFolder('authorized_keys'), `${publicKey.trim()}\n`);

  /** Makes a key that may log in. `options` go to ssh-keygen. */
  async function addKey(name: string, options?: string[], passphrase?: string) {
    const path = await makeKey(name, options, passphrase);
    authorize(readFileSync(`${path}.pub`, 'utf8'));
    return path;
  }

  async function fingerprint(type: 'ed25519' | 'ecdsa' = 'ed25519') {
    return /SHA256:\S+/.exec((await run('ssh-keygen', ['-lf', inFolder(`host_${type}.pub`)])).stdout)![0];
  }

  async function start() {
    const child = spawn(sshd!, ['-D', '-e', '-f', inFolder('sshd_config')], {
      env,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    server = child;
    endWithThisProcess(child);
    let log = '';
    await new Promise((resolve, reject) => {
      child.stderr.on('data', (chunk) => (log += chunk).includes('Server listening') && resolve(undefined));
      child.once('exit', () => reject(new Error(`sshd did not start:\n${log}`)));
    });
  }

  async function stop() {
    relay.cut();
    if (!server || server.exitCode !== null || server.signalCode) return;
    server.kill();
    await once(server, 'exit');
  }

  const makeHostKeys = () => Promise.all(['ed25519', 'ecdsa'].map((type) => makeKey(`host_${type}`, ['-t', type])));

  if (process.getuid?.() === 0 && !existsSync(CONFINEMENT_FOLDER)) mkdirSync(CONFINEMENT_FOLDER, { mode: 0o755 });
  const [hostKeys, keyFile] = await Promise.all([makeHostKeys(), addKey('user')]);
  const lines = [
    ...config,
    `ListenAddress 127.0.0.1:${directPort}`,
    ...hostKeys.map((path) => `HostKey ${path}`),
    `AuthorizedKeysFile ${inFolder('authorized_keys')}`,
    'PidFile none',
    'StrictModes no',
    'UsePAM no',
    `PasswordAuthentication ${login ? 'yes' : 'no'}`,
    'KbdInteractiveAuthentication no',
  ];
  writeFileSync(inFolder('sshd_config'), `${lines.join('\n')}\n`);
  await start();

  return {
    /** Fits `database.ssh` in a site file as it is. */
    settings: { host: '127.0.0.1', port: relay.port, user: userInfo().username, keyFile, hostKey: await fingerprint() },
    directPort,
    folder: folder.path,
    /** `cut()` drops every connection; `freeze()` makes the present ones go silent, as after sleep. */
    relay,
    makeKey,
    addKey,
    authorize,
    fingerprint,
    start,
    stop,
    /** Restarts as a reinstalled server would, and gives the new fingerprint. */
    async changeHostKey() {
      await stop();
      await makeHostKeys();
      await start();
      return fingerprint();
    },
    async close() {
      await stop();
      await relay.close();
      folder.remove();
    },
  };
}
