import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { SECOND } from '../common/time.ts';

const LOOK_EVERY = 10 * SECOND;
/** A process that has worked for less of that time is idle. */
const IDLE_WORK_MS = 50;
const WORTH_COLLECTING = 8 * 2 ** 20;

/**
 * For a server that runs all day beside a person's other programs. Left alone, V8 answers a sync or an import by growing
 * its heap to several times what is alive, and keeps that while nothing else happens. Node's own modules
 * load more slowly afterwards, since its cache of them fits only its own flags.
 */
export function keepMemorySmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=30 --expose-gc');
  // The last stage of optimising our code, and the HTTP client's WebAssembly, takes some 20 MiB for good to save a few percent.
  setFlagsFromString('--no-turbofan --no-wasm-dynamic-tiering --no-wasm-tier-up');
  const heapSize = (): number => getHeapStatistics().total_physical_size;
  let [collectedTo, lastLook] = [0, process.cpuUsage()];
  setInterval(() => {
    const { user, system } = process.cpuUsage(lastLook);
    lastLook = process.cpuUsage();
    if ((user + system) / 1000 > IDLE_WORK_MS || heapSize() - collectedTo < WORTH_COLLECTING) return;
    runInNewContext("globalThis.gc?.({ type: 'major', flavor: 'last-resort' })");
    collectedTo = heapSize();
  }, LOOK_EVERY).unref();
}
