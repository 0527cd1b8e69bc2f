import { setFlagsFromString } from 'node:v8';

let users = 0;

/**
 * V8 answers minutes of steady allocation by growing its heap to several times what is alive. An import or a sync
 * waits on disks and the network, so while one runs, memory is worth more than the time that a large heap saves.
 */
export async function withSmallHeap(work: () => Promise<void>): Promise<void> {
  if (users++ === 0) setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30');
  try {
    await work();
  } finally {
    if (--users === 0) setFlagsFromString('--semi-space-growth-factor=2 --heap-growing-percent=0');
  }
}
