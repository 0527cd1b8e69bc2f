import { rmSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Problem } from '../../common/problem.ts';
import { DAY } from '../../common/time.ts';
import type { Channel } from '../../writes/model/change.ts';
import type { KnownContents } from '../known-contents.ts';
import type { WebSize } from '../prepare/prepared.ts';
import { workFolder } from './run/examiner.ts';
import { type ImportState, Journal } from './journal/journal.ts';
import type { Note } from './journal/notes.ts';
import type { MediaServices } from './parts.ts';
import type { Progress } from './progress.ts';
import type { Runner } from './run/runner.ts';
import { lookForTwins, queueTwinRemoval, type TwinRemoval } from './run/twins.ts';

/** Its write stays in the history for longer, and can still be undone from there. */
const LISTED_FOR = 90 * DAY;

type Parts = Omit<MediaServices, 'log'> & { contents: KnownContents };

/** What a person can do with a bulk import, from its start onwards. */
export class Imports {
  readonly progress: Progress;
  readonly #parts: Parts;
  readonly #runner: Runner;

  constructor(parts: Parts, runner: Runner) {
    this.#parts = parts;
    this.#runner = runner;
    this.progress = this.#runner.progress;
  }

  /** While true, the computer should stay awake and the server stay up. */
  get running(): boolean {
    return this.#where("state = 'running' LIMIT 1").length > 0;
  }

  /** Takes up what the last process left. */
  resumeAll(): void {
    this.#parts.store.run("DELETE FROM imports WHERE state = 'draft' AND details ->> 'isWorkedOn' IS NULL");
    const unfinished =
      "state IN ('draft', 'running') OR EXISTS (SELECT 1 FROM import_files WHERE import_id = imports.id AND status = 'sending')";
    for (const journal of this.#where(unfinished)) this.#runner.launch(journal);
  }

  journal(id: number): Journal {
    return new Journal(this.#parts.store, id);
  }

  list(siteId: number | undefined, limit: number): Journal[] {
    return this.#where('site_id = coalesce(?, site_id) ORDER BY id DESC LIMIT ?', siteId ?? null, limit);
  }

  start(id: number, channel: Channel): void {
    const journal = this.#require(id, 'draft', 'paused', 'running', 'finished');
    const { obstacle, state } = journal.read();
    // Start was pressed twice.
    if (state === 'finished') return;
    if (obstacle) throw Problem.from(obstacle);
    journal.update({ door: channel });
    this.#runner.enter(journal, 'running');
  }

  pause(id: number): void {
    this.#runner.enter(this.#require(id, 'running', 'paused'), 'paused');
  }

  /** What has arrived stays on the site. A draft is simply forgotten. */
  cancel(id: number): void {
    const journal = this.#require(id, 'draft', 'running', 'paused', 'cancelled');
    if (journal.read().state !== 'draft') return this.#runner.enter(journal, 'cancelled');
    this.#runner.stop(id);
    this.#parts.store.run('DELETE FROM imports WHERE id = ?', id);
    rmSync(workFolder(this.#parts.home, id), { recursive: true, force: true });
    this.#parts.events.changed('imports');
  }

  /** Takes up the failed files, and whatever a cancellation left, again. */
  retry(id: number, channel: Channel, webSize?: WebSize): void {
    const journal = this.#require(id, 'running', 'paused', 'finished', 'cancelled');
    const { choices } = journal.read();
    journal.update({
      door: channel,
      choices: { ...choices, webSize: webSize ?? choices.webSize },
      finishedAt: undefined,
    });
    journal.files.prepareAgain('failed');
    this.#runner.enter(journal, 'running');
  }

  /** Removes what it uploaded and takes back what it attached. Files that the site had before are left alone. */
  async undo(id: number, channel: Channel): Promise<number> {
    const journal = this.#require(id, 'running', 'paused', 'finished', 'cancelled', 'undone');
    if (['running', 'paused'].includes(journal.read().state)) this.#runner.enter(journal, 'cancelled');
    await this.#runner.done(id);
    const { writeId } = journal.read();
    const undoing = await this.#parts.writes.undo({ writes: writeId ? [writeId] : [] }, channel);
    // With the import's own copy gone, the other is no spare.
    journal.notes.clear('suspected_twin');
    journal.update({ state: 'undone', undoWriteId: undoing.writeId });
    this.#parts.events.changed('imports');
    return undoing.writeId;
  }

  async lookForTwins(id: number): Promise<Note[]> {
    const journal = this.#require(id, 'finished', 'cancelled');
    const twins = await lookForTwins(this.#parts.contents, this.#parts.sites.get(journal.read().siteId), journal);
    this.#parts.events.changed('imports');
    return twins;
  }

  async queueTwinRemoval(id: number, reason: string): Promise<TwinRemoval> {
    const connection = this.#parts.sites.get(this.journal(id).read().siteId);
    return queueTwinRemoval(this.#parts.writes, connection, await this.lookForTwins(id), reason);
  }

  /** Removes old imports and their working copies, and answers the paths that the others may still read. */
  async sweep(): Promise<string[]> {
    const sql =
      "DELETE FROM imports WHERE state IN ('draft', 'finished', 'cancelled', 'undone') AND details ->> 'createdAt' < ?";
    this.#parts.store.run(sql, Date.now() - LISTED_FOR);
    const root = dirname(workFolder(this.#parts.home, 0));
    for (const name of await readdir(root).catch(() => [])) {
      if (this.#where('id = ?', Number(name)).length === 0)
        await rm(join(root, name), { recursive: true, force: true });
    }
    return this.#where("state IN ('draft', 'running', 'paused')").flatMap((journal) => {
      const { paths, unpacked } = journal.read();
      return unpacked ? [...paths, unpacked] : paths;
    });
  }

  close(): void {
    this.#runner.close();
  }

  #where(condition: string, ...parameters: unknown[]): Journal[] {
    return Journal.where(this.#parts.store, condition, ...parameters);
  }

  #require(id: number, ...states: ImportState[]): Journal {
    return this.journal(id).require(...states);
  }
}
