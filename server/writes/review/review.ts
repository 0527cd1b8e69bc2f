import { Problem } from '../../common/problem.ts';
import { sameValue } from '../../sites/contract/values.ts';
import type { Choice } from '../../text/merging/passages.ts';
import type { WriteContext } from '../context.ts';
import {
  reinstate,
  returnToQueue,
  revise,
  reviseCompanions,
  spoilDependents,
  unblock,
  withdraw,
} from '../dependents.ts';
import { type Change, type Channel, IN_DOUBT, type ShownField, type Status } from '../model/change.ts';
import { withoutCounts } from '../model/counters.ts';
import { isEditedInPart } from '../model/merge-field.ts';
import { companionsFollowing } from '../plan/companions/plan-companions.ts';
import { dependenciesOf } from '../plan/dependencies.ts';
import { fieldsAtRisk } from '../send/check.ts';
import type { Choices } from '../store/review/review-changes.ts';
import type { EditPlace, Typing } from '../store/review/unsaved-edits.ts';
import { fingerprintOf } from '../store/write-store.ts';
import { abandon, enforcePowers, withFinalIds } from '../transitions.ts';
import { isUndone } from '../undo/undo.ts';
import { type Correction, correctedPlan } from './corrections.ts';
import { type OnPresent, planOnPresent, presentFields, requireResolved, type Resolution } from './on-present.ts';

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
  /** So that nothing is rebased which the same decision is about to end. */
  isLastFirst?: boolean;
}

