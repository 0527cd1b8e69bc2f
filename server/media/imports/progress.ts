import type { ProblemCode } from '../../common/problem-codes/index.ts';
import type { ProblemData } from '../../common/problem.ts';
import { SECOND } from '../../common/time.ts';
import type { MediaCaption } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Status } from '../../writes/model/change.ts';
import { countByStatus } from '../../writes/store/file-queries.ts';
import { removedUploads } from '../../writes/store/import-queries.ts';
import { type UndoState, undoStateOf } from '../../writes/undo/undo-state.ts';
import type { Adjustment } from '../prepare/prepared.ts';
import { likelyUploadLimit } from '../upload-limit.ts';
import type { FileStatus, ImportFile } from './journal/file-list.ts';
import { captionOf, givenWords } from './journal/file-words.ts';
import { HELD_BACK, type HeldKind, isHeldBack } from './journal/held-back.ts';
import type { Import, Journal } from './journal/journal.ts';
import type { Note } from './journal/notes.ts';
import type { MediaServices } from './parts.ts';

const MEASURED_AT_LEAST = 2 * SECOND;

type ProgressParts = Pick<MediaServices, 'sites' | 'store' | 'writes'>;

export type ImportView = Omit<Import, 'door'> & {
  /** `unexamined` and `new` are still to come; a preview is complete once none is unexamined. */
  counts: Record<'total' | 'unexamined' | 'new' | 'sending' | 'imported' | 'duplicates' | 'skipped' | 'failed', number>;
  bytes: { sent: number; total: number };
  secondsLeft: number | null;
  /** Why it is not moving, though nothing is wrong. */
  waitsFor?: 'other_import' | 'answer' | 'comparing';
  heldBack: Record<HeldKind, number>;
  isArranged: boolean;
  /** Of a draft: how many files lie on the light table, and how many new pictures lack the alt text that the site would keep. */
  table?: { files: number; withoutAlt?: number };
  gallery?: Pick<Note, 'article' | 'link'>;
  /** Changes of captions that wait among the approvals. */
  captionsToConfirm: number;
  /** Pictures that are over the site's limit, as far as that is known, and can be shrunk. */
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
  /** How many of its uploads an undo has taken off the site. */
  removed: number;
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
  /** As the site has named it, once it is there. */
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
  /** A sheet, a sidecar or the person has given it words. */
  hasGivenWords: boolean;
  awaitsConfirming?: boolean;
  /** It is left out, and can be included. */
  isHeldBack: boolean;
  /** What undoing has done to its upload. */
  undo?: UndoState;
  problem?: ProblemData;
};

/** An import as a person sees it. */
export class Progress {
  readonly #parts: ProgressParts;
  readonly #sentBytes = new Map<number, number>();
  readonly #queued = new Set<number>();
  readonly #baselines = new Map<number, { at: number; bytesLeft: number }>();

  constructor(parts: ProgressParts, onChange: () => void) {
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

  noteQueued(importId: number, isQueued: boolean): void {
    if (isQueued) this.#queued.add(importId);
    else this.#queued.delete(importId);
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
    const sending = journal.files.next('sending', -1).map(({ changeId = 0 }) => changeId);
    const onTheWay = sending.reduce((total, id) => total + (this.#sentBytes.get(id) ?? 0), 0);
    const isUnanswered = sending.length > 0 && sending.every((id) => writes.stored.statusOf(id) === 'uncertain');
    const isComparing = sum('files', 'prepared') > 0 && sum('files', 'new', 'sending') === 0;
    const waitsFor = this.#queued.has(journal.id)
      ? 'other_import'
      : isUnanswered
        ? 'answer'
        : isComparing
          ? 'comparing'
          : undefined;
    const { article, link } = (details.choices.gallery && journal.notes.last('placed')) ?? {};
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
      waitsFor: isRunning && !problem ? waitsFor : undefined,
      heldBack: Object.fromEntries(
        Object.entries(HELD_BACK).map(([kind, { code }]) => [kind, withProblem(code)]),
      ) as ImportView['heldBack'],
      isArranged: journal.files.isArranged,
      table:
        details.state === 'draft'
          ? {
              files: journal.files.count({ onTable: true }),
              withoutAlt: media?.captionParts.includes('alt') ? journal.files.count({ withoutAlt: true }) : undefined,
            }
          : undefined,
      gallery: article && { article, link },
      captionsToConfirm: details.captionWriteId
        ? (countByStatus(writes.stored, details.captionWriteId).pending ?? 0)
        : 0,
      needWebSize: withProblem('needs_web_size'),
      lackSizes: withProblem('sizes_missing'),
      suspectedTwins: journal.notes.count('suspected_twin'),
      maxUploadBytes: likelyUploadLimit(connection) ?? null,
      captionPartsNotStored: journal.files.captionParts().filter((part) => !media?.captionParts.includes(part)),
      filesWithoutRow: details.sheet ? sum('withoutRow', ...toSend, 'duplicate', 'failed') : 0,
      unmatchedRows: journal.notes.count('unmatched_row'),
      placed: journal.notes.count('placed'),
      notPlaced: journal.notes.count('not_placed'),
      removed: details.writeId ? removedUploads(this.#parts.store, details.writeId) : 0,
      undo: details.undoWriteId ? countByStatus(writes.stored, details.undoWriteId) : undefined,
    };
  }

  file(journal: Journal, file: ImportFile): FileView {
    const { store, writes } = this.#parts;
    const { id, name, status, bytes, prepared, storageId, notStored, problem, proposal } = file;
    const proposed = proposal && writes.stored.statusOf(proposal.changeId);
    const copies = file.twin ? [] : journal.files.copiesOf(file);
    return {
      id,
      name,
      status,
      bytes,
      sentBytes: this.#sentBytes.get(file.changeId ?? 0),
      sha256: prepared?.file.sha256,
      uploadName: file.siteName ?? (status === 'imported' ? prepared?.file.name : undefined),
      mimeType: prepared?.file.mimeType,
      adjustments: prepared?.adjustments ?? [],
      caption: captionOf(file, copies),
      takenAt: prepared?.takenAt ?? file.sidecar?.takenAt,
      sheetRow: file.rows?.[0]?.row,
      sameAs: file.twin?.name,
      storageId,
      notStored: notStored?.filter((part) => proposed !== 'applied' || !proposal?.parts.includes(part)),
      hasGivenWords: [file, ...copies].some((each) => Object.keys(givenWords(each)).length > 0),
      awaitsConfirming: proposed === 'pending' || undefined,
      isHeldBack: isHeldBack(problem?.code),
      undo: status === 'imported' && file.changeId ? undoStateOf(store, file.changeId) : undefined,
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
