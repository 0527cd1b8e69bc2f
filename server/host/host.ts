import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../common/problem.ts';
import type { Core } from '../core.ts';
import { apiClient, type Api } from './api-client.ts';
import { dataFolder, prepareFolder } from './home.ts';
import { livingOwner, OwnerLink } from './link.ts';
import { lockFolder } from './lock.ts';
import type { OwnOptions, Ownership } from './own.ts';
import { readOwner, STOP_PATH, type Owner } from './owner.ts';

/** An owner that is asked to give way first finishes the calls and writes that it has begun. */
const HANDOVER_LIMIT_MS = 120_000;
const RETRY_MS = 40;

export interface HostOptions extends OwnOptions {
  home?: string;
  /** Use the demo's data folder. In the foreground, also start the demo site. */
  demo?: boolean;
}

export interface Host {
  home: string;
  /** The page's address, with the API's secret in its fragment. */
  ui: string;
  mcp: string;
  /** The demo agent's token. */
  token?: string;
  /** The usual port, if it was taken and a free one is used instead. */
  busyPort?: number;
  api: Api;
  /** Present when this process owns the data folder. */
  core?: Core;
  /** Settles once this process has let go of the folder, by `close` or because it was asked to. */
  closed: Promise<void>;
  close(): Promise<void>;
}

async function tryToOwn(home: string, options: OwnOptions): Promise<Ownership | undefined> {
  const lock = lockFolder(home);
  // Loaded only now: a process that attaches needs none of the server.
  return lock && (await import('./own.ts')).own(home, lock, options);
}

/** Asks the owner to shut down, without waiting for it to finish. */
async function askToStop(home: string, owner: Owner): Promise<void> {
  const gone = new Error('The owner has stopped already.');
  const link = new OwnerLink(home, () => Promise.reject(gone));
  // With this owner's own secret, so that a successor does not obey.
  const headers = { authorization: `Bearer ${owner.secret}` };
  await link.send({ method: 'POST', path: STOP_PATH, headers: () => headers }).catch(() => undefined);
  link.close();
}

/** Stops whichever process owns the folder, and waits until it has let go. False if there was none. */
export async function stopOwner(home: string): Promise<boolean> {
  const owner = await livingOwner(home);
  if (!owner) return false;
  await askToStop(home, owner);
  const deadline = performance.now() + HANDOVER_LIMIT_MS;
  while (readOwner(home)?.knock === owner.knock && performance.now() < deadline) await sleep(RETRY_MS);
  return true;
}

async function ownOrFind(home: string, options: OwnOptions): Promise<{ owner: Owner; owned?: Ownership }> {
  const deadline = performance.now() + HANDOVER_LIMIT_MS;
  while (performance.now() < deadline) {
    const owned = await tryToOwn(home, options);
    if (owned) return { owner: owned.owner, owned };
    const owner = await livingOwner(home);
    if (owner && options.role === 'foreground' && owner.role !== 'foreground') await askToStop(home, owner);
    else if (owner) return { owner };
    await sleep(RETRY_MS);
  }
  throw new Problem(
    'folder_locked',
    `Another Paneldesk holds the data folder ${home} but does not answer. Quit it, or restart the computer.`,
    { home },
  );
}

/** Becomes the one process that owns the data folder, or attaches to the one that does. */
export async function openHost(options: HostOptions): Promise<Host> {
  // In full, since it is written into clients' settings.
  const home = resolve(options.home ?? dataFolder(options.demo));
  prepareFolder(home, options.demo ?? false);
  const first = await ownOrFind(home, options);
  let owned = first.owned;
  // If the owner leaves in the middle of our work, this process carries on in its place.
  const link = new OwnerLink(home, async () => (owned = (await tryToOwn(home, options)) ?? owned));
  const api = apiClient(link, options.role === 'command' ? 'cli' : 'app');
  const { promise: detached, resolve: detach } = Promise.withResolvers<void>();
  const close = async (): Promise<void> => {
    link.close();
    await owned?.close();
    detach();
  };
  const origin = `http://127.0.0.1:${first.owner.port}`;
  try {
    return {
      home,
      ui: `${origin}/#secret=${first.owner.secret}`,
      mcp: `${origin}/system/mcp`,
      token: options.demo && options.role === 'foreground' ? (await api.demo.token.mutate()).token : undefined,
      busyPort: owned?.busyPort,
      api,
      core: owned?.core,
      closed: owned?.closed ?? detached,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