const APPROVING: Decision = { verb: 'approved', from: ['pending'], madeAlready: ['approved', 'sending', 'applied'] };
const REJECTING: Decision = {
  verb: 'rejected',
  from: ['pending', 'approved', 'stale', 'failed'],
  madeAlready: ['rejected'],
  isLastFirst: true,
};
const TAKING_BACK: Decision = { verb: 'taken back', from: ['approved'] };
const DISMISSING: Decision = { verb: 'dismissed', from: ['stale', 'failed', 'queued_on_site'] };
const REOPENING: Decision = { verb: 'returned to the queue', from: ['rejected'], madeAlready: ['pending'] };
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
    const { reviews } = this.#parts.writes;
    return this.#decide(selection, APPROVING, (change) => {
      if (!shown.has(change.id) && reviews.isLeftOut(change.id)) return;
      reviews.setLeftOut([change.id], false);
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
      (IN_DOUBT.includes(change.status) ? spoilDependents : withdraw)(this.#parts, change, 'was dismissed');
    });
  }

  /** Returns what a person rejected to the queue, with whatever went stale for want of it. */
  reopen(selection: Selection): number[] {
    const { writes, memory } = this.#parts;
    return this.#decide(selection, REOPENING, (change) => {
      if (change.result.problem) throw wrongStatus(change, REOPENING);
      returnToQueue(this.#parts, change);
      reinstate(this.#parts, change);
      const { id, agentId } = writes.write(change.writeId);
      if (agentId !== null) memory.set(agentId, 'feedback', `write ${id}`, '');
    });
  }

  /** Unticked changes stay waiting when their write or their run is approved. */
  leaveOut(changeIds: number[], isLeftOut: boolean): void {
    const { store, writes, events } = this.#parts;
    store.durably(() => writes.reviews.setLeftOut(changeIds, isLeftOut));
    events.changed('writes');
  }

  /** Keeps what stands in an open editor, until it is saved as a correction or a choice. Null discards it. */
  keepTyping(place: EditPlace, typing: Typing | null): void {
    const { writes, events } = this.#parts;
    if (typing) return writes.unsavedEdits.keep(place, typing);
    writes.unsavedEdits.drop(place);
    events.changed('writes');
  }

  /**
   * Stores a reviewer's own values in a change that goes on waiting; without a `correction`, takes them out again.
   * Answers it, its companions and the later changes to its record, as they are now.
   */
  async saveCorrection(changeId: number, shown: string | undefined, correction?: Correction): Promise<Change[]> {
    const { writes } = this.#parts;
    const original = writes.change(changeId);
    requireShown(original.fingerprint, shown);
    const plan = correction ? await correctedPlan(this.#parts, original, correction) : original.plan.uncorrected;
    const following = await companionsFollowing(this.#parts, original, plan ?? original.plan);
    if (following.values().some((followed) => !followed)) {
      throw new Problem(
        'not_correctable',
        'What goes along with this change, such as its redirects, cannot follow that value. Reject it, and ask for a new change.',
      );
    }
    this.#decide({ changes: [{ id: changeId }] }, CORRECTING, (change) => {
      requireShown(change.fingerprint, original.fingerprint);
      for (const name of Object.keys(correction?.fields ?? {}))
        writes.unsavedEdits.drop({ change: changeId, name, passage: null });
      if (!plan || fingerprintOf(plan) === change.fingerprint) return;
      const isAsAsked = !correction || (plan.uncorrected && fingerprintOf(plan.uncorrected) === fingerprintOf(plan));
      writes.replacePlan(change, isAsAsked ? { ...plan, uncorrected: undefined } : plan, { corrected: !isAsAsked });
      writes.reviews.addNeeds(change.id, dependenciesOf(plan, writes.reviews.earlier(change)));
      revise(this.#parts, change, plan);
      reviseCompanions(this.#parts, change, following);
    });
    const revised = [original, ...following.keys()].map(({ id }) => writes.change(id));
    return [...revised, ...writes.reviews.later(original)];
  }

  /** Corrects and approves in one step, unless the correction puts a field at risk, which a person has yet to see. */
  async correct(
    changeId: number,
    shown: string | undefined,
    correction: Correction,
    channel: Channel,
  ): Promise<number[]> {
    const accepted = fieldsAtRisk(this.#parts.writes.change(changeId).plan.cautions);
    const change = (await this.saveCorrection(changeId, shown, correction))[0] as Change;
    if (!fieldsAtRisk(change.plan.cautions).isSubsetOf(accepted)) return [change.writeId];
    return this.approve({ changes: [change] }, channel);
  }

  /** What a stale or failed change would do to the record as it is now, with the choices made so far. */
  async previewOnPresent(changeId: number, resolution: Resolution = {}): Promise<OnPresent & { fingerprint: string }> {
    const change = this.#parts.writes.change(changeId);
    if (!APPLYING_AGAIN.from.includes(change.status)) throw wrongStatus(change, APPLYING_AGAIN);
    const preview = await planOnPresent(this.#parts, change, resolution);
    return { ...preview, fingerprint: fingerprintOf(withoutCounts(preview.plan)) };
  }

  presentFields(changeId: number): Promise<Record<string, ShownField>> {
    return presentFields(this.#parts, this.#parts.writes.change(changeId));
  }

  /** Stores a person's word on one passage of a conflict. */
  async choose(changeId: number, field: string, passageId: string, choice: Choice): Promise<void> {
    const { store, writes, events } = this.#parts;
    const withIt = (): Choices => {
      const choices = writes.reviews.choices(changeId);
      return { ...choices, [field]: { ...choices[field], [passageId]: choice } };
    };
    if (typeof choice !== 'string') {
      const { passages } = await this.previewOnPresent(changeId, { choices: withIt() });
      if (passages[field]?.some(({ id, choice: taken }) => id === passageId && !taken))
        throw new Problem(
          'breaks_markup',
          'That text would leave a tag or a block open, or cannot stand in this value. Write it again.',
        );
    }
    store.durably(() => {
      writes.reviews.setChoices(changeId, withIt());
      if (typeof choice !== 'string') writes.unsavedEdits.drop({ change: changeId, name: field, passage: passageId });
    });
    events.changed('writes');
  }

  async applyOnPresent(
    changeId: number,
    shown: string | undefined,
    channel: Channel,
    resolution: Resolution = {},
  ): Promise<number[]> {
    const { writes } = this.#parts;
    const { plan, fingerprint, passages } = await this.previewOnPresent(changeId, resolution);
    requireShown(fingerprint, shown);
    requireResolved(passages);
    const isOverruled = Object.values(passages).some((all) =>
      all.some(({ choice }) => choice === 'theirs' || typeof choice === 'object'),
    );
    const following = await companionsFollowing(this.#parts, writes.change(changeId), plan);
    return this.#decide({ changes: [{ id: changeId }] }, APPLYING_AGAIN, (change) => {
      if (change.undoes !== undefined && isUndone(this.#parts, change.undoes))
        throw new Problem('nothing_to_undo', 'This has been undone already, by a later undo.');
      // A whole value that was merged holds words which the agent has not read, as a corrected one does.
      const asked = withFinalIds(this.#parts, change.plan);
      const isMerged = Object.entries(asked.after).some(
        ([name, value]) => !isEditedInPart(asked, name) && !sameValue(value, plan.after[name], plan.shown[name]),
      );
      const corrected = change.corrected || resolution.fields !== undefined || isOverruled || isMerged;
      writes.replacePlan(change, plan, { standsAlone: true, corrected });
      writes.reviews.setChoices(change.id, undefined);
      this.#approve({ ...change, plan }, channel);
      if (change.undoes !== undefined) return;
      unblock(this.#parts, change);
      revise(this.#parts, { ...change, plan: asked }, plan);
      reviseCompanions(this.#parts, change, following);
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
    const ofRuns = runs.flatMap((run) => store.reviews.openOfRun(run));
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
      for (const change of decision.isLastFirst ? changes.toReversed() : changes)
        if (from.includes(writes.statusOf(change.id) as Status)) act(change);
      // Narrowing an agent's powers removes its pending changes at once, but not those that come back from another status.
      if (from.includes('pending')) return;
      for (const agentId of new Set(writeIds.map((id) => writes.write(id).agentId)))
        if (agentId !== null) enforcePowers(this.#parts, agents.get(agentId));
    });
    for (const siteId of new Set(changes.map((change) => change.siteId))) this.#onDecided(siteId);
    return writeIds;
  }
}
