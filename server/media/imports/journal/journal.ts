import { Problem, type ProblemData } from '../../../common/problem.ts';
import type { Store } from '../../../store/store.ts';
import type { Channel } from '../../../writes/model/change.ts';
import type { Sheet } from '../../sheet/read-sheet.ts';
import type { ImportChoices } from './choices.ts';
import { FileList } from './file-list.ts';
import { Notes } from './notes.ts';

export type ImportState = 'draft' | 'running' | 'paused' | 'finished' | 'cancelled' | 'undone';

export type Import = {
  id: number;
  siteId: number;
  state: ImportState;
  title: string;
  paths: string[];
  /** The folder that holds what the zip files among them did. */
  unpacked?: string;
  /** Spreadsheets among the files that may be its captions. */
  sheetsFound?: { path: string; name: string }[];
  /** A person has captioned, left out or moved files of the draft, so it outlives a restart. */
  isWorkedOn?: true;
  hasLiveClips?: boolean;
  choices: ImportChoices;
  sheet?: Omit<Sheet, 'rows'> & { rowCount: number };
  /** What must be put right before it can start. */
  obstacle?: ProblemData;
  /** Why it is not getting on: it tries again by itself while it is a draft or running. */
  problem?: ProblemData;
  door?: Channel;
  writeId?: number;
  undoWriteId?: number;
  /** New words for files that the site had, which a person confirms. */
  captionWriteId?: number;
  createdAt: number;
  finishedAt?: number;
};

/** Everything that is known of one import. It lives in the database alone, so a kill loses nothing. */
export class Journal {
  readonly id: number;
  readonly files: FileList;
  readonly notes: Notes;
  readonly #store: Store;

  constructor(store: Store, id: number) {
    this.id = id;
    this.files = new FileList(store, id);
    this.notes = new Notes(store, id);
    this.#store = store;
  }

  static create(store: Store, { siteId, ...details }: Omit<Import, 'id' | 'state'>): Journal {
    const sql = "INSERT INTO imports (site_id, state, details) VALUES (?, 'draft', ?)";
    return new Journal(store, store.run(sql, siteId, JSON.stringify(details)).id);
  }

  static where(store: Store, condition: string, ...parameters: unknown[]): Journal[] {
    const rows = store.all<{ id: number }>(`SELECT id FROM imports WHERE ${condition}`, ...parameters);
    return rows.map(({ id }) => new Journal(store, id));
  }

  require(...states: ImportState[]): this {
    const { state } = this.read();
    if (states.includes(state)) return this;
    throw new Problem('import_state', `That cannot be done to an import that is ${state}. Load the list again.`, {
      state,
    });
  }

  read(): Import {
    const sql = 'SELECT id, site_id AS siteId, state, details FROM imports WHERE id = ?';
    const found = this.#store.get<Pick<Import, 'id' | 'siteId' | 'state'> & { details: string }>(sql, this.id);
    if (!found) throw new Problem('unknown_import', 'That import is gone. Pick one from the list of imports.');
    const { details, ...row } = found;
    return { ...(JSON.parse(details) as Import), ...row };
  }

  update(changes: Partial<Import>): void {
    const { id, siteId, state, ...details } = { ...this.read(), ...changes };
    this.#store.run('UPDATE imports SET state = ?, details = ? WHERE id = ?', state, JSON.stringify(details), id);
  }
}
