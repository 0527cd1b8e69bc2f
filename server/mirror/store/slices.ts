import { setImmediate as nextTurn } from 'node:timers/promises';
import type { MirrorFile } from './mirror-file.ts';

const SLICE_MS = 5;

/** Runs the steps in short transactions, and lets calls be served between them. */
export async function inSlices(file: MirrorFile, steps: Iterator<unknown>): Promise<void> {
  const slice = (): boolean => {
    const endsAt = performance.now() + SLICE_MS;
    while (!steps.next().done) if (performance.now() > endsAt) return true;
    return false;
  };
  while (file.transaction(slice)) await nextTurn();
}

/** For a long loop that only reads: awaited at each step, it gives way now and then. */
export function breather(): () => Promise<void> | undefined {
  let endsAt = performance.now() + SLICE_MS;
  return () =>
    performance.now() < endsAt ? undefined : nextTurn().then(() => void (endsAt = performance.now() + SLICE_MS));
}
