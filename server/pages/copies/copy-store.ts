import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson } from '../../common/json.ts';
import { FileStore } from '../../store/file-store.ts';
import type { Store } from '../../store/store.ts';
import { decidedWithCopy } from '../../writes/store/page-queries.ts';
import type { Copy, SavedFile } from './copy.ts';

export const MAX_STORED_BYTES = 200_000_000;

/** Saved pages. Each file is kept once, however many of them need it. */
export class CopyStore {
  readonly #store: Store;
  readonly #files: FileStore;
  readonly #limit: number;

  constructor(home: string, store: Store, limit = MAX_STORED_BYTES) {
    this.#store = store;
    this.#files = new FileStore(join(home, 'pages'));
    this.#limit = limit;
  }

  get bytes(): number {
    const sql = 'SELECT total(bytes) AS bytes FROM (SELECT DISTINCT hash, bytes FROM page_files)';
    return this.#store.get<{ bytes: number }>(sql)!.bytes;
  }

  async keepFile(content: Uint8Array, type: string): Promise<SavedFile> {
    const { sha256, bytes } = await this.#files.put(content);
    return { hash: sha256, bytes, type };
  }

  read(hash: string): Buffer | undefined {
    try {
      return readFileSync(this.#files.pathOf(hash));
    } catch {
      return undefined;
    }
  }

  async keep(changeId: number, copy: Copy): Promise<void> {
    const index = await this.keepFile(Buffer.from(JSON.stringify(copy)), 'application/json');
    this.#store.transaction(() => {
      this.forget(changeId);
      this.#store.run('INSERT INTO page_copies VALUES (?, ?, ?)', changeId, index.hash, Date.now());
      for (const file of [index, ...Object.values(copy.files)])
        if (file) this.#store.run('INSERT OR IGNORE INTO page_files VALUES (?, ?, ?)', changeId, file.hash, file.bytes);
    });
  }

  /** Nothing also where its index has been lost or damaged. */
  find(changeId: number): (Copy & { savedAt: number }) | undefined {
    const sql = 'SELECT index_hash AS hash, saved_at AS savedAt FROM page_copies WHERE change_id = ?';
    const row = this.#store.get<{ hash: string; savedAt: number }>(sql, changeId);
    const copy = row && (parseJson(String(this.read(row.hash))) as Copy | undefined);
    return copy && { ...copy, savedAt: row.savedAt };
  }

  forget(changeId: number): void {
    this.#store.run('DELETE FROM page_copies WHERE change_id = ?', changeId);
  }

  get isFull(): boolean {
    return this.bytes > this.#limit;
  }

  /** Drops the pages of decided changes, and then the oldest until the rest fit. Not while a copy is being saved. */
  async tidy(): Promise<void> {
    for (const id of decidedWithCopy(this.#store)) this.forget(id);
    const oldest = 'SELECT change_id FROM page_copies ORDER BY saved_at, change_id LIMIT 1';
    while (this.isFull) this.#store.run(`DELETE FROM page_copies WHERE change_id = (${oldest})`);
    const rows = this.#store.all<{ hash: string }>('SELECT DISTINCT hash FROM page_files');
    const needed = new Set(rows.map(({ hash }) => hash));
    await this.#files.sweep(Infinity, (hash) => needed.has(hash));
  }
}
