import { canonicalJson } from '../../common/json.ts';
import { asUnavailable, Problem, SiteUnavailable, toProblem } from '../../common/problem.ts';
import { MINUTE, SECOND } from '../../common/time.ts';
import type { Operation } from '../../sites/contract/operation.ts';
import type { SiteRecord } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import { type Change, IN_DOUBT, statusIn } from '../model/change.ts';
import type { FreshRecord } from '../plan/loaded-records.ts';
import { readUnreadChanges } from '../review/replan.ts';
import { abandon } from '../transitions.ts';
import { isUnchangedApproval, markUncertain } from './outcomes.ts';
import { reconcileAll } from './reconcile.ts';
import { sendRecordChanges } from './send-records.ts';
import { sendSingleChanges } from './send-single.ts';

/** A record read for planning also serves for the check, if it is no older than this. */
const FRESH_MILLISECONDS = 20;
const LOOK_AHEAD = 300;
const RECONCILED_AT_ONCE = 100;

const READY = `SELECT id, kind, record_key AS recordKey FROM changes c WHERE status = 'approved' AND site_id = ?
  AND NOT EXISTS (SELECT 1 FROM dependencies d CROSS JOIN changes n ON n.id = d.needs WHERE d.change_id = c.id AND n.status != 'applied')
  ORDER BY decided_at, id LIMIT ${LOOK_AHEAD}`;

type Candidate = { id: number; kind: Operation['kind']; recordKey: string };

/** Changes that share this are sent one after the other. Inserts keep their order within a panel. */
function turnOf({ kind, recordKey }: Candidate): string {
  return kind === 'insert' ? `${recordKey.slice(0, recordKey.lastIndexOf('#'))}#new` : recordKey;
}

/** Changes that share this may go in one request, or after one check. */
function batchOf({ plan: { operation } }: Change, { site }: Connection): string | undefined {
  if (operation.kind === 'remove_file' && site.media.findsUsesTogether) return operation.kind;
  return 'address' in operation && operation.kind !== 'insert' ? canonicalJson(operation.address) : undefined;
}

/** Quick at first; slow later, since a site may lock out a login that keeps failing. */
function retryDelay(attempts: number): number {
  return attempts < 40 ? Math.min((SECOND * 2 ** attempts) / 4, 5 * SECOND) : MINUTE;
}

/** A site that fails even this, as WordPress does with its database down, is out of use whatever its error says. */
async function requireUp(connection: Connection): Promise<void> {
  await connection.use((site) =>
    site.ping().catch((error: unknown) => {
      throw error instanceof Problem ? asUnavailable(error) : error;
    }),
  );
}

/** Sends one site's approved changes in the order of their approval, and waits out its outages. */
export class Sender {
  readonly #parts: WriteContext;
  readonly #siteId: number;
  readonly #onProgress: () => void;
  readonly #busyTurns = new Set<string>();
  readonly #underWay = new Set<number>();
  readonly #running = new Set<Promise<void>>();
  #offered = new Map<string, FreshRecord>();
  #lastSendEnded = 0;
  #timer: NodeJS.Timeout | undefined;
  #attempts = 0;
  #isRecovering = false;
  readonly #stopping = new AbortController();
  /** Why nothing is being sent for now. */
  obstacle: Problem | undefined;

  constructor(parts: WriteContext, siteId: number, onProgress: () => void) {
    this.#parts = parts;
    this.#siteId = siteId;
    this.#onProgress = onProgress;
  }

  /** Tries now, also where the last try found the site down. */
  wake(justRead?: Map<string, FreshRecord>): void {
    if (justRead) this.#offered = justRead;
    this.obstacle = undefined;
    this.#pump();
  }

