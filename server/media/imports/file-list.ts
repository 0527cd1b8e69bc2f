import type { ProblemData } from '../../common/problem.ts';
import type { MediaCaption } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Store } from '../../store/store.ts';
import type { Prepared } from '../prepare/prepared.ts';
import type { SheetRow } from '../sheet/read-sheet.ts';
import type { Found } from '../sources/scan.ts';
import type { ImportChoices } from './choices.ts';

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

/** The files of one import, and how far each has come. */
export class FileList {
  readonly #store: Store;
  readonly #importId: number;

  constructor(store: Store, importId: number) {
    this.#store = store;
    this.#importId = importId;
  }

  /** Files that it already lists stay as they are. */
  add(found: Found[]): void {
    this.#store.transaction(() => {
      for (const { path, name, bytes, skipped, failed } of found) {
        const problem = skipped ?? failed;
        this.#store.run(
          'INSERT OR IGNORE INTO import_files (import_id, status, bytes, path, name, problem_code, details) VALUES (?, ?, ?, ?, ?, ?, ?)',
          this.#importId,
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

  get(id: number): ImportFile | undefined {
    return this.#store.all<FileRow>(`${FILES} AND id = ?`, this.#importId, id).map(toFile)[0];
  }

  /** Onto the file as it is stored now, which another step may have changed since it was read. */
  change(fileId: number, changes: Partial<ImportFile>): void {
    const file = { ...(this.get(fileId) as ImportFile), ...changes };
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
    return this.#store.all<FileRow>(sql, this.#importId, status, limit).map(toFile);
  }

  smallest(status: FileStatus): ImportFile | undefined {
    const sql = `${FILES} AND status = ? ORDER BY bytes LIMIT 1`;
    return this.#store.all<FileRow>(sql, this.#importId, status).map(toFile)[0];
  }

  has(...statuses: FileStatus[]): boolean {
    return statuses.some((status) => this.hasAtLeast(1, status));
  }

  hasAtLeast(count: number, status: FileStatus): boolean {
    const sql = 'SELECT 1 FROM import_files WHERE import_id = ? AND status = ? LIMIT 1 OFFSET ?';
    return this.#store.get(sql, this.#importId, status, count - 1) !== undefined;
  }

  /** What a preview learnt of the site may be out of date by the time that the import starts or resumes. */
  forgetComparisons(): void {
    const sql = `UPDATE import_files SET status = 'prepared' WHERE import_id = ? AND status IN ('new', 'duplicate') AND details ->> 'twin' IS NULL`;
    this.#store.run(sql, this.#importId);
  }

  prepareAgain(...statuses: FileStatus[]): void {
    const sql = `UPDATE import_files SET status = 'waiting', sha256 = NULL, problem_code = NULL,
      details = json_patch('{}', json_object('rows', details -> 'rows')) WHERE import_id = ? AND status = ?`;
    for (const status of statuses) this.#store.run(sql, this.#importId, status);
  }

  markUnanswered(fileId: number): void {
    this.#store.run('UPDATE import_files SET unanswered_sha256 = sha256 WHERE id = ?', fileId);
  }

  /** Files on the site whose content this import, or another, once sent there and got no answer. */
  onceUnanswered(siteId: number): ImportFile[] {
    const sql = `${FILES} AND details ->> 'twin' IS NULL AND sha256 IN (
      SELECT unanswered_sha256 FROM import_files f CROSS JOIN imports i ON i.id = f.import_id
      WHERE unanswered_sha256 IS NOT NULL AND site_id = ?) ORDER BY id`;
    return this.#store.all<FileRow>(sql, this.#importId, siteId).map(toFile);
  }

  withContent(sha256: string): ImportFile | undefined {
    const sql = `${FILES} AND sha256 = ? AND status NOT IN ('waiting', 'failed') AND details ->> 'twin' IS NULL LIMIT 1`;
    return this.#store.all<FileRow>(sql, this.#importId, sha256).map(toFile)[0];
  }

  /** What the latest import that got this path onto the same site made of it, if it had the same choices. */
  preparedBefore(path: string, siteId: number, choices: ImportChoices): Prepared | undefined {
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
    return this.#store.all<FileRow>(sql, this.#importId, after, ...filters, limit).map(toFile);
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
      this.#importId,
    );
  }

  captionParts(): (keyof MediaCaption)[] {
    const sql = "SELECT DISTINCT caption_parts AS parts FROM import_files WHERE import_id = ? AND caption_parts != ''";
    const lists = this.#store.all<{ parts: string }>(sql, this.#importId);
    return [...new Set(lists.flatMap(({ parts }) => parts.split(',')))] as (keyof MediaCaption)[];
  }
}
