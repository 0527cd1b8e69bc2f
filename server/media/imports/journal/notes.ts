import type { ProblemData } from '../../../common/problem.ts';
import type { RecordId } from '../../../sites/contract/panel.ts';
import type { Store } from '../../../store/store.ts';

export type NoteKind = 'unmatched_row' | 'placed' | 'not_placed' | 'suspected_twin';
export type Note = {
  row?: number;
  file?: string;
  place?: string;
  link?: string;
  /** The record that holds the gallery, as it was when the import ended. */
  article?: { id: RecordId; title: string; isDraft: boolean };
  storageId?: RecordId;
  problem?: ProblemData;
};

/** What an import has to say of a row of its sheet, a record that it put files in, or a file that arrived twice. */
export class Notes {
  readonly #store: Store;
  readonly #importId: number;

  constructor(store: Store, importId: number) {
    this.#store = store;
    this.#importId = importId;
  }

  add(kind: NoteKind, note: Note): void {
    this.#store.run(
      'INSERT INTO import_notes (import_id, kind, note) VALUES (?, ?, ?)',
      this.#importId,
      kind,
      JSON.stringify(note),
    );
  }

  replace(kind: NoteKind, notes: Note[]): void {
    this.#store.transaction(() => {
      this.clear(kind);
      for (const note of notes) this.add(kind, note);
    });
  }

  list(kind: NoteKind): Note[] {
    const sql = 'SELECT note FROM import_notes WHERE import_id = ? AND kind = ? ORDER BY id';
    return this.#store.all<{ note: string }>(sql, this.#importId, kind).map(({ note }) => JSON.parse(note) as Note);
  }

  last(kind: NoteKind): Note | undefined {
    const sql = 'SELECT note FROM import_notes WHERE import_id = ? AND kind = ? ORDER BY id DESC LIMIT 1';
    return this.#store.all<{ note: string }>(sql, this.#importId, kind).map(({ note }) => JSON.parse(note) as Note)[0];
  }

  count(kind: NoteKind): number {
    const sql = 'SELECT count(*) AS notes FROM import_notes WHERE import_id = ? AND kind = ?';
    return this.#store.get<{ notes: number }>(sql, this.#importId, kind)?.notes ?? 0;
  }

  clear(...kinds: NoteKind[]): void {
    for (const kind of kinds)
      this.#store.run('DELETE FROM import_notes WHERE import_id = ? AND kind = ?', this.#importId, kind);
  }
}
