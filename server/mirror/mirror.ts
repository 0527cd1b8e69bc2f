import { once } from 'node:events';
import { Problem, SiteUnavailable } from '../common/problem.ts';
import { atMost } from '../common/pacing/time-limit.ts';
import { SECOND } from '../common/time.ts';
import type { RecordId } from '../sites/contract/panel.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { readingTime } from '../sites/registry/record-copies.ts';
import { Listings } from './audit/listings.ts';
import { Observations } from './audit/observations.ts';
import { type Coverage, coverageOf } from './coverage.ts';
import { Contents } from './files/contents.ts';
import { Files } from './files/files.ts';
import type { FileNotes } from './files/notes.ts';
import { MirroredCopies } from './records/copies.ts';
import { Records } from './records/records.ts';
import { References } from './references/references.ts';
import { MirrorClosed, type MirrorFile } from './store/mirror-file.ts';
import { Sources } from './store/sources.ts';
import { Pace } from './sync/pace.ts';
import { EVERYTHING, type Scope, SiteSync } from './sync/site-sync.ts';
import type { SourceSync } from './sync/source-sync.ts';

const LONGEST_CATCH_UP = 20 * SECOND;
/** While a site is known to be down, it is tried behind the answer. */
const DOWN_FOR = 30 * SECOND;
const PROBE_WAIT = { down: 20, perhapsBack: 2 * SECOND };
/** So few records are read before an answer, even the first time. */
const WORTH_WAITING_FOR = 1000;

export type Question = Scope & {
  /** Waits for the whole sync, and throws where the site cannot be asked. */
  whole?: boolean;
  /** With `whole`: reads every record again, for what leaves no trace. */
  reread?: boolean;
  /** Ends the wait. The sync goes on. */
  signal?: AbortSignal;
};

export type MirrorStatus = Omit<Coverage, 'isCurrent'> & {
  /** `stopped` waits for a new login, and `offline` for the site. */
  state: 'syncing' | 'current' | 'offline' | 'stopped';
  bytes: number;
};

export interface MirrorParts {
  connection: Connection;
  file: MirrorFile;
  notes: FileNotes;
  lastBusyAt: () => number;
  onRecords: (panel: string, ids: RecordId[]) => void;
  onFiles: () => void;
  onProgress: () => void;
  onFault: (error: unknown) => void;
}

/** One site as Paneldesk last saw it. */
export class Mirror {
  readonly connection: Connection;
  readonly records: Records;
  readonly files: Files;
  readonly contents: Contents;
  readonly references: References;
  readonly listings: Listings;
  readonly observations: Observations;
  readonly copies: MirroredCopies;
  readonly syncs: SiteSync;
  readonly pace: Pace;
  readonly #parts: MirrorParts;
  readonly #closing = new AbortController();
  readonly #filling = new Map<SourceSync, Promise<void>>();
  #probing: Promise<boolean> | undefined;

