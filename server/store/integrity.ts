import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { startNode } from '../common/node-process.ts';
import type { Store } from './store.ts';

/** The check reads the whole file, so it runs in a process of its own while this one goes on answering. */
export async function isSound(store: Store): Promise<boolean> {
  const child = startNode([new URL('./integrity.worker.ts', import.meta.url), store.database.name], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [verdict] = await Promise.all([text(child.stdout!), once(child, 'close')]);
  if (!verdict) throw new Error('The check of the database stopped before it had a result.');
  return verdict === 'ok';
}
