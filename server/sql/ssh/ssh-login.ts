import { createHash } from 'node:crypto';
import type { Socket } from 'node:net';
import ssh2, { type AnyAuthMethod, type Client, type ServerHostKeyAlgorithm } from 'ssh2';
import { SiteUnavailable } from '../../common/problem.ts';
import { dial } from '../pool/dial.ts';
import type { SshSettings } from '../settings.ts';
import { readKeyFile } from './key-file.ts';

const LOGIN_LIMIT_MS = 15_000;
const HEARTBEAT_MS = 1000;
const SILENT_BEATS_UNTIL_DEAD = 5;

const HOST_KEY_FAMILIES: ServerHostKeyAlgorithm[][] = [
  ['ssh-ed25519'],
  ['ecdsa-sha2-nistp256', 'ecdsa-sha2-nistp384', 'ecdsa-sha2-nistp521'],
  ['rsa-sha2-512', 'rsa-sha2-256', 'ssh-rsa'],
];

class UnpinnedKey extends Error {
  readonly fingerprint: string;
  readonly key: Buffer;

  constructor(fingerprint: string, key: Buffer) {
    super();
    this.fingerprint = fingerprint;
    this.key = key;
  }
}

function agentAddress(): string {
  if (process.env.SSH_AUTH_SOCK) return process.env.SSH_AUTH_SOCK;
  if (process.platform === 'win32') return String.raw`\\.\pipe\openssh-ssh-agent`;
  throw new SiteUnavailable('ssh_agent_missing', 'No SSH agent is running. Start it, or choose a key file instead.');
}

async function loginMethods(settings: SshSettings): Promise<AnyAuthMethod[]> {
  const { user: username, password, keyFile, passphrase } = settings;
  const methods: AnyAuthMethod[] = [];
  if (keyFile) methods.push({ type: 'publickey', username, key: await readKeyFile(keyFile, passphrase) });
  if (settings.agent ?? (!keyFile && !password)) methods.push({ type: 'agent', username, agent: agentAddress() });
  if (password)
    methods.push(
      { type: 'password', username, password },
      {
        type: 'keyboard-interactive',
        username,
        prompt: (_name, _help, _language, prompts, answer) => answer(prompts.map(({ echo }) => (echo ? '' : password))),
      },
    );
  return methods;
}

/** Any byte is a sign of life. ssh2's own count takes a slow transfer for a dead link. */
function closeWhenSilent(socket: Socket): void {
  let bytesSeen = 0;
  let silentBeats = 0;
  const timer = setInterval(() => {
    silentBeats = socket.bytesRead === bytesSeen ? silentBeats + 1 : 0;
    bytesSeen = socket.bytesRead;
    if (silentBeats >= SILENT_BEATS_UNTIL_DEAD) socket.destroy();
  }, HEARTBEAT_MS).unref();
  socket.once('close', () => clearInterval(timer));
}

async function attempt(settings: SshSettings, serverHostKey: ServerHostKeyAlgorithm[]): Promise<Client> {
  const { host, port, user, hostKey } = settings;
  const unreachable = new SiteUnavailable(
    'ssh_unreachable',
    `No SSH server answers at ${host}:${port}. Check the address, the port and your network, and that SSH is turned on for your hosting account.`,
    { host, port },
  );
  const methods = await loginMethods(settings);
  const socket = await dial(host, port).catch(() => Promise.reject(unreachable));
  const client = new ssh2.Client();
  let failure: Error = unreachable;
  return new Promise((resolve, reject) => {
    client.on('error', (error) => {
      // After a fault in the agent or in one of its keys, ssh2 goes on to the next method.
      if (error.level === 'agent') return;
      if (error.level === 'client-authentication' || /authentication failures/i.test(error.message))
        failure = new SiteUnavailable(
          'ssh_login_refused',
          `${host} refused the SSH login of "${user}". Check the SSH user name and its password or key. They are not the database's.`,
          { host, user },
        );
      socket.destroy();
    });
    socket.once('close', () => reject(failure));
    client.once('ready', () => {
      closeWhenSilent(socket);
      resolve(client);
    });
    client.connect({
      sock: socket,
      username: user,
      authHandler: methods,
      algorithms: { serverHostKey },
      readyTimeout: LOGIN_LIMIT_MS,
      keepaliveInterval: HEARTBEAT_MS,
      keepaliveCountMax: Infinity,
      hostVerifier: (key: Buffer) => {
        const digest = createHash('sha256').update(key).digest('base64').replace(/=+$/, '');
        if (hostKey?.includes(digest)) return true;
        failure = new UnpinnedKey(`SHA256:${digest}`, key);
        return false;
      },
    });
  });
}

/** No credential is sent before the server has shown the pinned key. */
export async function sshLogin(settings: SshSettings): Promise<Client> {
  const { host, hostKey } = settings;
  let offered: UnpinnedKey;
  try {
    return await attempt(settings, HOST_KEY_FAMILIES.flat());
  } catch (error) {
    if (!(error instanceof UnpinnedKey)) throw error;
    offered = error;
  }
  const { fingerprint, key } = offered;
  if (!hostKey)
    throw new SiteUnavailable(
      'host_key_unknown',
      `This is the first connection to ${host}, which identifies itself as ${fingerprint}. Compare that with the fingerprint from your hosting company, then accept it ("hostKey" in a site file).`,
      { host, fingerprint },
    );

  // A server has a key of each family, and the pinned one need not be its first choice.
  for (const family of HOST_KEY_FAMILIES.filter((names) => !names.some((name) => key.includes(name)))) {
    try {
      return await attempt(settings, family);
    } catch (error) {
      if (error instanceof SiteUnavailable && error.code !== 'ssh_unreachable') throw error;
    }
  }
  throw new SiteUnavailable(
    'host_key_changed',
    `${host} now identifies itself as ${fingerprint}, not by the key that you accepted, so the login was not sent. The server was reinstalled or moved, or someone is intercepting the connection. Ask your hosting company before you accept the new key.`,
    { host, fingerprint, pinned: hostKey },
  );
}
