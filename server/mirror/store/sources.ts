import type { Json } from '../../common/json.ts';
import type { ProblemData } from '../../common/problem.ts';
import type { Panel } from '../../sites/contract/panel.ts';
import type { MirrorFile } from './mirror-file.ts';

/** One reading of a whole source. */
export type Pass = { startedAt: number; cursor?: Json };

export type SourceState = {
  /** Absent for the files, and for a panel that could not be described. */
  panel?: Panel;
  /** Of records that were read through some other page than a panel's own, which no sync follows. */
  collection?: string;
  mark?: Json;
  outline?: string;
  total?: number;
  unseen?: string[];
  /** When the site was last asked what had changed, and answered. */
  checkedAt?: number;
  /** Why it did not answer since. */
  problem?: ProblemData;
  pass?: Pass;
  /** When everything was last read. Absent until then, and again once the panel has other fields. */
  passedAt?: number;
};

export type Source = { id: number; name: string; state: SourceState };

/** No panel has these names. */
export const FILES = '/files';
export const copiesName = (collection: string): string => `/copies/${collection}`;
export const isPanelName = (name: string): boolean => !name.startsWith('/');

/** What the mirror holds, and how far the sync of each part has come. */
export class Sources {
  readonly #file: MirrorFile;
  readonly #byName = new Map<string, Source>();

  constructor(file: MirrorFile) {
    this.#file = file;
    for (const row of file.all<{ id: number; name: string; state: string }>('SELECT * FROM sources ORDER BY id'))
      this.#byName.set(row.name, { ...row, state: file.parse(row.state) });
  }

  all(): Source[] {
    return [...this.#byName.values()];
  }

  panels(): Source[] {
    return this.all().filter(({ name }) => isPanelName(name));
  }

  holding(collection: string): Source[] {
    return this.all().filter(({ state }) => (state.collection ?? state.panel?.schema.collection) === collection);
  }

  find(name: string): Source | undefined {
    return this.#byName.get(name);
  }

  /** Makes it if need be. */
  named(name: string, state: SourceState = {}): Source {
    if (!this.#byName.has(name)) {
      const { id } = this.#file.run('INSERT INTO sources (name, state) VALUES (?, ?)', name, JSON.stringify(state));
      this.#byName.set(name, { id, name, state });
    }
    return this.#byName.get(name)!;
  }

  update(source: Source, changes: SourceState): void {
    const state = { ...source.state, ...changes };
    this.#file.run('UPDATE sources SET state = ? WHERE id = ?', JSON.stringify(state), source.id);
    source.state = state;
  }

  /** After its entries have been dropped. */
  remove({ id, name }: Source): void {
    this.#file.run('DELETE FROM sources WHERE id = ?', id);
    this.#byName.delete(name);
  }
}
