import type { ChildProcess } from 'node:child_process';
import PQueue from 'p-queue';
import { startNode } from '../../common/node-process.ts';
import { SECOND } from '../../common/time.ts';
import type { Extract } from './extract.ts';
import type { ExtractJob } from './extract.worker.ts';

const IDLE = 5 * SECOND;

const turns = new PQueue({ concurrency: 1 });
let idle: { child: ChildProcess; timer: NodeJS.Timeout } | undefined;

function start(): ChildProcess {
  const child = startNode([new URL('./extract.worker.ts', import.meta.url)], {
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  return child.on('error', () => child.kill('SIGKILL'));
}

/** Parses a large record in a process of its own, since that cannot be paused. Undefined where the process failed. */
export function extractApart(job: ExtractJob): Promise<Extract | undefined> {
  return turns.add(async () => {
    clearTimeout(idle?.timer);
    const child = idle?.child.connected ? idle.child : start();
    const { promise, resolve } = Promise.withResolvers<Extract | undefined>();
    const fail = (): void => resolve(undefined);
    child.ref();
    child
      .once('close', fail)
      .once('message', (extract: Extract) => resolve(extract))
      .send(job);
    const extract = await promise;
    child.off('close', fail).unref();
    child.channel?.unref();
    idle = { child, timer: setTimeout(() => child.kill(), IDLE).unref() };
    return extract;
  });
}
