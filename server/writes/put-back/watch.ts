import type { Topic } from '../../common/events.ts';
import { breather } from '../../common/pacing/breather.ts';
import { Problem } from '../../common/problem.ts';
import { DAY } from '../../common/time.ts';
import type { RecordNews } from '../../mirror/mirrors.ts';
import type { RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteServices } from '../context.ts';
import { appliedSince, isBeingChanged, notePutBack, recordsChangedSince } from '../store/history/put-back.ts';
import type { WriteReader } from '../store/write-reader.ts';
import { type Edit, lostEdits } from './lost-edits.ts';

const WATCHED_FOR = 7 * DAY;

type Watched = { siteId: number; panel: string; id: RecordId; key: string };

export function lostIn(writes: WriteReader, siteId: number, key: string, record: SiteRecord | undefined): Edit[] {
  if (!record || record.trashed) return [];
  return lostEdits(appliedSince(writes, siteId, key, Date.now() - WATCHED_FOR), record.values);
}

/** Compares each record that the mirror finds changed with what was applied to it in the last week. */
export class PutBackWatch {
  readonly #services: Pick<WriteServices, 'store' | 'events' | 'log' | 'mirrors'>;
  readonly #writes: WriteReader;
  readonly #waiting = new Map<string, Watched>();
  /** A change that is on its way may be the cause, so these wait until its outcome is known. */
  readonly #inDoubt = new Map<string, Watched>();
  #looking: Promise<void> | undefined;

  constructor(services: Pick<WriteServices, 'store' | 'events' | 'log' | 'mirrors'>, writes: WriteReader) {
    this.#services = services;
    this.#writes = writes;
    services.mirrors.on('changed', this.#hearOfRecords);
    services.events.on('changed', this.#hearOfWrites);
  }

  /** Resolves once all that the mirror has told has been looked at. */
  async idle(): Promise<void> {
    await this.#looking;
  }

  async close(): Promise<void> {
    this.#services.mirrors.off('changed', this.#hearOfRecords);
    this.#services.events.off('changed', this.#hearOfWrites);
    await this.idle();
  }

  readonly #hearOfRecords = ({ siteId, panel, ids }: RecordNews): void => {
    const { mirrors, store } = this.#services;
    const held = mirrors
      .of(siteId)
      .records.panels()
      .find(({ address }) => address.panel === panel);
    if (!held) return;
    const byKey = new Map(ids.map((id) => [recordKey(held, id), id]));
    for (const key of recordsChangedSince(store, siteId, [...byKey.keys()], Date.now() - WATCHED_FOR))
      this.#waiting.set(`${siteId} ${key}`, { siteId, panel, id: byKey.get(key)!, key });
    this.#wake();
  };

  readonly #hearOfWrites = (topic: Topic): void => {
    if (topic !== 'writes') return;
    for (const [name, watched] of this.#inDoubt) this.#waiting.set(name, watched);
    this.#inDoubt.clear();
    this.#wake();
  };

  #wake(): void {
    if (this.#waiting.size > 0) this.#looking ??= this.#lookAtWaiting();
  }

  async #lookAtWaiting(): Promise<void> {
    const breathe = breather();
    for (const [name, watched] of this.#waiting) {
      // First, so that nothing is read from within the transaction that brought the news.
      await breathe();
      this.#waiting.delete(name);
      try {
        if (isBeingChanged(this.#services.store, watched.siteId, watched.key)) this.#inDoubt.set(name, watched);
        else this.#lookAt(watched);
      } catch (error) {
        if (!(error instanceof Problem)) this.#services.log.fault('looking for changes that were put back', error);
      }
    }
    this.#looking = undefined;
  }

  #lookAt({ siteId, panel, id, key }: Watched): void {
    const { mirrors, store, events } = this.#services;
    const lost = lostIn(this.#writes, siteId, key, mirrors.of(siteId).records.get(panel, id)?.record);
    const changeIds = lost.map(({ change }) => change.id);
    if (notePutBack(store, siteId, key, changeIds)) events.changed('writes');
  }
}
