import { DAY, MINUTE } from '../common/time.ts';
import type { Mirrors } from '../mirror/mirrors.ts';
import type { MediaItem } from '../sites/contract/media-store.ts';
import { markIndexed, unindexedFileChanges } from '../writes/store/file-queries.ts';
import { Drafts } from './imports/draft/drafts.ts';
import { Imports } from './imports/imports.ts';
import type { MediaServices } from './imports/parts.ts';
import { ImportRun } from './imports/run/run.ts';
import { Runner } from './imports/run/runner.ts';
import { KnownContents } from './known-contents.ts';
import { Library } from './library/library.ts';
import { pruneThumbnails } from './library/thumbnails.ts';
import { Preparer } from './preparer.ts';
import { DroppedFiles } from './sources/dropped.ts';
import { watchUploadLimits } from './upload-limit.ts';

/** Files on their way to a site, and what is known of those that are there. */
export class Media {
  readonly preparer: Preparer;
  readonly contents: KnownContents;
  readonly library: Library;
  readonly drafts: Drafts;
  readonly imports: Imports;
  readonly dropped: DroppedFiles;
  readonly #services: MediaServices;
  readonly #closing = new AbortController();
  #sweeping: NodeJS.Timeout | undefined;

  constructor(services: MediaServices & { mirrors: Mirrors }) {
    const { home, mirrors, events, store, sites, writes, log } = services;
    this.#services = services;
    this.preparer = new Preparer(home);
    this.contents = new KnownContents(mirrors, this.#closing.signal);
    this.library = new Library(mirrors, events, this.preparer);
    this.dropped = new DroppedFiles(home, this.preparer);
    const { preparer, contents, library, dropped } = this;
    const runner = new Runner({ store, sites, writes, events, log }, (journal, signal, onChange) =>
      new ImportRun(
        { home, store, sites, writes, preparer, contents, library, mirrors },
        journal,
        signal,
        onChange,
      ).work(),
    );
    this.drafts = new Drafts({ store, sites, events, writes, preparer, dropped }, runner);
    this.imports = new Imports({ home, store, sites, writes, events, contents }, runner);
  }

  /** After the write pipeline has started. */
  start(): void {
    this.#services.writes.on('progress', this.#indexAppliedChanges);
    watchUploadLimits(this.#services.writes, this.#services.sites);
    this.#indexAppliedChanges();
    this.imports.resumeAll();
    this.#sweepIn(MINUTE);
  }

  close(): void {
    clearTimeout(this.#sweeping);
    this.imports.close();
    this.#closing.abort();
    this.preparer.workers.close();
  }

  readonly #indexAppliedChanges = (): void => {
    const { store, writes, log } = this.#services;
    try {
      for (const change of unindexedFileChanges(writes.stored)) {
        const {
          siteId,
          plan: { operation },
          result: { id, data },
        } = change;
        store.transaction(() => {
          if (operation.kind === 'remove_file') this.library.remove(siteId, operation.id);
          if (operation.kind === 'upload' && id !== undefined) {
            const { name, mimeType, sha256 } = operation.file;
            const item = { name, mimeType, ...(data as Partial<MediaItem>), id };
            this.contents.remember(siteId, sha256, item);
            this.library.add(siteId, item, operation.caption, sha256);
          }
          markIndexed(writes.stored, change.id);
        });
      }
    } catch (error) {
      log.fault('indexing files', error);
    }
  };

  #sweepIn(delay: number): void {
    this.#sweeping = setTimeout(() => {
      this.#sweepIn(DAY);
      this.imports
        .sweep()
        .then((neededPaths) => this.dropped.sweep(neededPaths))
        .then(() => pruneThumbnails(this.preparer.thumbnailFolder))
        .catch((error: unknown) => this.#services.log.fault('clearing old media files', error));
    }, delay).unref();
  }
}
