// `npm run bench` runs every part but the two long ones, and `npm run bench -- bridge photos` those that are named.
import { cpus, totalmem } from 'node:os';
import { scratchFolder } from '../support/scratch.ts';
import { adapters } from './adapters.ts';
import { Bench, buildProduct } from './bench.ts';
import { select, tunnel } from './database.ts';
import { approvals, bytes, titles } from './editing.ts';
import { milliseconds, Report, rounded } from './figures.ts';
import { manyPhotos, photos } from './importing.ts';
import { jobs } from './jobs.ts';
import { search } from './media-search.ts';
import { call, queue } from './overhead.ts';
import { pageView } from './page-view.ts';
import { PEERS } from './peers.ts';
import { screens } from './screens.ts';
import { soak } from './soak.ts';
import { bridge, start } from './starting.ts';
import { tenfold } from './tenfold.ts';
import { text } from './text.ts';
import { growth, wholeSite } from './whole-site.ts';
import { wide } from './wide.ts';

const PARTS: Record<string, (bench: Bench) => Promise<void>> = {
  jobs,
  'whole-site': wholeSite,
  growth,
  bridge,
  start,
  titles,
  approvals,
  photos,
  bytes,
  select,
  tunnel,
  call,
  queue,
  screens,
  'page-view': pageView,
  search,
  'many-photos': manyPhotos,
  tenfold,
  text,
  wide,
  adapters,
  soak,
};

const LONG_PARTS = ['growth', 'soak'];

const names =
  process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS).filter((name) => !LONG_PARTS.includes(name));
const unknown = names.find((name) => !(name in PARTS));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Use some of: ${Object.keys(PARTS).join(', ')}.`);
  process.exit(1);
}

const built = scratchFolder('built');
let running: Bench | undefined;
process.on('exit', built.remove);
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => void Promise.resolve(running?.disposeAsync()).finally(() => process.exit(1)));
const product = buildProduct(built.path);
const report = new Report();
for (const name of names) {
  console.error(name);
  const time = await milliseconds(async () => {
    await using bench = (running = new Bench(product, report));
    await PARTS[name]!(bench).catch((error: unknown) => {
      console.error(error);
      process.exitCode = 1;
    });
  });
  console.error(`  (${rounded(time / 1000)} s)`);
}
const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${rounded(totalmem() / 2 ** 30)} GiB`;
console.log(`${machine}; Node ${process.versions.node}; ${PEERS.join(', ')}\n\n${report.toString()}`);
