import type { JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { WriteContext } from '../context.ts';
import { type Change, type Channel, type PlannedChange, type Status } from '../model/change.ts';
import { fingerprintOf } from '../store/write-store.ts';
import { abandon, enforcePowers, returnToQueue, spoilDependents } from '../transitions.ts';
import { isUndone } from '../undo/undo.ts';
import { type Correction, correctedPlan, planOnPresent } from './replan.ts';

/** Which changes a decision is about. A change's fingerprint, where given, must still be the one that was shown. */
export interface Selection {
  changes?: { id: number; fingerprint?: string }[];
  writes?: number[];
  runs?: number[];
  /** Leaves out writes that were queued after the list was shown. */
  upToWrite?: number;
}

/** A kind of decision: the statuses that it takes, and those in which it finds itself made already. */
interface Decision {
  verb: string;
  from: readonly Status[];
  madeAlready?: readonly Status[];
}

const APPROVING: Decision = { verb: 'approved', from: ['pending'], madeAlready: ['approved', 'sending', 'applied'] };
const REJECTING: Decision = {
  verb: 'rejected',
  from: ['pending', 'approved', 'stale', 'failed'],
  madeAlready: ['rejected'],
};
const TAKING_BACK: Decision = { verb: 'taken back', from: ['approved'] };
const DISMISSING: Decision = { verb: 'dismissed', from: ['stale', 'failed', 'queued_on_site'] };
const CORRECTING: Decision = { verb: 'corrected', from: ['pending'] };
const APPLYING_AGAIN: Decision = { verb: 'applied again', from: ['stale', 'failed'] };

export function wrongStatus(change: Change, { verb }: Pick<Decision, 'verb'>): Problem {
  const why = change.result.problem ? ` ${change.result.problem.error}` : '';
  return new Problem('already_decided', `Write ${change.writeId} is ${change.status}, so it cannot be ${verb}.${why}`, {
    write: change.writeId,
    status: change.status,
  });
}

function requireShown(fingerprint: string, shown: string | undefined): void {
  if (shown === undefined || shown === fingerprint) return;
  throw new Problem(
    'changed_since_shown',
    'This change is no longer as it was shown, so nothing was approved. Look at it again.',
  );
}

/** A person's decisions. Each is stored at once, whether or not the site can be reached. */
export class Review {
  readonly #parts: WriteContext;
  readonly #onDecided: (siteId: number) => void;

  constructor(parts: WriteContext, onDecided: (siteId: number) => void) {
    this.#parts = parts;
    this.#onDecided = onDecided;
  }

  /** Each of these answers the ids of the writes that it touched. */
  approve(selection: Selection, channel: Channel): number[] {
    const shown = new Map(selection.changes?.map(({ id, fingerprint }) => [id, fingerprint]));
    return this.#decide(selection, APPROVING, (change) => {
      requireShown(change.fingerprint, shown.get(change.id));
      this.#approve(change, channel);
    });
  }

  reject(selection: Selection, channel: Channel, reason = ''): number[] {
    const { writes, memory } = this.#parts;
    const told = new Set<number>();
    return this.#decide(selection, REJECTING, (change) => {
      writes.decide(change, { door: channel, reason: reason || undefined });
      abandon(this.#parts, change, 'rejected');
      const { id, agentId, tool, title } = writes.write(change.writeId);
      if (agentId === null || reason === '' || told.has(id)) return;
      told.add(id);
      memory.set(agentId, 'feedback', `write ${id}`, `${tool} on "${title}" was rejected: ${reason}`);
    });
  }

  takeBack(selection: Selection): number[] {
    return this.#decide(selection, TAKING_BACK, (change) => returnToQueue(this.#parts, change));
  }

  /** Takes stale and failed changes, and those in the site's own queue, out of the list. */
  dismiss(selection: Selection): number[] {
    return this.#decide(selection, DISMISSING, (change) => {
      this.#parts.writes.dismiss(change);
      spoilDependents(this.#parts, change, 'was dismissed');
    });
  }

  /** Approves a change with the reviewer's own values. */
  async correct(
    changeId: number,
    shown: string | undefined,
    correction: Correction,
    channel: Channel,
  ): Promise<number[]> {
    const { writes, sites } = this.#parts;
    const original = writes.change(changeId);
    requireShown(original.fingerprint, shown);
    const plan = await correctedPlan(sites.get(original.siteId), original.plan, correction);
    return this.#decide({ changes: [{ id: changeId }] }, CORRECTING, (change) => {
      requireShown(change.fingerprint, original.fingerprint);
      if (fingerprintOf(plan) !== change.fingerprint) {
        writes.replacePlan(change, plan, { corrected: true });
        spoilDependents(this.#parts, change, 'a reviewer corrected');
      }
      this.#approve(change, channel);
    });
  }

  /** What a stale or failed change would do to the record as it is now. */
  async previewOnPresent(changeId: number, fields?: JsonObject): Promise<{ plan: PlannedChange; fingerprint: string }> {
    const change = this.#parts.writes.change(changeId);
    if (!APPLYING_AGAIN.from.includes(change.status)) throw wrongStatus(change, APPLYING_AGAIN);
    const plan = await planOnPresent(this.#parts, this.#parts.sites.get(change.siteId), change, fields);
    return { plan, fingerprint: fingerprintOf(plan) };
  }

  async applyOnPresent(
    changeId: number,
    shown: string | undefined,
    channel: Channel,
    fields?: JsonObject,
  ): Promise<number[]> {
    const { plan, fingerprint } = await this.previewOnPresent(changeId, fields);
    requireShown(fingerprint, shown);
    return this.#decide({ changes: [{ id: changeId }] }, APPLYING_AGAIN, (change) => {
      if (change.undoes !== undefined && isUndone(this.#parts, change.undoes))
        throw new Problem('nothing_to_undo', 'This has been undone already, by a later undo.');
      this.#parts.writes.replacePlan(change, plan, {
        standsAlone: true,
        corrected: change.corrected || fields !== undefined,
      });
      this.#approve({ ...change, plan }, channel);
    });
  }

  #approve(change: Change, channel: Channel): void {
    if (change.plan.unread) {
      throw new Problem(
        'not_read_yet',
        `Write ${change.writeId} was queued while the site was down, so there is no "before" to show. It can be approved once the site is back.`,
        {
          write: change.writeId,
        },
      );
    }
    this.#parts.writes.decide(change, { door: channel });
    this.#parts.writes.setStatus(change, 'approved');
  }

  #selected({ changes = [], writes = [], runs = [], upToWrite = Infinity }: Selection): {
    named: Change[][];
    ofRuns: Change[];
  } {
    const store = this.#parts.writes;
    const unknown = runs.find((run) => !this.#parts.runs.get(run));
    if (unknown !== undefined)
      throw new Problem('unknown_run', `There is no run ${unknown}. Take the id from the list of approvals.`, {
        id: unknown,
      });
    const ofRuns = runs.flatMap((run) =>
      store.where('open = 1 AND write_id IN (SELECT id FROM writes WHERE run_id = ?)', run),
    );
    return {
      named: [
        ...changes.map(({ id }) => [store.change(id)]),
        ...writes.map((id) => store.changesOf(store.write(id).id)),
      ],
      ofRuns: ofRuns.filter((change) => change.writeId <= upToWrite),
    };
  }

  /** All or nothing. Deciding twice the same way does no harm; a write that has gone another way is refused. */
  #decide(selection: Selection, decision: Decision, act: (change: Change) => void): number[] {
    const { store, writes, agents } = this.#parts;
    const { from, madeAlready = [] } = decision;
    const { named, ofRuns } = this.#selected(selection);
    const fits = (change: Change): boolean => from.includes(change.status) || madeAlready.includes(change.status);
    // In a bulk decision, one write that has gone stale meanwhile must not hold up the rest.
    const [refused] = named.some((group) => group.some(fits)) ? [] : (named[0] ?? []);
    if (refused) throw wrongStatus(refused, decision);
    const chosen = new Map([...named.flat(), ...ofRuns.filter(fits)].map((change) => [change.id, change]));
    const changes = [...chosen.values()].sort((a, b) => a.id - b.id);
    const writeIds = [...new Set(changes.map((change) => change.writeId))];
    store.durably(() => {
      for (const change of changes) if (from.includes(writes.statusOf(change.id) as Status)) act(change);
      // Narrowing an agent's powers removes its pending changes at once, but not those that come back from another status.
      if (from.includes('pending')) return;
      for (const agentId of new Set(writeIds.map((id) => writes.write(id).agentId)))
        if (agentId !== null) enforcePowers(this.#parts, agents.get(agentId));
    });
    for (const siteId of new Set(changes.map((change) => change.siteId))) this.#onDecided(siteId);
    return writeIds;
  }
}
