import { setImmediate as nextTurn } from 'node:timers/promises';
import { SLICE_MS } from '../../common/pacing/breather.ts';
import type { MirrorFile } from './mirror-file.ts';

/** Runs the steps in short transactions, and lets calls be served between them. */
export async function inSlices(file: MirrorFile, steps: Iterator<unknown>): Promise<void> {
  const slice = (): boolean => {
    const endsAt = performance.now() + SLICE_MS;
    while (!steps.next().done) if (performance.now() > endsAt) return true;
    return false;
  };
  while (file.transaction(slice)) await nextTurn();
}
