import { Problem } from '../../../common/problem.ts';
import type { WriteContext } from '../../context.ts';
import type { Held } from '../../store/sending-queue.ts';

/** Keeps, on each approved change whose record has a write in doubt, the reason why it waits. */
export class HeldChanges {
  readonly #parts: Pick<WriteContext, 'store' | 'writes'>;
  readonly #siteId: number;
  #noted = new Map<number, Held>();

  constructor(parts: Pick<WriteContext, 'store' | 'writes'>, siteId: number) {
    this.#parts = parts;
    this.#siteId = siteId;
  }

  /** Answers whether any has begun to wait. */
  update(): boolean {
    const { store, writes } = this.#parts;
    const held = new Map(writes.queue.heldByDoubt(this.#siteId).map((change) => [change.id, change]));
    const added = [...held.values()].filter(({ id, by }) => this.#noted.get(id)?.by !== by);
    const freed = [...this.#noted.values()].filter(
      (change) => !held.has(change.id) && writes.queue.isStillApproved(change),
    );
    if (added.length + freed.length > 0) {
      store.transaction(() => {
        for (const change of freed) writes.setStatus(change, 'approved');
        for (const change of added) writes.setStatus(change, 'approved', { problem: waitsFor(change.by).toJSON() });
      });
    }
    this.#noted = held;
    return added.length > 0;
  }
}

function waitsFor(write: number): Problem {
  return new Problem(
    'record_in_doubt',
    `Not sent yet: write ${write} to the same record may still reach the site, and would erase this. It goes once that write is found on the site, or a person settles it.`,
    { write },
  );
}
