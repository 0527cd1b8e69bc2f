import { client } from '../api/client.ts';
import type { Review } from '../changes/review-query.ts';
import { askWorker } from '../diff/comparing/ask-worker.ts';

/** So that thousands of articles are never in memory together. */
const PLANS_AT_ONCE = 200;

/** What a worker makes of each change's plan, in their order. */
export async function* readPlans<Reading>(
  entries: Review['index'],
  startWorker: () => Worker,
  signal: AbortSignal,
): AsyncGenerator<Reading> {
  for (let start = 0; start < entries.length; start += PLANS_AT_ONCE) {
    const changes = entries.slice(start, start + PLANS_AT_ONCE).map(({ id }) => id);
    const plans = await client.review.plans.query({ changes }, { signal });
    yield* await askWorker<Reading[]>(startWorker(), plans, signal);
  }
}
