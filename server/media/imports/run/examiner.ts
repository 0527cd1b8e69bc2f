import { createReadStream, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { batches } from '../../../common/pacing/batches.ts';
import { Problem } from '../../../common/problem.ts';
import type { StagedFile } from '../../../sites/contract/media-store.ts';
import type { KnownContents } from '../../known-contents.ts';
import { thumbnailPath } from '../../library/thumbnails.ts';
import { readingProblem } from '../../prepare/faults.ts';
import { hashOf } from '../../prepare/hash.ts';
import type { Prepared, PrepareJob } from '../../prepare/prepared.ts';
import type { Preparer } from '../../preparer.ts';
import { canShrink, isOverLimit, predatesLimit, tooLargeForSite } from '../../upload-limit.ts';
import type { ImportFile } from '../journal/file-list.ts';
import { HELD_BACK } from '../journal/held-back.ts';
import type { Journal } from '../journal/journal.ts';
import type { MediaServices } from '../parts.ts';

export type ExaminerParts = Pick<MediaServices, 'home' | 'store' | 'sites'> & {
  preparer: Preparer;
  contents: KnownContents;
};

const PREPARED_AT_ONCE = 3;
const HASHED_AT_ONCE = 5;
export const COMPARED_AT_ONCE = 100;
/** How much converted output a preview keeps on disk, to spare converting it again. */
const MAX_PREVIEW_BYTES = 2 * 2 ** 30;

export function workFolder(home: string, importId: number): string {
  return join(home, 'imports', String(importId));
}

async function stampOf(path: string): Promise<string> {
  const { size, mtimeMs } = await stat(path);
  return `${size} ${mtimeMs}`;
}

/** Finds out what each file of an import is, and whether the site has it. It changes nothing on the site. */
export class Examiner {
  readonly #parts: ExaminerParts;
  readonly #journal: Journal;
  readonly #signal: AbortSignal;
  readonly #folder: string;
  #keptBytes = 0;

  constructor(parts: ExaminerParts, journal: Journal, signal: AbortSignal) {
    [this.#parts, this.#journal, this.#signal] = [parts, journal, signal];
    this.#folder = workFolder(parts.home, journal.id);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  /** Each step answers whether it had anything to do. */
  async prepareSome(isPreview: boolean): Promise<boolean> {
    if (await this.#recallSome()) return true;
    const files = this.#journal.files.next('waiting', PREPARED_AT_ONCE);
    const writesOnly = isPreview ? (this.#keptBytes < MAX_PREVIEW_BYTES ? 'costly' : 'nothing') : undefined;
    const results = await Promise.all(files.map((file) => this.#prepare(file, writesOnly)));
    this.#signal.throwIfAborted();
    for (const [at, file] of files.entries()) this.#record(file, results[at] as (typeof results)[number]);
    return files.length > 0;
  }

  async compareSome(): Promise<boolean> {
    const files = this.#journal.files.next('prepared', COMPARED_AT_ONCE);
    if (files.length === 0) return false;
    const { siteId, choices } = this.#journal.read();
    const connection = this.#parts.sites.get(siteId);
    const mayShrink = choices.webSize !== 'off';
    const contents = files.map((file) => file.prepared as Prepared);
    const items = await this.#parts.contents.find(connection, contents);
    this.#signal.throwIfAborted();
    this.#parts.store.transaction(() => {
      for (const [at, file] of files.entries()) {
        const prepared = contents[at] as Prepared;
        const status = items[at] ? 'duplicate' : mayShrink && predatesLimit(connection, prepared) ? 'waiting' : 'new';
        const isLarge =
          status === 'new' && !(mayShrink && canShrink(connection, prepared)) && isOverLimit(connection, prepared);
        const problem = isLarge ? tooLargeForSite(prepared).toJSON() : undefined;
        this.#journal.files.change(file.id, { status, problem, storageId: items[at]?.id, siteName: items[at]?.name });
        if (status !== 'new') this.release(file);
      }
    });
    return true;
  }

  /** The bytes to upload. A file that has changed since it was examined is examined anew instead. */
  async stage(file: ImportFile): Promise<StagedFile | undefined> {
    const { file: staged, original } = file.prepared as Prepared;
    const source = staged.sha256 === original.sha256 ? file.path : this.#outputOf(file);
    const isCurrent = file.stamp === (await stampOf(file.path).catch(() => undefined));
    if (isCurrent && statSync(source, { throwIfNoEntry: false })?.size === staged.bytes) return { ...staged, source };
    const again = await this.#prepare(file, undefined);
    this.#signal.throwIfAborted();
    if (!(again instanceof Problem) && again.prepared.file.sha256 === staged.sha256) {
      return { ...staged, source: again.prepared.written ? this.#outputOf(file) : file.path };
    }
    this.#journal.files.change(file.id, { status: 'waiting' });
    this.#record(file, again);
    return undefined;
  }

  release(file: ImportFile): void {
    rmSync(this.#outputOf(file), { force: true });
  }

  /** Gives a copy its twin's place on the site. Where the twin did not arrive, the copy gets its own turn. */
  resolveRepeats(): boolean {
    let hasMore = false;
    for (const file of this.#journal.files.each('duplicate')) {
      const twin = file.twin && this.#journal.files.get(file.twin.id);
      if (!twin) continue;
      const arrived = twin.storageId !== undefined && twin.prepared?.file.sha256 === file.prepared?.file.sha256;
      this.#journal.files.change(
        file.id,
        arrived ? { storageId: twin.storageId, siteName: twin.siteName } : { status: 'waiting', twin: undefined },
      );
      hasMore ||= !arrived;
    }
    return hasMore;
  }

  /** A file whose bytes were imported before need not be decoded to be recognised. The site is still asked for it. */
  async #recall({ path }: ImportFile): Promise<Prepared | undefined> {
    const { siteId, choices } = this.#journal.read();
    const prepared = this.#journal.files.preparedBefore(path, siteId, choices);
    if (!prepared || predatesLimit(this.#parts.sites.get(siteId), prepared)) return undefined;
    const thumbnail = thumbnailPath(this.#parts.preparer.thumbnailFolder, prepared.file.sha256);
    if (prepared.width && !existsSync(thumbnail)) return undefined;
    const sha256 = await hashOf(createReadStream(path)).catch(() => undefined);
    return sha256 === prepared.original.sha256 ? { ...prepared, written: false } : undefined;
  }

  /** In order, up to the first file that has to be prepared. */
  async #recallSome(): Promise<boolean> {
    let hasRecalled = false;
    for (const files of batches(this.#journal.files.next('waiting', COMPARED_AT_ONCE), HASHED_AT_ONCE)) {
      const recalled = await Promise.all(files.map((file) => this.#recall(file)));
      this.#signal.throwIfAborted();
      for (const [at, prepared] of recalled.entries()) {
        if (!prepared) return hasRecalled;
        // With no stamp, it is prepared afresh if it has to be sent after all.
        this.#record(files[at] as ImportFile, { prepared, stamp: '' });
        hasRecalled = true;
      }
    }
    return hasRecalled;
  }

  #outputOf(file: ImportFile): string {
    return join(this.#folder, String(file.id));
  }

  async #prepare(
    file: ImportFile,
    writesOnly: PrepareJob['writesOnly'],
  ): Promise<{ prepared: Prepared; stamp: string } | Problem> {
    const { siteId, choices } = this.#journal.read();
    const { webSize, keepLocation } = choices;
    const job = { path: file.path, name: file.name, webSize, keepLocation, writesOnly, output: this.#outputOf(file) };
    const connection = this.#parts.sites.get(siteId);
    try {
      this.release(file);
      const stamp = await stampOf(file.path);
      return { stamp, prepared: await this.#parts.preparer.prepare(connection, job, true) };
    } catch (error) {
      return readingProblem(error);
    }
  }

  #record(file: ImportFile, result: { prepared: Prepared; stamp: string } | Problem): void {
    if (result instanceof Problem) {
      // No fault of this file's, and every other would fail likewise.
      if (result.code === 'disk_full') throw result;
      const status = result.code === 'unsupported_type' ? 'skipped' : 'failed';
      return this.#journal.files.change(file.id, { status, problem: result.toJSON(), prepared: undefined });
    }
    if (result.prepared.looksDamaged && !file.isWanted && !this.#journal.read().choices.include?.includes('damaged')) {
      const held = { status: 'skipped', heldAs: 'damaged', problem: HELD_BACK.damaged.toJSON() } as const;
      return this.#journal.files.change(file.id, { ...result, ...held });
    }
    const first = this.#journal.files.withContent(result.prepared.file.sha256);
    const twin = first && { id: first.id, name: first.name };
    this.#journal.files.change(file.id, { ...result, status: twin ? 'duplicate' : 'prepared', twin });
    if (twin) this.release(file);
    else if (result.prepared.written) this.#keptBytes += result.prepared.file.bytes;
  }
}