  constructor(parts: MirrorParts) {
    const { connection, file, notes, lastBusyAt, onRecords } = (this.#parts = parts);
    const sources = new Sources(file);
    this.connection = connection;
    this.records = new Records(file, sources);
    this.files = new Files(file, sources, notes);
    this.contents = new Contents(connection, this.files);
    this.references = new References(file, this.records, connection.url);
    this.listings = new Listings(file);
    this.observations = new Observations(file);
    this.syncs = new SiteSync({ ...parts, sources, records: this.records, files: this.files });
    this.copies = new MirroredCopies({ file, sources, records: this.records, syncs: this.syncs, onRecords });
    this.pace = new Pace(lastBusyAt, this.#closing.signal);
  }

  get isOpen(): boolean {
    return this.#parts.file.isOpen;
  }

  status(): MirrorStatus {
    const { isCurrent: _, ...coverage } = this.coverage(EVERYTHING);
    const whileUp = coverage.isWhole ? 'current' : 'syncing';
    const state = this.connection.loginRefusal ? 'stopped' : coverage.problem ? 'offline' : whileUp;
    return { ...coverage, state, bytes: this.#parts.file.bytes };
  }

  coverage(scope: Scope, askedAt = Infinity): Coverage {
    return coverageOf(this.syncs.known(scope), askedAt, this.connection.health.problem);
  }

  /** Catches up with the site, and tells how far that went. Unless `whole` is asked for, a site that is down is no error. */
  async catchUp(question: Question): Promise<Coverage> {
    const askedAt = readingTime();
    const ended = question.signal ? [question.signal.aborted || once(question.signal, 'abort')] : [];
    if (question.whole) {
      const isDone = await this.pace.hurry(Promise.race([this.#syncWhole(question).then(() => 'done'), ...ended]));
      if (isDone !== 'done') throw notWhole(this.coverage(question));
    } else if (await this.#seemsUp()) {
      const work = this.#syncPromptly(question).catch(unlessUnavailable);
      await this.pace.hurry(atMost(LONGEST_CATCH_UP, Promise.race([work, ...ended])));
    }
    return this.coverage(question, askedAt);
  }

  /** Goes on with a pass until it has read everything, or the site refuses it. */
  fill(sync: SourceSync): Promise<void> {
    const work = async (): Promise<void> => {
      while (sync.isBehind) {
        await this.pace.turn(() => sync.readOn());
        // For what changed on the pages that had been read already.
        if (!sync.isBehind && !sync.source.state.problem) await this.pace.turn(() => sync.catchUp());
        this.#parts.onProgress();
      }
    };
    if (!this.#filling.has(sync)) {
      const filling = work().finally(() => this.#filling.delete(sync));
      this.#filling.set(sync, filling);
    }
    return this.#filling.get(sync)!;
  }

  close(): void {
    this.#closing.abort(new MirrorClosed());
    this.#parts.file.close();
  }

  async #syncWhole({ reread, ...scope }: Question): Promise<void> {
    if (this.connection.health.state === 'offline') await this.connection.requireUp();
    const syncs = await this.#askForChanges(await this.syncs.learn(scope, reread));
    if (reread) for (const sync of syncs) sync.reread();
    await Promise.all(syncs.map((sync) => this.fill(sync)));
    await this.records.index.update();
  }

  async #syncPromptly(scope: Scope): Promise<void> {
    const syncs = await this.#askForChanges(await this.syncs.learn(scope));
    const lacking = syncs.filter((sync) => !sync.isWhole);
    const filling = lacking.map((sync) => this.fill(sync).catch(this.#parts.onFault));
    const isNearlyWhole = ({ source, entries }: SourceSync): boolean =>
      (source.state.total ?? 0) - entries.count <= WORTH_WAITING_FOR;
    await Promise.all(filling.filter((_, at) => isNearlyWhole(lacking[at]!)));
  }

  async #askForChanges(syncs: SourceSync[]): Promise<SourceSync[]> {
    await Promise.all(syncs.map((sync) => sync.catchUp()));
    this.#parts.onProgress();
    return syncs;
  }

  async #seemsUp(): Promise<boolean> {
    const { state, checkedAt } = this.connection.health;
    if (state !== 'offline') return true;
    if (this.connection.loginRefusal) return false;
    const wait =
      this.#probing || Math.abs(Date.now() - checkedAt) < DOWN_FOR ? PROBE_WAIT.down : PROBE_WAIT.perhapsBack;
    this.#probing ??= this.connection
      .requireUp()
      .then(
        () => true,
        () => false,
      )
      .finally(() => (this.#probing = undefined));
    return (await atMost(wait, this.#probing)) === true;
  }
}

function unlessUnavailable(error: unknown): void {
  if (!(error instanceof SiteUnavailable)) throw error;
}

function notWhole({ held, total }: Coverage): Problem {
  return new Problem(
    'mirror_not_whole',
    `This needs the whole site, and Paneldesk has read ${held} of its ${total} records so far. It goes on reading: try again in a few minutes.`,
    { held, total },
  );
}
