import { performance } from 'node:perf_hooks';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { SECOND } from '../common/time.ts';

const LOOK_EVERY = 10 * SECOND;
/** The share of that time in which a process that counts as idle may have been at work. */
const IDLE_SHARE = 0.005;
const WORTH_COLLECTING = 8 * 2 ** 20;

/**
 * For a server that runs all day beside a person's other programs. Left alone, V8 answers a sync or an import by growing
 * its heap to several times what is alive, and keeps that while nothing else happens. Node's own modules
 * load more slowly afterwards, since its cache of them fits only its own flags.
 */
export function keepMemorySmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=100 --expose-gc');
  // The HTTP client's parser is WebAssembly. Optimising it takes some 15 MiB for good, to save microseconds a request.
  setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');
  const heapSize = (): number => getHeapStatistics().total_physical_size;
  let [collectedTo, lastLook] = [0, performance.eventLoopUtilization()];
  setInterval(() => {
    const isIdle = performance.eventLoopUtilization(lastLook).utilization < IDLE_SHARE;
    lastLook = performance.eventLoopUtilization();
    if (!isIdle || heapSize() - collectedTo < WORTH_COLLECTING) return;
    runInNewContext("globalThis.gc?.({ type: 'major', flavor: 'last-resort' })");
    collectedTo = heapSize();
  }, LOOK_EVERY).unref();
}
