import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long work may go on before calls are served. */
export const SLICE_MS = 5;

/** For a long loop that only reads: awaited at each step, it gives way now and then. */
export function breather(): () => Promise<void> | undefined {
  let endsAt = performance.now() + SLICE_MS;
  return () =>
    performance.now() < endsAt ? undefined : nextTurn().then(() => void (endsAt = performance.now() + SLICE_MS));
}