  /** Looks for the effects of uncertain changes, and reads the records of unread ones. */
  recover(): void {
    if (this.#isRecovering || this.#stopping.signal.aborted) return;
    this.#isRecovering = true;
    this.#track(async () => {
      try {
        const connection = this.#connection();
        this.markUnrecorded(this.obstacle?.message ?? '');
        if (this.obstacle || connection.health.state === 'offline') await requireUp(connection);
        const condition = `${statusIn(IN_DOUBT)} AND site_id = ? ORDER BY c.id DESC LIMIT ?`;
        const open = this.#parts.writes.where(condition, this.#siteId, RECONCILED_AT_ONCE).toReversed();
        await reconcileAll(this.#parts, connection, open, this.#stopping.signal);
        if (this.#stopping.signal.aborted) return;
        await readUnreadChanges(this.#parts, connection);
        this.obstacle = undefined;
      } finally {
        this.#isRecovering = false;
      }
    });
  }

  /** Changes whose outcome was never stored, because the process ended or the disk failed. */
  markUnrecorded(cause: string): void {
    const { store, writes } = this.#parts;
    const left = writes
      .where("status = 'sending' AND site_id = ?", this.#siteId)
      .filter(({ id }) => !this.#underWay.has(id));
    if (left.length > 0) store.durably(() => left.forEach((change) => markUncertain(this.#parts, change, cause)));
  }

  get isBusy(): boolean {
    return this.#running.size > 0;
  }

  /** Lets what is being sent finish. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    clearTimeout(this.#timer);
    await Promise.all(this.#running);
  }

  #connection(): Connection {
    return this.#parts.sites.get(this.#siteId);
  }

  #pump(): void {
    if (this.#stopping.signal.aborted) return;
    try {
      if (!this.obstacle) this.#startBatches();
      this.#scheduleRecovery();
    } catch (error) {
      this.#pause(error);
    }
  }

  #startBatches(): void {
    const candidates = this.#parts.store.all<Candidate>(READY, this.#siteId);
    if (candidates.length === 0) return;
    const connection = this.#connection();
    const { batchSize, lanes } = connection.site.pace;
    const freeLanes = lanes - this.#running.size;
    // Spread over the free lanes: the site works on each batch with one processor.
    const size = Math.min(batchSize, Math.ceil(candidates.length / Math.max(1, freeLanes)));
    const taken = new Set(this.#busyTurns);
    const batches: { key?: string; changes: Change[]; turns: string[] }[] = [];
    for (const candidate of candidates) {
      if (batches.length >= freeLanes && batches.every((batch) => !batch.key || batch.changes.length >= size)) break;
      const turn = turnOf(candidate);
      if (taken.has(turn)) continue;
      taken.add(turn);
      const change = this.#parts.writes.change(candidate.id);
      const key = batchOf(change, connection);
      let batch =
        key === undefined ? undefined : batches.find((open) => open.key === key && open.changes.length < size);
      if (!batch && batches.length < freeLanes) batches.push((batch = { key, changes: [], turns: [] }));
      batch?.changes.push(change);
      batch?.turns.push(turn);
    }
    for (const { changes, turns } of batches) this.#send(connection, changes, turns);
  }

  #send(connection: Connection, changes: Change[], turns: string[]): void {
    for (const turn of turns) this.#busyTurns.add(turn);
    for (const { id } of changes) this.#underWay.add(id);
    this.#track(async () => {
      const first = changes[0] as Change;
      try {
        if ('address' in first.plan.operation)
          await sendRecordChanges(this.#parts, connection, changes, (key) => this.#justRead(key));
        else await sendSingleChanges(this.#parts, connection, changes);
        this.#attempts = 0;
      } catch (error) {
        await this.#handleFailure(error, connection, changes);
      } finally {
        this.#lastSendEnded = performance.now();
        for (const turn of turns) this.#busyTurns.delete(turn);
        for (const { id } of changes) this.#underWay.delete(id);
      }
    });
  }

  #justRead(key: string): SiteRecord | undefined {
    const offer = this.#offered.get(key);
    this.#offered.delete(key);
    const isFresh =
      offer && offer.askedAt > this.#lastSendEnded && performance.now() - offer.arrivedAt < FRESH_MILLISECONDS;
    return isFresh ? offer.record : undefined;
  }

  /** Throws what holds up the whole site. What concerns these changes alone fails them, so that the rest can go on. */
  async #handleFailure(error: unknown, connection: Connection, changes: Change[]): Promise<void> {
    const { store, writes, log } = this.#parts;
    const problem = toProblem(error);
    const sent = changes.filter(({ id }) => writes.statusOf(id) === 'sending');
    store.durably(() => sent.forEach((change) => markUncertain(this.#parts, change, problem.message)));
    const isDiskFault = problem !== error && problem.code !== 'internal';
    if (problem instanceof SiteUnavailable || isDiskFault) throw error;
    if (problem !== error) log.fault('sending', error);
    const unsent = (): Change[] => changes.filter((change) => isUnchangedApproval(this.#parts, change));
    if (unsent().length === 0) return;
    await requireUp(connection);
    store.durably(() =>
      unsent().forEach((change) => abandon(this.#parts, change, 'failed', { problem: problem.toJSON() })),
    );
  }

  #track(work: () => Promise<void>): void {
    const running: Promise<void> = work()
      .catch((error: unknown) => this.#pause(error))
      .then(() => {
        this.#running.delete(running);
        this.#pump();
        this.#onProgress();
      });
    this.#running.add(running);
  }

  #pause(error: unknown): void {
    if (!(error instanceof Problem)) this.#parts.log.fault('sending', error);
    this.obstacle = toProblem(error);
    if (this.obstacle.code === 'unknown_site') this.#stopping.abort();
    this.#recoverLater();
  }

  #scheduleRecovery(): void {
    const { store } = this.#parts;
    const isWaiting =
      store.get(`SELECT 1 FROM changes WHERE ${statusIn(IN_DOUBT)} AND site_id = ?`, this.#siteId) ??
      store.get(
        "SELECT 1 FROM changes INDEXED BY changes_unread WHERE unread AND site_id = ? AND status = 'pending'",
        this.#siteId,
      );
    if (isWaiting) this.#recoverLater();
  }

  #recoverLater(): void {
    if (this.#timer || this.#stopping.signal.aborted) return;
    this.#timer = setTimeout(
      () => {
        this.#timer = undefined;
        this.recover();
      },
      retryDelay(this.#attempts++),
    ).unref();
  }
}
