import type { Json } from '../../../common/json.ts';
import type { Store } from '../../../store/store.ts';

/** What a reviewer can type into: a field of a change, or one passage of a conflict in it. */
export interface EditPlace {
  change: number;
  name: string;
  /** Null for the whole field. */
  passage: string | null;
}

/** The value with which the editor opened, and what it holds now. */
export type Typing = { initial: Json; typed: Json };

export type UnsavedEdit = EditPlace & Typing;

/** What stands in a reviewer's open editor, so that it outlasts the window. It is no part of the change until saved. */
export class UnsavedEdits {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  ofOpenChanges(): UnsavedEdit[] {
    const sql = `SELECT change_id AS change, name, nullif(passage, '') AS passage, typing
      FROM unsaved_edits CROSS JOIN changes c ON c.id = change_id WHERE c.open ORDER BY change_id, name`;
    return this.#store
      .all<EditPlace & { typing: string }>(sql)
      .map(({ typing, ...place }) => ({ ...place, ...(JSON.parse(typing) as Typing) }));
  }

  keep({ change, name, passage }: EditPlace, typing: Typing): void {
    const sql = 'INSERT OR REPLACE INTO unsaved_edits SELECT id, ?, ?, ? FROM changes WHERE id = ?';
    this.#store.run(sql, name, passage ?? '', JSON.stringify(typing), change);
  }

  drop({ change, name, passage }: EditPlace): void {
    const sql = 'DELETE FROM unsaved_edits WHERE change_id = ? AND name = ? AND passage = ?';
    this.#store.run(sql, change, name, passage ?? '');
  }
}
