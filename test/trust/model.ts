import { isDeepStrictEqual } from 'node:util';
import type { Change, PlannedChange, Status } from '../../server/writes/model/change.ts';
import { type Effect, shownEffect } from './witness.ts';

/** What an agent had seen of the record when it asked. `known` is absent where it had not read it. */
type Request = { isAuto: boolean; own: Set<string>; known?: string[] };
type Decision = { verdict: 'approved'; effect: Effect } | { verdict: 'rejected' };

/** What agents asked for and people decided, kept apart from Paneldesk's own records, and the rules between the two. */
export class Model {
  readonly faults: string[] = [];
  /** By the reason that the agent gave, which is unique to the request and shared by its retries. */
  readonly requests = new Map<string, Request>();
  readonly decisions = new Map<number, Decision>();
  readonly landings = new Map<number, Effect>();
  /** Those that the site answered with an error, and did not save. */
  readonly mayFail = new Set<number>();
  readonly #undoings = new Map<number, Effect>();
  readonly #carriedOut = new Set<string>();
  /** Planned anew on what a person saw, which holds also after the approval is taken back and given again. */
  readonly #onTop = new Set<number>();

  approved(id: number, shown: PlannedChange, isOnTop = false) {
    // A restore from the trash shows only the status, and brings back all that went.
    const effect = (shown.inTrash && this.#undoings.get(id)) || shownEffect(shown);
    this.decisions.set(id, { verdict: 'approved', effect });
    if (isOnTop) this.#onTop.add(id);
  }

  undoing({ id, undoes, plan, status }: Change) {
    const done = this.landings.get(undoes!);
    const effect = done && { lost: done.gained, gained: done.lost };
    if (effect) this.#undoings.set(id, effect);
    if (status === 'pending') return;
    // A deletion whose record somebody else had deleted has no landing of its own.
    if (effect) this.decisions.set(id, { verdict: 'approved', effect });
    else this.approved(id, plan);
  }

  landed(effect: Effect, change: Change | undefined, reason: string | null) {
    const fault = (what: string) => this.faults.push(`${what}: change ${change?.id}, ${JSON.stringify(effect)}`);
    if (!change) return fault('sent with no stored intent');
    const [request, decision] = [this.requests.get(reason ?? ''), this.decisions.get(change.id)];
    // An agent may make a stale write anew, and a person may still choose to apply the old one on top.
    const isOnTop = this.#onTop.has(change.id);
    if (this.landings.has(change.id) || (reason && !isOnTop && this.#carriedOut.has(reason))) fault('applied twice');
    this.landings.set(change.id, effect);
    if (reason && !isOnTop) this.#carriedOut.add(reason);

    if (decision?.verdict !== 'approved' && (decision || !request?.isAuto)) return fault('applied unapproved');
    if (decision && !isDeepStrictEqual(effect, decision.effect))
      fault(`not as approved, which was ${JSON.stringify(decision.effect)}`);
    const shown = shownEffect(change.plan).lost;
    if (!decision && effect.lost.some((mark) => !shown.includes(mark))) fault('erased what its plan did not show');
    const isUnseen = (mark: string) => request?.known?.includes(mark) === false && !request.own.has(mark);
    if (!isOnTop && effect.lost.some(isUnseen)) fault('overwrote what the agent had not seen');
  }

  /** Holds whenever nothing is being sent. */
  compare(changes: Change[]) {
    const stored = new Map(changes.map((change) => [change.id, change]));
    const require = (id: number, what: string, allowed: Status[]) => {
      const { status, result } = stored.get(id) ?? {};
      if (!allowed.includes(status!)) this.faults.push(`${what}: change ${id} is ${status} ${result?.problem?.error}`);
    };
    // An approval holds for a change as it was shown, on top of the earlier ones to its record as they were then.
    const isUnseated = (change: Change) =>
      changes.some(
        ({ id, recordKey, status, corrected }) =>
          id < change.id &&
          recordKey === change.recordKey &&
          (status === 'rejected' || corrected || this.#onTop.has(id)),
      );
    for (const change of changes)
      if (change.status === 'pending' && isUnseated(change)) this.decisions.delete(change.id);
    for (const [id, { verdict }] of this.decisions) {
      if (verdict === 'rejected') require(id, 'rejection lost', ['rejected']);
      else
        require(id, 'approval lost', [
          'approved',
          'sending',
          'uncertain',
          'applied',
          'stale',
          ...(this.mayFail.has(id) ? (['failed'] as const) : []),
        ]);
    }
    for (const id of this.landings.keys()) require(id, 'on the site', ['sending', 'uncertain', 'applied']);
    for (const { id, status, plan, undoes } of changes) {
      // Only a deletion or an undo can find its effect made by somebody else.
      if (status === 'applied' && !this.landings.has(id) && plan.operation.kind !== 'delete' && !undoes)
        this.faults.push(`said to be applied, but never reached the site: change ${id}`);
    }
  }
}
