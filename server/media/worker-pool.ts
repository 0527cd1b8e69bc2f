import type { ChildProcess } from 'node:child_process';
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import { startNode } from '../common/node-process.ts';
import { Problem, type ProblemData } from '../common/problem.ts';
import type { Jobs } from './images.worker.ts';

const MAX_JOB_MILLISECONDS = 10 * 60_000;
const IDLE_MILLISECONDS = 15_000;

type Reply = { result?: unknown; problem?: ProblemData };

function stopped(): Problem {
  return new Problem(
    'preparing_stopped',
    'Preparing the file stopped unexpectedly; it may be damaged, or too large for this computer. Save a new copy and try again.',
  );
}

/**
 * Decodes files in child processes, one job each at a time. The server stays responsive, a decoder that crashes
 * fails one file rather than the app, and the memory of a large photo goes back to the system.
 */
export class WorkerPool {
  readonly #queue = new PQueue({ concurrency: availableParallelism() > 2 ? 2 : 1 });
  readonly #children = new Set<ChildProcess>();
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>();
  #closed = false;

  /** A job that is not `bulk` has someone waiting for it, and goes first. */
  run<Kind extends keyof Jobs>(
    kind: Kind,
    input: Parameters<Jobs[Kind]>[0],
    bulk = false,
  ): Promise<Awaited<ReturnType<Jobs[Kind]>>> {
    return this.#queue.add(
      async () => {
        const { result, problem } = await this.#ask({ kind, input });
        if (problem) throw Problem.from(problem);
        return result as Awaited<ReturnType<Jobs[Kind]>>;
      },
      { priority: bulk ? 0 : 1 },
    ) as Promise<Awaited<ReturnType<Jobs[Kind]>>>;
  }

  close(): void {
    this.#closed = true;
    for (const child of this.#children) child.kill('SIGKILL');
  }

  #ask(job: object): Promise<Reply> {
    if (this.#closed) return Promise.reject(stopped());
    const child = this.#idle.keys().next().value ?? this.#start();
    this.#wake(child);
    return new Promise((resolve, reject) => {
      const deadline = setTimeout(() => child.kill('SIGKILL'), MAX_JOB_MILLISECONDS);
      const fail = (): void => {
        clearTimeout(deadline);
        reject(stopped());
      };
      child.once('close', fail).once('message', (reply: Reply) => {
        clearTimeout(deadline);
        child.off('close', fail);
        const retire = (): void => {
          this.#wake(child);
          child.kill();
        };
        this.#idle.set(child, setTimeout(retire, IDLE_MILLISECONDS));
        resolve(reply);
      });
      child.send(job);
    });
  }

  #wake(child: ChildProcess): void {
    clearTimeout(this.#idle.get(child));
    this.#idle.delete(child);
  }

  #start(): ChildProcess {
    // A small young generation is collected often, and each collection frees the buffers of finished files.
    const child = startNode(['--max-semi-space-size=1', new URL('./images.worker.ts', import.meta.url)], {
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      // With glibc's default of many arenas, the memory of decoded photos is never handed back.
      env: { ...process.env, MALLOC_ARENA_MAX: '2' },
    });
    this.#children.add(child);
    return child
      .on('error', () => child.kill('SIGKILL'))
      .on('close', () => {
        this.#wake(child);
        this.#children.delete(child);
      });
  }
}
