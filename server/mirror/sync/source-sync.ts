import { batches } from '../../common/pacing/batches.ts';
import { gathering } from '../../common/pacing/gather.ts';
import { isRefusal, type Problem } from '../../common/problem.ts';
import { HOUR } from '../../common/time.ts';
import type { Copy, Feed, FeedSummary, Stamps } from '../../sites/contract/feed.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { readingTime } from '../../sites/registry/record-copies.ts';
import { type Entries, type Identified, storedId } from '../store/entries.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import { inSlices } from '../store/slices.ts';
import type { Pass, Source, Sources } from '../store/sources.ts';

const READ_AT_ONCE = 50;
/** More failures than this among the records of one request are the panel's, not a record's. */
const MAX_BROKEN = 5;
const FORBIDDEN = new Set<Problem['code']>(['not_permitted', 'panel_forbidden']);

/** The site's end of one source. */
export interface Origin<Item> {
  ask<Result>(question: (feed: Feed<Item>) => Promise<Result>): Promise<Result>;
  /** Leaves out what is gone. */
  read(ids: RecordId[]): Promise<Item[]>;
  /** Has the site describe it anew. */
  relearn(): Promise<void>;
  /** Told what was stored or dropped, if anything. */
  stored(ids: RecordId[]): Promise<void>;
}

