import type { MediaCaption, MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Store } from '../../store/store.ts';
import { originalPath } from '../references/addresses.ts';
import { storedId } from '../store/entries.ts';

/** With the name, since a site that was restored from a backup gives its ids out again. */
export type NamedFile = Pick<MediaItem, 'id' | 'name'>;

/** A file can be replaced under its name. */
const versionOf = ({ url, bytes, modifiedAt }: MediaItem): string => JSON.stringify([url, bytes, modifiedAt]);

/** What is known of a site's files and cannot be read back from it. So it lies in the store, and outlives the mirror. */
export class FileNotes {
  readonly #store: Store;
  readonly #siteId: number;

  constructor(store: Store, siteId: number) {
    this.#store = store;
    this.#siteId = siteId;
  }

  /** The parts of a file's caption that the site could not keep. */
  caption({ id, name }: NamedFile): MediaCaption {
    const sql = 'SELECT name, caption FROM kept_captions WHERE site_id = ? AND media_id = ?';
    const kept = this.#store.get<{ name: string; caption: string }>(sql, this.#siteId, storedId(id));
    return kept && originalPath(kept.name) === originalPath(name) ? (JSON.parse(kept.caption) as MediaCaption) : {};
  }

  addToCaption(file: NamedFile, parts: MediaCaption): void {
    if (Object.keys(parts).length === 0) return;
    const caption = JSON.stringify({ ...this.caption(file), ...parts });
    this.#store.run(
      'REPLACE INTO kept_captions VALUES (?, ?, ?, ?)',
      this.#siteId,
      storedId(file.id),
      file.name,
      caption,
    );
  }

  /** Sites alter what they are sent, so this holds for as long as the file has its name. The original's hash counts too. */
  noteUpload(sha256: string, { id, name }: NamedFile): void {
    this.#store.run('REPLACE INTO file_hashes VALUES (?, ?, ?, ?, NULL)', this.#siteId, sha256, storedId(id), name);
  }

  noteDownload(sha256: string, item: MediaItem): void {
    const [siteId, id] = [this.#siteId, storedId(item.id)];
    this.#store.run('DELETE FROM file_hashes WHERE site_id = ? AND media_id = ? AND version IS NOT NULL', siteId, id);
    this.#store.run('REPLACE INTO file_hashes VALUES (?, ?, ?, ?, ?)', siteId, sha256, id, item.name, versionOf(item));
  }

  /** The files that had this content when they were noted. */
  idsWithHash(sha256: string): RecordId[] {
    const sql = 'SELECT media_id AS id FROM file_hashes WHERE site_id = ? AND sha256 = ?';
    return this.#store.all<NamedFile>(sql, this.#siteId, sha256).map(({ id }) => id);
  }

  /** Those that still hold for the file as it is now. */
  hashesOf(item: MediaItem): string[] {
    const sql = `SELECT sha256 FROM file_hashes INDEXED BY file_hashes_by_file
      WHERE site_id = ? AND media_id = ? AND name = ? AND (version IS NULL OR version = ?)`;
    const rows = this.#store.all<{ sha256: string }>(sql, this.#siteId, storedId(item.id), item.name, versionOf(item));
    return rows.map(({ sha256 }) => sha256);
  }

  forget(id: RecordId): void {
    for (const table of ['kept_captions', 'file_hashes'])
      this.#store.run(`DELETE FROM ${table} WHERE site_id = ? AND media_id = ?`, this.#siteId, storedId(id));
  }
}
