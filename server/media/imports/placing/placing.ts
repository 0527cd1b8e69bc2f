import PQueue from 'p-queue';
import type { Json, JsonObject } from '../../../common/json.ts';
import { isRefusal, Problem } from '../../../common/problem.ts';
import type { RecordId } from '../../../sites/contract/panel.ts';
import { galleryEditBetween, sameValue } from '../../../sites/contract/values.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import { recordKey } from '../../../sites/registry/record-copies.ts';
import type { Change } from '../../../writes/model/change.ts';
import type { Planner } from '../../../writes/plan/planner.ts';
import { appliedInsert, outstandingChangeOfField, outstandingInsert } from '../../../writes/store/file-queries.ts';
import { foldLoosely } from '../../../common/loose-fold.ts';
import { withCredit } from '../../captions/words.ts';
import type { ImportChoices } from '../journal/choices.ts';
import type { ImportFile } from '../journal/file-list.ts';
import { captionOf } from '../journal/file-words.ts';
import { galleryOrder } from './gallery-order.ts';
import type { Journal } from '../journal/journal.ts';
import type { Note } from '../journal/notes.ts';
import { addToWrite, type MediaServices } from '../parts.ts';
import { findTarget, isDraft, newGalleryValues, recordTitled, type Target } from './targets.ts';
import { reasonOf } from '../run/uploads.ts';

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

export type PlacingParts = Pick<MediaServices, 'sites' | 'store' | 'writes'>;

/** A picture that has copies stands where the first of them does. */
function galleryPlacement(gallery: Gallery, files: ImportFile[]): Placement {
  const pictures = files.filter((file) => file.prepared?.file.mimeType.startsWith('image/'));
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

/** What the field holds now. A text that takes a gallery must be known whole. */
export async function presentValue(
  planner: Planner,
  { panel, field }: Target,
  id: RecordId,
): Promise<Json | undefined> {
  const present = (await planner.view(panel, id)).record.values[field.name];
  if (field.type !== 'html' || typeof present === 'string') return present;
  throw new Problem('not_readable', `"${field.label}" cannot be read exactly, so no gallery was added to it.`, {
    field: field.label,
  });
}

/** Puts an import's files into records. Run again, it adds only what is not there yet. */
export class Placing {
  readonly #parts: PlacingParts;
  readonly #journal: Journal;
  readonly #signal: AbortSignal;
  readonly #connection: Connection;
  readonly #credits = new Map<string, string | undefined>();

  constructor(parts: PlacingParts, journal: Journal, signal: AbortSignal) {
    [this.#parts, this.#journal, this.#signal] = [parts, journal, signal];
    this.#connection = parts.sites.get(journal.read().siteId);
  }

  async run(): Promise<void> {
    const { choices } = this.#journal.read();
    if (!choices.gallery && !choices.sheet) return;
    await this.#waitForSending();
    const files = this.#journal.files
      .inOrder(choices, { statuses: ['imported', 'duplicate'] })
      .flatMap((id) => this.#journal.files.get(id) ?? [])
      .filter((file) => file.storageId !== undefined);
    for (const file of files.filter(({ twin }) => !twin))
      this.#credits.set(String(file.storageId), captionOf(file, this.#journal.files.copiesOf(file)).copyright);
    const placements = sheetPlacements(choices, files);
    if (choices.gallery) placements.push(galleryPlacement(choices.gallery, files));
    const queue = new PQueue({ concurrency: this.#connection.pace.lanes });
    const wanted = placements.filter((placement) => placement.files.length > 0);
    const results = await Promise.allSettled(wanted.map((placement) => queue.add(() => this.#place(placement))));
    const outcomes = results.map((result) => {
      if (result.status === 'fulfilled') return result.value;
      if (!isRefusal(result.reason)) throw result.reason;
      return result.reason;
    });
    await this.#waitForSending();
    const gallery = wanted.find(({ isGallery }) => isGallery);
    const article = gallery && (await this.#articleOf(gallery));
    this.#journal.notes.clear('placed', 'not_placed');
    for (const [at, outcome] of outcomes.entries()) {
      const change = typeof outcome === 'number' ? this.#parts.writes.stored.change(outcome) : undefined;
      const problem = (outcome instanceof Problem ? outcome : change && shortfallOf(change))?.toJSON();
      this.#journal.notes.add(problem ? 'not_placed' : 'placed', {
        ...wanted[at]?.note,
        link: change?.result.link,
        ...(wanted[at] === gallery && article),
        problem,
      });
    }
  }

  async #articleOf(gallery: Placement): Promise<Pick<Note, 'article' | 'link'> | undefined> {
    try {
      const target = await findTarget(this.#connection, gallery, { galleryOnly: true, access: 'write' });
      const id = gallery.id ?? (await this.#galleryTitled(target, gallery.title as string));
      const record = id === undefined ? id : (await this.#connection.read(target.panel, [id])).get(String(id));
      if (!record) return undefined;
      return {
        link: record.link,
        article: { id: record.id, title: record.title, isDraft: isDraft(target.panel, record) },
      };
    } catch (error) {
      if (isRefusal(error)) return undefined;
      throw error;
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
    const value = await this.#valueFor(target, files, await presentValue(planner, target, id));
    if (value) await planner.update(target.panel.address, id, value, { origin: 'edited' });
    return value !== undefined;
  }

  async #valueFor({ field }: Target, files: RecordId[], present?: Json): Promise<JsonObject | undefined> {
    if (field.type === 'file' && files.length > 1) {
      throw new Problem(
        'one_file_only',
        `Several rows put a file in "${field.label}" of this record, which holds one. Keep one row.`,
        { field: field.label },
      );
    }
    if (field.type === 'file')
      return String(present as RecordId) === String(files[0]) ? undefined : { [field.name]: files[0] };
    const galleries = field.type === 'html' ? this.#connection.site.media.textGalleries : undefined;
    const text = typeof present === 'string' ? present : '';
    const held = galleries?.read(text, files) ?? (Array.isArray(present) ? (present as RecordId[]) : []);
    const order = galleryOrder(held, files, this.#journal.files.isArranged);
    if (sameValue(order.map(String), held.map(String))) return undefined;
    if (!galleries) return { [field.name]: { ...galleryEditBetween(held, order), remove: [] } };
    const value = await galleries.write(text, order, (item) =>
      withCredit({ ...item, copyright: this.#credits.get(String(item.id)) }),
    );
    return value === text ? undefined : { [field.name]: value };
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
