import PQueue from 'p-queue';
import { Problem } from '../../common/problem.ts';
import { HOUR, SECOND } from '../../common/time.ts';
import type { Reply } from './reply.ts';

/** Shared hosts commonly let an account run twenty requests at once. */
export const MOST_READS = 18;
const QUICK_REPLY = SECOND;
const NARROW_FOR = HOUR;

/** How a firewall, a full process table or a database out of connections answers one request too many. */
const mayBeCrowdedOut = ({ status }: Reply): boolean => status === 403 || status >= 500;

/**
 * Reads at once. An answer asks every panel what has changed, and each turn of the lanes costs it a round trip. So a
 * site gets more than the usual lanes, but only for as long as it answers all of them quickly.
 */
export class ReadLanes {
  readonly queue: PQueue;
  readonly #usual: number;
  /** The last time that more than the usual number were under way. */
  #crowdedAt = -Infinity;
  #refusedAt = -Infinity;

  constructor(usual: number) {
    this.#usual = usual;
    this.queue = new PQueue({ concurrency: usual });
  }

  /** A read that fails in a crowd is sent again on the usual lanes, so the extra ones never cost an answer. */
  async add(send: () => Promise<Reply>, { signal }: { signal: AbortSignal }): Promise<Reply> {
    let startedAt = Infinity;
    const timed = async (): Promise<Reply> => {
      startedAt = performance.now();
      if (this.queue.pending > this.#usual) this.#crowdedAt = startedAt;
      const reply = await send();
      if (!mayBeCrowdedOut(reply)) this.#noteReply(startedAt);
      return reply;
    };
    try {
      const reply = await this.queue.add(timed, { signal });
      if (!mayBeCrowdedOut(reply) || !this.noteRefusal(startedAt)) return reply;
    } catch (error) {
      const isToldToWait = error instanceof Problem && error.extra?.retry_after !== undefined;
      if (!this.noteRefusal(startedAt) || signal.aborted || isToldToWait) throw error;
    }
    return this.queue.add(send, { signal });
  }

  /** Answers whether a crowd may be why a request that left at `startedAt` failed. */
  noteRefusal(startedAt: number): boolean {
    if (this.#crowdedAt < startedAt) return false;
    this.#refusedAt = performance.now();
    this.queue.concurrency = this.#usual;
    return true;
  }

  #noteReply(startedAt: number): void {
    const { queue } = this;
    const now = performance.now();
    if (now - startedAt > QUICK_REPLY) queue.concurrency = Math.max(this.#usual, Math.ceil(queue.concurrency / 2));
    else if (now - this.#refusedAt > NARROW_FOR && queue.size > 0)
      queue.concurrency = Math.min(MOST_READS, queue.concurrency + 1);
  }
}
