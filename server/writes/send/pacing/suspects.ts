import { MINUTE } from '../../../common/time.ts';

const BLOCKS_TO_CONVICT = 3;
/** With no other write to compare it with, a change is given up only after this long. */
const LONGEST_BLOCK = 2 * MINUTE;

type Suspect = { since: number; blocks: number; firstBlockedAt?: number };

/**
 * Changes that were in a request that failed as a whole. Each goes alone and after the others, which tells
 * a firewall rule that objects to one text from a ban on all our writes.
 */
export class Suspects {
  readonly #suspects = new Map<number, Suspect>();
  readonly #blockedSinceLastPass = new Set<number>();
  #lastPassStartedAt = -Infinity;

  /** Zero for a change under no suspicion. Higher ones go later. */
  rankOf(changeId: number): number {
    const suspect = this.#suspects.get(changeId);
    return suspect ? suspect.blocks + 1 : 0;
  }

  add(changeId: number): Suspect {
    const suspect = this.#suspects.get(changeId) ?? { since: performance.now(), blocks: 0 };
    this.#suspects.set(changeId, suspect);
    return suspect;
  }

  /** So far the firewall has stopped one change and nothing else. */
  get isOneChangeBlocked(): boolean {
    return this.#blockedSinceLastPass.size === 1;
  }

  passed(changeId: number, startedAt: number): void {
    this.#suspects.delete(changeId);
    this.#blockedSinceLastPass.clear();
    this.#lastPassStartedAt = Math.max(this.#lastPassStartedAt, startedAt);
  }

  /** Notes that the firewall stopped the change on its own. Answers whether that is by now the change's fault. */
  convicts(changeId: number): boolean {
    const suspect = this.add(changeId);
    suspect.firstBlockedAt ??= performance.now();
    this.#blockedSinceLastPass.add(changeId);
    const othersPass = this.isOneChangeBlocked && this.#lastPassStartedAt > suspect.since;
    const hasLasted = performance.now() - suspect.firstBlockedAt > LONGEST_BLOCK;
    if (++suspect.blocks < BLOCKS_TO_CONVICT || !(othersPass || hasLasted)) return false;
    this.#suspects.delete(changeId);
    this.#blockedSinceLastPass.delete(changeId);
    return true;
  }

  /** For when reads are turned away too, which no change's text explains. */
  clear(): void {
    this.#suspects.clear();
    this.#blockedSinceLastPass.clear();
  }
}
