import { basename, dirname, isAbsolute } from 'node:path';
import { canonicalJson } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { MediaCaption } from '../../../sites/contract/media-store.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import type { Preparer } from '../../preparer.ts';
import type { DroppedFiles } from '../../sources/dropped.ts';
import type { ImportChoices } from '../journal/choices.ts';
import { gather } from './gather.ts';
import { Journal } from '../journal/journal.ts';
import { bringBack, leaveOut, moveFiles, typeWords, weigh } from './light-table.ts';
import type { MediaServices } from '../parts.ts';
import type { Runner } from '../run/runner.ts';
import { applyChoices } from './setup.ts';

type DraftParts = Pick<MediaServices, 'store' | 'sites' | 'events' | 'writes'> & {
  preparer: Preparer;
  dropped: DroppedFiles;
};

/** An import before it starts: its files, the choices, and what a person does to them on the light table. */
export class Drafts {
  readonly #parts: DraftParts;
  readonly #runner: Runner;

  constructor(parts: DraftParts, runner: Runner) {
    [this.#parts, this.#runner] = [parts, runner];
  }

  /** Starts a preview. With `resume`, an unfinished import of the same files and choices is answered instead. */
  async create(connection: Connection, paths: string[], choices: ImportChoices, resume = false): Promise<number> {
    const { store, dropped, preparer } = this.#parts;
    if (![...paths, choices.sheet?.path ?? '/'].every(isAbsolute))
      throw new Problem('path_not_absolute', 'Give the full path of each file or folder.');
    if (!(connection.capabilities ?? (await connection.refreshCapabilities())).media) {
      throw new Problem(
        'no_media',
        `"${connection.name}" does not let this login upload files. Check its rights on the site.`,
        { name: connection.name },
      );
    }
    const { files, unpacked } = await gather(paths, dropped, preparer.workers);
    const isSame = (journal: Journal): boolean => {
      const other = journal.read();
      return canonicalJson([other.paths, other.unpacked, other.choices]) === canonicalJson([paths, unpacked, choices]);
    };
    const [first = '', second] = paths;
    const title = basename(second ? dirname(first) : first, '.zip').normalize('NFC');
    const journal =
      (resume && Journal.where(store, "site_id = ? AND state IN ('running', 'paused')", connection.id).find(isSame)) ||
      Journal.create(store, { siteId: connection.id, title, paths, unpacked, choices, createdAt: Date.now() });
    journal.files.add(files);
    await applyChoices(this.#parts, journal, choices);
    this.#runner.launch(journal);
    return journal.id;
  }

  async configure(id: number, choices: ImportChoices): Promise<void> {
    const journal = new Journal(this.#parts.store, id);
    const { choices: before, state } = journal.read();
    // A second press of Start asks for nothing new.
    if (state !== 'draft' && canonicalJson(before) === canonicalJson(choices)) return;
    await applyChoices(this.#parts, journal.require('draft'), choices);
    if (before.webSize !== choices.webSize || before.keepLocation !== choices.keepLocation) {
      journal.files.prepareAgain('prepared', 'new', 'duplicate', 'failed');
    }
    this.#runner.launch(journal);
  }

  caption(id: number, files: number[], words: MediaCaption): void {
    this.#edit(id, (journal) => typeWords(journal, files, words));
  }

  include(id: number, files: number[], isIncluded: boolean): void {
    this.#runner.launch(this.#edit(id, (journal) => (isIncluded ? bringBack : leaveOut)(journal, files)));
  }

  move(id: number, files: number[], before?: number): void {
    this.#edit(id, (journal) => moveFiles(journal, files, before));
  }

  forgetArrangement(id: number): void {
    this.#edit(id, (journal) => journal.files.arrange([]));
  }

  weigh(id: number): ReturnType<typeof weigh> {
    const journal = new Journal(this.#parts.store, id);
    return weigh(this.#parts.preparer, this.#parts.sites.get(journal.read().siteId), journal);
  }

  #edit(id: number, change: (journal: Journal) => void): Journal {
    const journal = new Journal(this.#parts.store, id).require('draft');
    this.#parts.store.transaction(() => {
      change(journal);
      journal.update({ isWorkedOn: true });
    });
    this.#parts.events.changed('imports');
    return journal;
  }
}
