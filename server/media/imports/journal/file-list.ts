import type { ProblemData } from '../../../common/problem.ts';
import type { MediaCaption } from '../../../sites/contract/media-store.ts';
import type { RecordId } from '../../../sites/contract/panel.ts';
import type { Store } from '../../../store/store.ts';
import type { Prepared } from '../../prepare/prepared.ts';
import type { SheetRow } from '../../sheet/read-sheet.ts';
import type { Sidecar } from '../../sidecars/read-sidecar.ts';
import type { ImportChoices } from './choices.ts';
import { captionOf } from './file-words.ts';
import type { Gathered } from '../draft/gather.ts';
import { AWAITING_WORD, type HeldKind } from './held-back.ts';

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
  sidecar?: Sidecar;
  rows?: SheetRow[];
  typed?: MediaCaption;
  heldAs?: HeldKind;
  /** The person has asked for this very file, whatever its kind. */
  isWanted?: true;
  /** The file of this import with the same content, which is uploaded in its place. */
  twin?: { id: number; name: string };
  storageId?: RecordId;
  siteName?: string;
  changeId?: number;
  /** The change that gives the site's copy these parts of its caption, if a person confirms it. */
  proposal?: { changeId: number; parts: string[] };
  /** How many times it was sent with no answer and never arrived. */
  lost?: number;
  notStored?: (keyof MediaCaption)[];
  problem?: ProblemData;
};

export type FileFilter = {
  statuses?: FileStatus[];
  withoutRow?: boolean;
  withoutAlt?: boolean;
  /** Without what only came along: system files, sidecars, sheets and the clips of Live Photos. */
  onTable?: boolean;
  problemCode?: string;
};

type FileRow = Pick<ImportFile, 'id' | 'status' | 'path' | 'name' | 'bytes'> & { details: string };

const FILES = 'SELECT id, status, path, name, bytes, details FROM import_files WHERE import_id = ?';
const PAGE = 200;
/** What does not come of preparing a file. */
const KEPT = ['sidecar', 'rows', 'typed', 'heldAs', 'isWanted'].map((key) => `'${key}', details -> '${key}'`).join();
const WITHOUT_ALT = `status IN ('new', 'prepared') AND details ->> '$.prepared.file.mimeType' LIKE 'image/%' AND NOT EXISTS (
  SELECT 1 FROM import_files copy INDEXED BY import_files_by_content
  WHERE copy.import_id = import_files.import_id AND copy.sha256 = import_files.sha256 AND instr(copy.caption_parts, 'alt'))`;
const ON_TABLE = `(status != 'skipped' OR problem_code IN ('${AWAITING_WORD.join("', '")}'))`;
const BY_TIME = "coalesce(details ->> '$.prepared.takenAt', details ->> '$.sidecar.takenAt', '9'), id";
const ORDERS = { sheet: `details ->> '$.rows[0].place' NULLS LAST, ${BY_TIME}`, time: BY_TIME, name: 'id' };

function conditionOf({
  statuses = [...FILE_STATUSES],
  withoutRow,
  withoutAlt,
  onTable,
  problemCode,
}: FileFilter): [string, ...unknown[]] {
  const conditions = [
    'instr(?, status)',
    '(? OR problem_code = ?)',
    withoutRow && 'sheet_row IS NULL',
    withoutAlt && WITHOUT_ALT,
    onTable && ON_TABLE,
  ];
  return [conditions.filter(Boolean).join(' AND '), statuses.join(), Number(!problemCode), problemCode ?? null];
}

function toFile({ details, ...row }: FileRow): ImportFile {
  return { ...(JSON.parse(details) as object), ...row };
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
  add(found: Gathered[]): void {
    this.#store.transaction(() => {
      for (const { path, name, bytes, skipped, failed, sidecar, heldAs } of found) {
        const problem = skipped ?? failed;
        this.#store.run(
          'INSERT OR IGNORE INTO import_files (import_id, status, bytes, path, name, problem_code, details) VALUES (?, ?, ?, ?, ?, ?, ?)',
          this.#importId,
          skipped ? 'skipped' : failed ? 'failed' : 'waiting',
          bytes,
          path,
          name,
          problem?.code ?? null,
          JSON.stringify({ problem, sidecar, heldAs }),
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

  /** Those with a row in the sheet go first, so that of two copies the one that it names is uploaded. */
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
      details = json_patch('{}', json_object(${KEPT})) WHERE import_id = ? AND status = ? AND problem_code IS NOT 'sidecar_unreadable'`;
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
    const sql = `${FILES} AND sha256 = ? AND status NOT IN ('waiting', 'failed', 'skipped') AND details ->> 'twin' IS NULL LIMIT 1`;
    return this.#store.all<FileRow>(sql, this.#importId, sha256).map(toFile)[0];
  }

  /** The other files with its content. */
  copiesOf({ id, prepared }: ImportFile): ImportFile[] {
    const sql = `${FILES} AND sha256 = ? AND +id != ? AND +status NOT IN ('waiting', 'skipped') ORDER BY +id`;
    return prepared ? this.#store.all<FileRow>(sql, this.#importId, prepared.file.sha256, id).map(toFile) : [];
  }

  /** Ids, in the gallery's order if there is one. By default that is the sheet's, and otherwise capture time. */
  inOrder({ gallery, sheet }: ImportChoices, filter: FileFilter = {}): number[] {
    const order = gallery ? `position NULLS LAST, ${ORDERS[gallery.order ?? (sheet ? 'sheet' : 'time')]}` : 'id';
    const [condition, ...parameters] = conditionOf(filter);
    const sql = `SELECT id FROM import_files WHERE import_id = ? AND ${condition} ORDER BY ${order}`;
    return this.#store.all<{ id: number }>(sql, this.#importId, ...parameters).map(({ id }) => id);
  }

  count(filter: FileFilter): number {
    const [condition, ...parameters] = conditionOf(filter);
    const sql = `SELECT count(*) AS files FROM import_files WHERE import_id = ? AND ${condition}`;
    return this.#store.get<{ files: number }>(sql, this.#importId, ...parameters)?.files ?? 0;
  }

  /** With none, the order is again the chosen one. */
  arrange(ids: number[]): void {
    if (ids.length === 0)
      this.#store.run('UPDATE import_files SET position = NULL WHERE import_id = ?', this.#importId);
    for (const [at, id] of ids.entries())
      this.#store.run('UPDATE import_files SET position = ? WHERE id = ? AND position IS NOT ?', at, id, at);
  }

  /** Every file has a position, or none has. */
  get isArranged(): boolean {
    const sql = 'SELECT position FROM import_files WHERE import_id = ? ORDER BY id LIMIT 1';
    return typeof this.#store.get<{ position: number | null }>(sql, this.#importId)?.position === 'number';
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

  page({ after = 0, limit, ...filter }: FileFilter & { after?: number; limit: number }): ImportFile[] {
    const [condition, ...parameters] = conditionOf(filter);
    const sql = `${FILES} AND id > ? AND ${condition} ORDER BY id LIMIT ?`;
    return this.#store.all<FileRow>(sql, this.#importId, after, ...parameters, limit).map(toFile);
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
