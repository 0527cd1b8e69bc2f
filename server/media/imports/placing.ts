import PQueue from 'p-queue';
import type { JsonObject } from '../../common/json.ts';
import { isRefusal, Problem } from '../../common/problem.ts';
import type { MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { Change } from '../../writes/model/change.ts';
import type { Planner } from '../../writes/plan/planner.ts';
import { appliedInsert, outstandingChangeOfField, outstandingInsert } from '../../writes/store/file-queries.ts';
import { foldLoosely } from '../../common/loose-fold.ts';
import type { ImportChoices } from './choices.ts';
import type { ImportFile } from './file-list.ts';
import type { Journal } from './journal.ts';
import type { Note } from './notes.ts';
import { addToWrite, type ImportParts } from './parts.ts';
import { findTarget, newGalleryValues, recordTitled, type Target } from './targets.ts';
import { reasonOf } from './uploads.ts';

type Gallery = NonNullable<ImportChoices['gallery']>;

/** Files that go into one field of one record. */
type Placement = {
  note: Note;
  panel: string;
  field?: string;
  id?: RecordId;
  title?: string;
  values?: Gallery['values'];
  isGallery?: true;
  files: RecordId[];
};

type PlacingParts = Pick<ImportParts, 'sites' | 'store' | 'writes'>;

function galleryPlacement(gallery: Gallery, files: ImportFile[], hasSheet: boolean): Placement {
  const order = gallery.order ?? (hasSheet ? 'sheet' : 'time');
  const row = (file: ImportFile): number => (order === 'sheet' && file.rows?.[0]?.place) || Number.MAX_SAFE_INTEGER;
  const time = (file: ImportFile): string => (order !== 'name' && file.prepared?.takenAt) || '9';
  const pictures = files
    .filter((file) => file.prepared?.file.mimeType.startsWith('image/'))
    .sort((a, b) => row(a) - row(b) || time(a).localeCompare(time(b), 'en'));
  const note = { place: `${gallery.panel}: ${gallery.title ?? gallery.id}` };
  return { ...gallery, note, isGallery: true, files: pictures.map((file) => file.storageId as RecordId) };
}

export function sheetPlacements({ sheet }: ImportChoices, files: ImportFile[]): Placement[] {
  const wishes = files
    .flatMap((file) => (file.rows ?? []).flatMap(({ attach, ...at }) => (attach ? [{ ...at, file, attach }] : [])))
    .sort((a, b) => a.place - b.place);
  const placements = new Map<string, Placement>();
  for (const { file, row, attach } of wishes) {
    const [panel, field] = [attach.panel || (sheet?.panel ?? ''), attach.field || sheet?.field];
    const key = foldLoosely(JSON.stringify([panel, attach.record, field]));
    const note = { row, file: file.name, place: `${panel} ${attach.record}` };
    const placement: Placement = placements.get(key) ?? { note, panel, field, id: attach.record, files: [] };
    placement.files.push(file.storageId as RecordId);
    placements.set(key, placement);
  }
  return [...placements.values()];
}

/** Puts an import's files into records. Run again, it adds only what is not there yet. */
export class Placing {
  readonly #parts: PlacingParts;
  readonly #journal: Journal;
  readonly #signal: AbortSignal;
  readonly #connection: Connection;

  constructor(parts: PlacingParts, journal: Journal, signal: AbortSignal) {
    [this.#parts, this.#journal, this.#signal] = [parts, journal, signal];
    this.#connection = parts.sites.get(journal.read().siteId);
  }

  async run(): Promise<void> {
    const { choices } = this.#journal.read();
    if (!choices.gallery && !choices.sheet) return;
    await this.#waitForSending();
    const files = [...this.#journal.files.each('imported', 'duplicate')].filter((file) => file.storageId !== undefined);
    const placements = sheetPlacements(choices, files);
    if (choices.gallery) placements.push(galleryPlacement(choices.gallery, files, Boolean(choices.sheet)));
    const queue = new PQueue({ concurrency: this.#connection.site.pace.lanes });
    const wanted = placements.filter((placement) => placement.files.length > 0);
    const results = await Promise.allSettled(wanted.map((placement) => queue.add(() => this.#place(placement))));
    const outcomes = results.map((result) => {
      if (result.status === 'fulfilled') return result.value;
      if (!isRefusal(result.reason)) throw result.reason;
      return result.reason;
    });
    await this.#waitForSending();
    this.#journal.notes.clear('placed', 'not_placed');
    for (const [at, outcome] of outcomes.entries()) {
      const change = typeof outcome === 'number' ? this.#parts.writes.stored.change(outcome) : undefined;
      const problem = (outcome instanceof Problem ? outcome : change && shortfallOf(change))?.toJSON();
      this.#journal.notes.add(problem ? 'not_placed' : 'placed', {
        ...wanted[at]?.note,
        link: change?.result.link,
        problem,
      });
    }
  }

  async #waitForSending(): Promise<void> {
    const { writes } = this.#parts;
    const { writeId } = this.#journal.read();
    if (writeId) await writes.waitForSending([writeId], this.#signal);
    this.#signal.throwIfAborted();
    const obstacle = writeId && writes.obstacle(this.#connection.id);
    if (obstacle) throw obstacle;
  }

  get #writeId(): number {
    return this.#journal.read().writeId ?? 0;
  }

  /** Answers the id of the change that does it, or nothing where the record has the files already. */
  async #place(placement: Placement): Promise<number | undefined> {
    this.#signal.throwIfAborted();
    const target = await findTarget(this.#connection, placement, { galleryOnly: placement.isGallery, access: 'write' });
    const { panel, field } = target;
    const planner = this.#parts.writes.planner(this.#connection, { access: 'write' });
    const files = [...new Set(placement.files)];
    const id = placement.id ?? (await this.#galleryTitled(target, placement.title as string));
    if (id === undefined) {
      const outstanding = outstandingInsert(this.#parts.writes.stored, this.#writeId);
      if (outstanding) return outstanding.id;
      const values = newGalleryValues(target, placement);
      await planner.insert(panel.address, { ...values, ...(await this.#valueFor(target, files)) });
    } else {
      const outstanding = outstandingChangeOfField(
        this.#parts.writes.stored,
        this.#writeId,
        recordKey(panel, id),
        field.name,
      );
      if (outstanding) return outstanding.id;
      if (!(await this.#planUpdate(planner, target, id, files))) return undefined;
    }
    await planner.finish();
    this.#signal.throwIfAborted();
    return addToWrite(this.#parts, this.#journal, planner)[0];
  }

  async #planUpdate(planner: Planner, target: Target, id: RecordId, files: RecordId[]): Promise<boolean> {
    const { panel, field } = target;
    const present = (await planner.view(panel, id)).record.values[field.name];
    if (field.type === 'html' && typeof present !== 'string') {
      throw new Problem('not_readable', `"${field.label}" cannot be read exactly, so no gallery was added to it.`, {
        field: field.label,
      });
    }
    const value = await this.#valueFor(target, files, present);
    if (value) await planner.update(panel.address, id, value);
    return value !== undefined;
  }

  async #valueFor({ field }: Target, files: RecordId[], present?: unknown): Promise<JsonObject | undefined> {
    if (field.type === 'file' && files.length > 1) {
      throw new Problem(
        'one_file_only',
        `Several rows put a file in "${field.label}" of this record, which holds one. Keep one row.`,
        { field: field.label },
      );
    }
    if (field.type !== 'html') {
      const held = new Set([present].flat().map(String));
      const added = files.filter((id) => !held.has(String(id)));
      return added.length > 0 ? { [field.name]: field.type === 'file' ? added[0] : added } : undefined;
    }
    const text = typeof present === 'string' ? present : '';
    const items = new Map(
      (await this.#connection.use((site) => site.media.read(files))).map((item) => [String(item.id), item]),
    );
    const isShown = ({ url, pageUrl }: MediaItem): boolean =>
      [url, pageUrl].some((each) => each && (text.includes(each) || text.includes(each.replaceAll('&', '&amp;'))));
    const added = files.flatMap((id) => items.get(String(id)) ?? []).filter((item) => !isShown(item));
    const markup = added.length > 0 && this.#connection.site.media.galleryMarkup?.(added);
    return markup ? { [field.name]: text ? `${text}\n\n${markup}` : markup } : undefined;
  }

  async #galleryTitled({ panel }: Target, title: string): Promise<RecordId | undefined> {
    const made = appliedInsert(this.#parts.writes.stored, this.#writeId);
    return made ? made.result.id : recordTitled(this.#connection, panel, title);
  }
}

function shortfallOf(change: Change): Problem | undefined {
  if (change.status === 'pending') {
    return new Problem(
      'waits_for_approval',
      'Saving this record could clear other fields, so it waits for you among the approvals.',
    );
  }
  if (change.status !== 'applied') return reasonOf(change);
  const fields = change.result.discrepancies
    ?.filter(({ field, kind }) => kind === 'cleared' || (kind === 'ignored' && field in change.plan.after))
    .map(({ field }) => field);
  if (!fields?.length) return undefined;
  return new Problem('not_stored_as_asked', `The site did not keep ${fields.join(', ')} as asked. See the history.`, {
    fields,
  });
}
