import type { Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { PlannedChange } from '../model/change.ts';
import { toRecordId } from '../model/placeholders.ts';
import { recordNotFound, type RecordView, type RecordViews, withChange } from './record-views.ts';

/** A record that was read from the site for this write. */
export interface FreshRecord {
  record: SiteRecord;
  askedAt: number;
  arrivedAt: number;
}

/** The records that one write is planned on, each read once. */
export class LoadedRecords {
  readonly fresh = new Map<string, FreshRecord>();
  readonly #views: RecordViews;
  readonly #mayUseCopies: boolean;
  readonly #loaded = new Map<string, RecordView | undefined>();
  readonly #revisions = new Map<string, string>();

  constructor(views: RecordViews, mayUseCopies: boolean) {
    this.#views = views;
    this.#mayUseCopies = mayUseCopies;
  }

  /** Reads many records in one go, ahead of changing them one by one. `needed` are the only fields that those changes rest on. */
  async preload(panel: Panel, ids: RecordId[], needed?: string[]): Promise<void> {
    const wanted = [...new Set(ids.map(toRecordId))].filter((id) => !this.#loaded.has(recordKey(panel, id)));
    for (const id of wanted) this.#revisions.set(recordKey(panel, id), this.#views.revision(recordKey(panel, id)));
    const askedAt = performance.now();
    const views = await this.#views.load(panel, wanted, this.#mayUseCopies, needed);
    for (const id of wanted) {
      const view = views.get(String(id));
      this.#loaded.set(recordKey(panel, id), view);
      if (view?.stored && !view.copiedAt)
        this.fresh.set(view.key, { record: view.stored, askedAt, arrivedAt: performance.now() });
    }
  }

  /** Takes a record that the caller has just read from the site. */
  adopt(panel: Panel, stored: SiteRecord): RecordView {
    const view = this.#views.of(panel, stored.id, stored);
    this.#revisions.set(view.key, this.#views.revision(view.key));
    this.#loaded.set(view.key, view);
    return view;
  }

  async view(panel: Panel, id: RecordId): Promise<RecordView> {
    await this.preload(panel, [id]);
    const view = this.#loaded.get(recordKey(panel, id));
    if (!view) throw recordNotFound(panel, id);
    return view;
  }

  /** The write's later changes to the record are planned on top of this one. */
  buildOn(view: RecordView, plan: PlannedChange): void {
    this.#loaded.set(view.key, { ...view, record: withChange(view.record, plan, false) });
  }

  /** False once another call of the same agent has queued or settled a change to one of them. */
  areCurrent(): boolean {
    return [...this.#revisions].every(([key, revision]) => this.#views.revision(key) === revision);
  }
}
