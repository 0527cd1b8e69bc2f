import type { FaultLog } from '../../common/log.ts';
import { Problem } from '../../common/problem.ts';
import { DAY } from '../../common/time.ts';
import type { Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import { type DatedRecord, readingTime, type RecordCopies } from '../../sites/registry/record-copies.ts';
import type { Entries } from '../store/entries.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import { copiesName, type Sources } from '../store/sources.ts';
import type { SiteSync } from '../sync/site-sync.ts';
import type { HeldRecord, Records } from './records.ts';

const UNFOLLOWED_KEPT_FOR = 30 * DAY;

interface CopyParts {
  file: MirrorFile;
  sources: Sources;
  records: Records;
  syncs: SiteSync;
  onRecords: (panel: string, ids: RecordId[]) => void;
}

/** Whatever Paneldesk reads or writes goes into the mirror too, so the mirror is also where the last reading is found. */
export class MirroredCopies implements RecordCopies {
  readonly #parts: CopyParts;

  constructor(parts: CopyParts) {
    this.#parts = parts;
  }

  keep(panel: Panel, records: SiteRecord[], askedAt = readingTime()): void {
    this.#change(panel, (entries) => records.filter((record) => entries.keep(record, askedAt)).map(({ id }) => id));
  }

  forget(panel: Panel, id: RecordId): void {
    const now = readingTime();
    this.#change(panel, (entries) => (entries.drop(id, now) ? [id] : []));
    for (const source of this.#parts.sources.holding(panel.schema.collection))
      this.#parts.records.entriesOf(source).drop(id, now);
  }

  find(panel: Panel, id: RecordId): DatedRecord | undefined {
    const { sources, records } = this.#parts;
    const readings = sources.holding(panel.schema.collection).flatMap(({ name }) => records.get(name, id) ?? []);
    return readings.sort((a, b) => b.readAt - a.readAt)[0];
  }

  sample(count: number): HeldRecord[] {
    return this.#parts.records.sample(count);
  }

  #change(panel: Panel, change: (entries: Entries<SiteRecord>) => RecordId[]): void {
    const { file, syncs, onRecords } = this.#parts;
    const sync = syncs.following(panel);
    const entries = sync?.entries ?? this.unfollowed(panel.schema.collection);
    const changed = file.transaction(() => {
      const now = readingTime();
      for (const id of sync ? [] : entries.unreadSince(now - UNFOLLOWED_KEPT_FOR, 100)) entries.drop(id, now);
      return change(entries);
    });
    if (sync && changed.length > 0) onRecords(panel.address.panel, changed);
  }

  /** Records that were read through some other page than a panel's own. No sync follows them. */
  unfollowed(collection: string): Entries<SiteRecord> {
    const { sources, records } = this.#parts;
    return records.entriesOf(sources.named(copiesName(collection), { collection }));
  }
}

/** A fault of the mirror must not fail the read or the write that only passes something on to it. */
export function copiesIn(mirror: () => { copies: RecordCopies }, log: FaultLog): RecordCopies {
  function attempt<Result>(use: (copies: RecordCopies) => Result): Result | undefined {
    try {
      return use(mirror().copies);
    } catch (error) {
      if (!(error instanceof Problem)) log.fault('keeping a record in the mirror', error);
      return undefined;
    }
  }
  return {
    keep: (...reading) => attempt((copies) => copies.keep(...reading)),
    forget: (panel, id) => attempt((copies) => copies.forget(panel, id)),
    find: (panel, id) => attempt((copies) => copies.find(panel, id)),
    sample: (count) => attempt((copies) => copies.sample(count)) ?? [],
  };
}
