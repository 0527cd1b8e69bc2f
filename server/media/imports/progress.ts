import type { ProblemCode } from '../../common/problem-codes/index.ts';
import type { ProblemData } from '../../common/problem.ts';
import { SECOND } from '../../common/time.ts';
import type { MediaCaption } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Status } from '../../writes/model/change.ts';
import { countByStatus } from '../../writes/store/file-queries.ts';
import type { Adjustment } from '../prepare/prepared.ts';
import { likelyUploadLimit } from '../upload-limit.ts';
import { captionOf, type FileStatus, type ImportFile } from './file-list.ts';
import type { Import, Journal } from './journal.ts';
import type { ImportParts } from './parts.ts';

const MEASURED_AT_LEAST = 2 * SECOND;

export type ImportView = Omit<Import, 'door'> & {
  /** `unexamined` and `new` are still to come; a preview is complete once none is unexamined. */
  counts: Record<'total' | 'unexamined' | 'new' | 'sending' | 'imported' | 'duplicates' | 'skipped' | 'failed', number>;
  bytes: { sent: number; total: number };
  secondsLeft: number | null;
  /** Pictures that are over the site's limit, as far as that is known, and would fit at web size. */
  needWebSize: number;
  maxUploadBytes: number | null;
  /** Parts of these files' captions that the site cannot store. They stay searchable in the library. */
  captionPartsNotStored: (keyof MediaCaption)[];
  filesWithoutRow: number;
  unmatchedRows: number;
  placed: number;
  notPlaced: number;
  /** Pictures that are on the site without some of their smaller sizes. */
  lackSizes: number;
  suspectedTwins: number;
  undo?: Partial<Record<Status, number>>;
};

export type FileView = {
  id: number;
  name: string;
  status: FileStatus;
  bytes: number;
  sentBytes?: number;
  /** Of the prepared file, which is also the key of its thumbnail. */
  sha256?: string;
  uploadName?: string;
  mimeType?: string;
  adjustments: Adjustment[];
  caption: MediaCaption;
  takenAt?: string;
  sheetRow?: number;
  /** The file of this import that it repeats. A duplicate without one is on the site already. */
  sameAs?: string;
  storageId?: RecordId;
  notStored?: (keyof MediaCaption)[];
  problem?: ProblemData;
};

/** An import as a person sees it. */
export class Progress {
  readonly #parts: Pick<ImportParts, 'sites' | 'writes'>;
  readonly #sentBytes = new Map<number, number>();
  readonly #baselines = new Map<number, { at: number; bytesLeft: number }>();

  constructor(parts: Pick<ImportParts, 'sites' | 'writes'>, onChange: () => void) {
    this.#parts = parts;
    parts.writes.on('uploading', (changeId, bytes) => {
      this.#sentBytes.set(changeId, bytes);
      onChange();
    });
    parts.writes.on('progress', () => {
      for (const id of this.#sentBytes.keys())
        if (parts.writes.stored.statusOf(id) !== 'sending') this.#sentBytes.delete(id);
    });
  }

  /** Time left is judged by the pace since the import last started or resumed. */
  restart(journal: Journal): void {
    const { bytes } = this.view(journal);
    this.#baselines.set(journal.id, { at: Date.now(), bytesLeft: bytes.total - bytes.sent });
  }

  view(journal: Journal): ImportView {
    const { sites, writes } = this.#parts;
    const { door: _door, ...details } = journal.read();
    const tally = journal.files.tally();
    const sum = (what: 'files' | 'bytes' | 'withoutRow', ...statuses: FileStatus[]): number =>
      tally.reduce((total, row) => total + (statuses.includes(row.status) ? row[what] : 0), 0);
    const withProblem = (code: ProblemCode): number =>
      tally.reduce((total, row) => total + (row.code === code ? row.files : 0), 0);
    const onTheWay = journal.files
      .next('sending', -1)
      .reduce((total, file) => total + (this.file(file).sentBytes ?? 0), 0);
    const toSend: FileStatus[] = ['waiting', 'prepared', 'new', 'sending', 'imported'];
    const bytes = { sent: sum('bytes', 'imported') + onTheWay, total: sum('bytes', ...toSend) };
    const isRunning = details.state === 'running';
    const problem = details.problem ?? (isRunning ? writes.obstacle(details.siteId)?.toJSON() : undefined);
    const connection = sites.get(details.siteId);
    const { media } = connection.capabilities ?? {};
    return {
      ...details,
      problem,
      counts: {
        total: sum('files', ...toSend, 'duplicate', 'skipped', 'failed'),
        unexamined: sum('files', 'waiting', 'prepared'),
        new: sum('files', 'new'),
        sending: sum('files', 'sending'),
        imported: sum('files', 'imported'),
        duplicates: sum('files', 'duplicate'),
        skipped: sum('files', 'skipped'),
        failed: sum('files', 'failed'),
      },
      bytes,
      secondsLeft: isRunning && !problem ? this.#secondsLeft(journal.id, bytes.total - bytes.sent) : null,
      needWebSize: withProblem('needs_web_size'),
      lackSizes: withProblem('sizes_missing'),
      suspectedTwins: journal.notes.count('suspected_twin'),
      maxUploadBytes: likelyUploadLimit(connection) ?? null,
      captionPartsNotStored: journal.files.captionParts().filter((part) => !media?.captionParts.includes(part)),
      filesWithoutRow: details.sheet ? sum('withoutRow', ...toSend, 'duplicate', 'failed') : 0,
      unmatchedRows: journal.notes.count('unmatched_row'),
      placed: journal.notes.count('placed'),
      notPlaced: journal.notes.count('not_placed'),
      undo: details.undoWriteId ? countByStatus(writes.stored, details.undoWriteId) : undefined,
    };
  }

  file(file: ImportFile): FileView {
    const { id, name, status, bytes, prepared, storageId, notStored, problem } = file;
    return {
      id,
      name,
      status,
      bytes,
      sentBytes: this.#sentBytes.get(file.changeId ?? 0),
      sha256: prepared?.file.sha256,
      uploadName: prepared?.file.name,
      mimeType: prepared?.file.mimeType,
      adjustments: prepared?.adjustments ?? [],
      caption: captionOf(file),
      takenAt: prepared?.takenAt,
      sheetRow: file.rows?.[0]?.row,
      sameAs: file.twin?.name,
      storageId,
      notStored,
      problem,
    };
  }

  #secondsLeft(importId: number, bytesLeft: number): number | null {
    const baseline = this.#baselines.get(importId);
    const elapsed = baseline ? Date.now() - baseline.at : 0;
    if (!baseline || elapsed < MEASURED_AT_LEAST || bytesLeft >= baseline.bytesLeft) return null;
    return Math.ceil((bytesLeft / (baseline.bytesLeft - bytesLeft)) * (elapsed / SECOND));
  }
}
