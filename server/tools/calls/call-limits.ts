import { Problem } from '../../common/problem.ts';
import { MINUTE } from '../../common/time.ts';

export const MAX_CALLS_A_MINUTE = 60_000;
export const MAX_CALLS_AT_ONCE = 500;

/** Keeps one runaway agent from taking the server, or the site, from the others. */
export class CallLimits {
  readonly #agents = new Map<number, { windowStart: number; calls: number; running: number }>();

  /** Answers the function to call when the call is over. */
  admit(agentId: number): () => void {
    const now = performance.now();
    const usage = this.#agents.get(agentId) ?? { windowStart: now, calls: 0, running: 0 };
    this.#agents.set(agentId, usage);
    if (now - usage.windowStart > MINUTE) [usage.windowStart, usage.calls] = [now, 0];
    if (usage.calls >= MAX_CALLS_A_MINUTE || usage.running >= MAX_CALLS_AT_ONCE) {
      throw new Problem(
        'too_many_calls',
        `An agent may make ${MAX_CALLS_A_MINUTE} calls a minute, and ${MAX_CALLS_AT_ONCE} at once. Wait a minute, then go on.`,
      );
    }
    usage.calls++;
    usage.running++;
    return () => usage.running--;
  }
}
