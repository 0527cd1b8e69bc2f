import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Connection } from '../sites/registry/connection.ts';
import type { Prepared, PrepareJob } from './prepare/prepared.ts';
import { limitToShrinkTo } from './upload-limit.ts';
import { WorkerPool } from './worker-pool.ts';

/** Media's folders in the data folder, and the processes that work in them. */
export class Preparer {
  readonly workers = new WorkerPool();
  readonly thumbnailFolder: string;
  readonly #scratchFolder: string;

  constructor(home: string) {
    this.thumbnailFolder = join(home, 'thumbnails');
    this.#scratchFolder = join(home, 'scratch');
    rmSync(this.#scratchFolder, { recursive: true, force: true, maxRetries: 3 });
    for (const folder of [this.thumbnailFolder, this.#scratchFolder])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  /** Lends a path, and removes whatever is left there afterwards. */
  async withScratch<Result>(work: (path: string) => Promise<Result>): Promise<Result> {
    const path = join(this.#scratchFolder, randomUUID());
    try {
      return await work(path);
    } finally {
      await rm(path, { force: true });
    }
  }

  prepare(
    connection: Connection,
    job: Omit<PrepareJob, 'thumbnailFolder' | 'maxUploadBytes'>,
    bulk = false,
  ): Promise<Prepared> {
    const maxUploadBytes = limitToShrinkTo(connection);
    return this.workers.run('prepare', { ...job, maxUploadBytes, thumbnailFolder: this.thumbnailFolder }, bulk);
  }
}
