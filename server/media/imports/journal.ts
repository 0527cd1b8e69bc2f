import { Problem, type ProblemData } from '../../common/problem.ts';
import type { MediaCaption } from '../../sites/media-store.ts';
import type { RecordId } from '../../sites/panel.ts';
import type { Store } from '../../store/store.ts';
import type { Door } from '../../writes/change.ts';
import type { Prepared } from '../prepare/prepared.ts';
import type { Sheet, SheetRow } from '../sheet/read-sheet.ts';
import type { Found } from '../sources/scan.ts';
import type { ImportChoices } from './choices.ts';

export type ImportState = 'draft' | 'running' | 'paused' | 'finished' | 'cancelled' | 'undone';

export type Import = {
  id: number;
  siteId: number;
  state: ImportState;
  title: string;
  paths: string[];
  choices: ImportChoices;
  sheet?: Omit<Sheet, 'rows'> & { rowCount: number };
  /** What must be put right before it can start. */
  obstacle?: ProblemData;
  /** Why it is not getting on: it tries again by itself while it is a draft or running. */
  problem?: ProblemData;
  door?: Door;
  writeId?: number;
  undoWriteId?: number;
  createdAt: number;
  finishedAt?: number;
};

/** A file is `waiting` to be read, then `prepared`, then `new` once the site is known not to have it. */
export const FILE_STATUSES = [
  'waiting',
  'prepared',
  'new',
  'sending',
  'imported',
  'duplicate',
  'skipped',
  'failed',
] as const;

export type FileStatus = (typeof FILE_STATUSES)[number];

export type ImportFile = {
  id: number;
  status: FileStatus;
  path: string;
  name: string;
  /** Of the prepared file, once there is one. */
  bytes: number;
  prepared?: Prepared;
  /** The original's size and time when it was prepared. */
  stamp?: string;
  rows?: SheetRow[];
  /** The file of this import with the same content, which is uploaded in its place. */
  twin?: { id: number; name: string };
  storageId?: RecordId;
  changeId?: number;
  /** How many times it was sent with no answer and never arrived. */
  lost?: number;
  notStored?: (keyof MediaCaption)[];
  problem?: ProblemData;
};

export type NoteKind = 'unmatched_row' | 'placed' | 'not_placed';
export type Note = { row?: number; file?: string; place?: string; link?: string; problem?: ProblemData };

export type FileFilter = {
  statuses?: FileStatus[];
  withoutRow?: boolean;
  problemCode?: string;
  after?: number;
  limit: number;
};

type FileRow = Pick<ImportFile, 'id' | 'status' | 'path' | 'name' | 'bytes'> & { details: string };

const FILES = 'SELECT id, status, path, name, bytes, details FROM import_files WHERE import_id = ?';
const PAGE = 200;

function toFile({ details, ...row }: FileRow): ImportFile {
  return { ...(JSON.parse(details) as object), ...row };
}

/** The sheet's words win over those inside the photo, part by part. */
export function captionOf({ prepared, rows = [] }: ImportFile): MediaCaption {
  return Object.assign({}, prepared?.caption, ...rows.map((row) => row.caption).reverse()) as MediaCaption;
}

/** Everything that is known of one import. It lives in the database alone, so a kill loses nothing. */
export class Journal {
  readonly id: number;
  readonly #store: Store;

  constructor(store: Store, id: number) {
    this.id = id;
    this.#store = store;
  }