/** Keeps one panel, or the files, equal to the site. Every step is stored as it ends, so a restart goes on from there. */
export class SourceSync<Item extends Identified = Identified> {
  readonly source: Source;
  readonly entries: Entries<Item>;
  readonly #file: MirrorFile;
  readonly #sources: Sources;
  readonly #origin: Origin<Item>;
  readonly #catchUp = gathering({ lanes: 1, size: Infinity }, async (_askers: void[]) => {
    await this.#noting(() => this.#askForChanges());
    return [];
  });
  /** When this process last asked what had changed, with whatever result. */
  triedAt: number | undefined;
  /** By `readingTime`, the last such question that the site answered. */
  answeredAt = 0;
  #reading: Promise<void> | undefined;
  #isRereading = false;

  constructor(file: MirrorFile, sources: Sources, source: Source, entries: Entries<Item>, origin: Origin<Item>) {
    this.#file = file;
    this.#sources = sources;
    this.source = source;
    this.entries = entries;
    this.#origin = origin;
  }

  get isWhole(): boolean {
    return this.source.state.passedAt !== undefined;
  }

  /** It has a pass to finish that should not wait for its turn in the rotation. */
  get isBehind(): boolean {
    return !this.source.state.problem && (!this.isWhole || this.#isRereading);
  }

  reread(): void {
    this.restart(true);
    this.#isRereading = true;
  }

  /** Takes in what has changed. Those who ask together share a request, which leaves after they asked. */
  catchUp(): Promise<void> {
    return this.#catchUp();
  }

  /** Reads the next page of the pass that is under way, or the first of a new one. */
  readOn(): Promise<void> {
    return (this.#reading ??= this.#noting(() => this.#readPage()).finally(() => (this.#reading = undefined)));
  }

  /** Starts a pass over everything. Unless `isWhole`, what is held does not count as all until that ends. */
  restart(isWhole: boolean): void {
    const passedAt = isWhole ? this.source.state.passedAt : undefined;
    this.#sources.update(this.source, { pass: { startedAt: readingTime() }, passedAt });
  }

  async dropAll(): Promise<void> {
    const now = readingTime();
    for (let ids; (ids = this.entries.unreadSince(now, 1000)).length > 0;) await this.#store([], now, undefined, ids);
  }

  /** Reads these by id, and drops those that are gone. */
  async recheck(ids: RecordId[]): Promise<void> {
    for (const run of batches(ids, READ_AT_ONCE)) await this.#recheck(run);
  }

  /** A refusal is kept with the source, for answers to name. Anything else is thrown. */
  async #noting(step: () => Promise<void>): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!isRefusal(error) || !this.#file.isOpen) throw error;
      const isForbidden = FORBIDDEN.has(error.code);
      if (isForbidden) await this.dropAll();
      const anew = isForbidden && { passedAt: undefined, pass: undefined, mark: undefined, total: undefined };
      this.#sources.update(this.source, { problem: error.toJSON(), ...anew });
    }
  }

  async #askForChanges(): Promise<void> {
    const [askedAt, seen] = [readingTime(), new Set<RecordId>()];
    const checkedAt = (this.triedAt = Date.now());
    const { mark, outline: known, panel, pass } = this.source.state;
    const summary: FeedSummary = await this.#origin.ask((feed) => feed.catchUp(this.#copy(askedAt, seen), mark));
    const { total, unseen, outline = known } = summary;
    if (known !== undefined && outline !== known) {
      await this.#origin.relearn();
      this.restart(false);
    } else if (total !== undefined && seen.size >= total && panel === this.source.state.panel) {
      await this.#finish(askedAt, pass);
    }
    this.#sources.update(this.source, {
      mark: summary.mark,
      total,
      unseen,
      outline,
      checkedAt,
      problem: undefined,
    });
    this.answeredAt = askedAt;
  }

  async #readPage(): Promise<void> {
    if (!this.source.state.pass) this.restart(true);
    const pass = this.source.state.pass!;
    const cursor = await this.#origin.ask((feed) => feed.readPage(this.#copy(readingTime()), pass.cursor));
    if (this.source.state.pass !== pass) return;
    // What a site shows only in part cannot be told from what is gone.
    if (cursor === undefined) await this.#finish(this.source.state.total === undefined ? 0 : pass.startedAt, pass);
    else this.#sources.update(this.source, { pass: { ...pass, cursor } });
  }

  /** A list can miss what exists, so whatever it did not show is asked for by its id before it is dropped. */
  async #finish(startedAt: number, ending: Pass | undefined): Promise<void> {
    const since = Math.min(startedAt, readingTime());
    for (let ids; (ids = this.entries.unreadSince(since, READ_AT_ONCE)).length > 0;) await this.#recheck(ids);
    this.entries.forgetDeletionsBefore(since - HOUR);
    if (this.source.state.pass !== ending) return;
    this.#sources.update(this.source, { pass: undefined, passedAt: Date.now() });
    this.#isRereading = false;
  }

  #copy(askedAt: number, seen = new Set<RecordId>()): Copy<Item> {
    return {
      isWhole: this.isWhole,
      count: () => this.entries.count,
      tally: (range) => this.entries.tally(range),
      stamps: (range) => this.entries.stamps(range),
      keep: (items, stamps) => {
        for (const { id } of items) seen.add(storedId(id));
        return this.#store(items, askedAt, stamps);
      },
      drop: (ids) => this.#store([], askedAt, undefined, ids),
      recheck: (ids) => this.recheck(ids),
    };
  }

  /** Halves the list until the record that breaks the site stands alone. */
  async #recheck(ids: RecordId[], broken: RecordId[] = []): Promise<void> {
    const askedAt = readingTime();
    let items: Item[];
    try {
      items = await this.#origin.read(ids);
    } catch (error) {
      if (!isRefusal(error) || FORBIDDEN.has(error.code) || broken.length >= MAX_BROKEN) throw error;
      if (ids.length > 1) for (const half of batches(ids, Math.ceil(ids.length / 2))) await this.#recheck(half, broken);
      else this.#file.transaction(() => this.entries.markBroken(ids[0]!, askedAt));
      if (ids.length === 1) broken.push(...ids);
      return;
    }
    const found = new Set(items.map(({ id }) => storedId(id)));
    const gone = ids.filter((id) => !found.has(storedId(id)));
    await this.#store(items, askedAt, undefined, gone);
  }

  async #store(items: Item[], askedAt: number, stamps: Stamps = new Map(), gone: RecordId[] = []): Promise<void> {
    const { entries } = this;
    const shown = new Set(items.map(({ id }) => storedId(id)));
    const changed: RecordId[] = [];
    function* steps(): Generator<unknown> {
      for (const item of items) yield entries.keep(item, askedAt, stamps.get(Number(item.id))) && changed.push(item.id);
      for (const [id, stamp] of stamps) yield shown.has(id) || (entries.drop(id, askedAt, stamp) && changed.push(id));
      for (const id of gone) yield entries.drop(id, askedAt) && changed.push(id);
    }
    await inSlices(this.#file, steps());
    if (changed.length > 0) await this.#origin.stored(changed);
  }
}