  static create(store: Store, { siteId, ...details }: Omit<Import, 'id' | 'state'>): Journal {
    const sql = "INSERT INTO imports (site_id, state, details) VALUES (?, 'draft', ?)";
    return new Journal(store, store.run(sql, siteId, JSON.stringify(details)).id);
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

  /** Files that it already lists stay as they are. */
  addFiles(found: Found[]): void {
    this.#store.transaction(() => {
      for (const { path, name, bytes, skipped, failed } of found) {
        const problem = skipped ?? failed;
        this.#store.run(
          'INSERT OR IGNORE INTO import_files (import_id, status, bytes, path, name, problem_code, details) VALUES (?, ?, ?, ?, ?, ?, ?)',
          this.id,
          skipped ? 'skipped' : failed ? 'failed' : 'waiting',
          bytes,
          path,
          name,
          problem?.code ?? null,
          JSON.stringify({ problem }),
        );
      }
    });
  }

  file(id: number): ImportFile | undefined {
    return this.#store.all<FileRow>(`${FILES} AND id = ?`, this.id, id).map(toFile)[0];
  }

  /** Onto the file as it is stored now, which another step may have changed since it was read. */
  change(fileId: number, changes: Partial<ImportFile>): void {
    const file = { ...(this.file(fileId) as ImportFile), ...changes };
    const { id, status, path, name, bytes, ...details } = file;
    this.#store.run(
      'UPDATE import_files SET status = ?, bytes = ?, sheet_row = ?, sha256 = ?, problem_code = ?, caption_parts = ?, details = ? WHERE id = ?',
      status,
      details.prepared?.file.bytes ?? bytes,
      details.rows?.[0]?.row ?? null,
      details.prepared?.file.sha256 ?? null,
      details.problem?.code ?? null,
      Object.keys(captionOf(file)).join(),
      JSON.stringify(details),
      fileId,
    );
  }

  /** Those with a row in the sheet go first, so that of two copies the captioned one is uploaded. */
  next(status: FileStatus, limit: number): ImportFile[] {
    const sql = `${FILES} AND status = ? ORDER BY sheet_row IS NULL, id LIMIT ?`;
    return this.#store.all<FileRow>(sql, this.id, status, limit).map(toFile);
  }

  has(...statuses: FileStatus[]): boolean {
    return statuses.some((status) => this.hasAtLeast(1, status));
  }

  hasAtLeast(count: number, status: FileStatus): boolean {
    const sql = 'SELECT 1 FROM import_files WHERE import_id = ? AND status = ? LIMIT 1 OFFSET ?';
    return this.#store.get(sql, this.id, status, count - 1) !== undefined;
  }

  /** What a preview learnt of the site may be out of date by the time that the import starts or resumes. */
  forgetComparisons(): void {
    const sql = `UPDATE import_files SET status = 'prepared' WHERE import_id = ? AND status IN ('new', 'duplicate') AND details ->> 'twin' IS NULL`;
    this.#store.run(sql, this.id);
  }

  prepareAgain(...statuses: FileStatus[]): void {
    const sql = `UPDATE import_files SET status = 'waiting', sha256 = NULL, problem_code = NULL,
      details = json_patch('{}', json_object('rows', details -> 'rows')) WHERE import_id = ? AND status = ?`;
    for (const status of statuses) this.#store.run(sql, this.id, status);
  }

  withContent(sha256: string): ImportFile | undefined {
    const sql = `${FILES} AND sha256 = ? AND status NOT IN ('waiting', 'failed') AND details ->> 'twin' IS NULL LIMIT 1`;
    return this.#store.all<FileRow>(sql, this.id, sha256).map(toFile)[0];
  }

  /** What the latest import that got this path onto the same site made of it, if it had the same choices. */
  preparedBefore(path: string): Prepared | undefined {
    const { siteId, choices } = this.read();
    const sql = `SELECT f.details ->> 'prepared' AS prepared, i.details ->> 'choices' AS choices
      FROM imports i CROSS JOIN import_files f ON f.import_id = i.id AND f.path = ?
      WHERE i.site_id = ? AND f.status IN ('imported', 'duplicate') AND f.sha256 IS NOT NULL ORDER BY i.id DESC LIMIT 1`;
    const found = this.#store.get<{ prepared: string; choices: string }>(sql, path, siteId);
    const then = found && (JSON.parse(found.choices) as ImportChoices);
    const isAlike = then && then.webSize === choices.webSize && then.keepLocation === choices.keepLocation;
    return isAlike ? (JSON.parse(found.prepared) as Prepared) : undefined;
  }

  page({ statuses, withoutRow, problemCode, after = 0, limit }: FileFilter): ImportFile[] {
    const sql = `${FILES} AND id > ? AND instr(?, status) AND (? OR sheet_row IS NULL) AND (? OR problem_code = ?) ORDER BY id LIMIT ?`;
    const filters = [
      (statuses ?? FILE_STATUSES).join(),
      Number(!withoutRow),
      Number(!problemCode),
      problemCode ?? null,
    ];
    return this.#store.all<FileRow>(sql, this.id, after, ...filters, limit).map(toFile);
  }

  *each(...statuses: FileStatus[]): Generator<ImportFile> {
    const filter = { statuses: statuses.length > 0 ? statuses : undefined, limit: PAGE };
    for (let files = this.page(filter); files.length > 0; files = this.page({ ...filter, after: files.at(-1)?.id })) {
      yield* files;
    }
  }

  tally(): { status: FileStatus; code: string | null; files: number; bytes: number; withoutRow: number }[] {
    return this.#store.all(
      `SELECT status, problem_code AS code, count(*) AS files, sum(bytes) AS bytes, sum(sheet_row IS NULL) AS withoutRow
       FROM import_files WHERE import_id = ? GROUP BY status, problem_code`,
      this.id,
    );
  }

  captionParts(): (keyof MediaCaption)[] {
    const sql = "SELECT DISTINCT caption_parts AS parts FROM import_files WHERE import_id = ? AND caption_parts != ''";
    const lists = this.#store.all<{ parts: string }>(sql, this.id);
    return [...new Set(lists.flatMap(({ parts }) => parts.split(',')))] as (keyof MediaCaption)[];
  }

  note(kind: NoteKind, note: Note): void {
    this.#store.run(
      'INSERT INTO import_notes (import_id, kind, note) VALUES (?, ?, ?)',
      this.id,
      kind,
      JSON.stringify(note),
    );
  }

  notes(kind: NoteKind): Note[] {
    const sql = 'SELECT note FROM import_notes WHERE import_id = ? AND kind = ? ORDER BY id';
    return this.#store.all<{ note: string }>(sql, this.id, kind).map(({ note }) => JSON.parse(note) as Note);
  }

  countNotes(kind: NoteKind): number {
    const sql = 'SELECT count(*) AS notes FROM import_notes WHERE import_id = ? AND kind = ?';
    return this.#store.get<{ notes: number }>(sql, this.id, kind)?.notes ?? 0;
  }

  clearNotes(...kinds: NoteKind[]): void {
    for (const kind of kinds)
      this.#store.run('DELETE FROM import_notes WHERE import_id = ? AND kind = ?', this.id, kind);
  }
}
