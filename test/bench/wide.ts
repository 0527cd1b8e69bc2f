import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { apiRouter } from '../../server/api/router.ts';
import { standIn } from '../wordpress/stand-ins/stand-in.ts';
import type { Bench } from './bench.ts';
import { median, milliseconds, quantile, rounded } from './figures.ts';
import { agentWithQueue } from './overhead.ts';
import { windows } from './screens.ts';
import { addMedia, addPosts, FIRST_POST } from './seeds.ts';
import { tourApi, tourContent } from './tours/api.ts';
import { tourCommands } from './tours/commands.ts';
import { tourImports, tourLibrary } from './tours/media.ts';
import { tourReview } from './tours/review.ts';
import { tourScreens } from './tours/screens.ts';
import { tourDemo, tourTools } from './tours/tools.ts';

const AGENTS = 20;
const QUICK_MS = 10;
/** A read that takes longer is not repeated. */
const REPEATED_UNDER_MS = 300;

type Cost = { ms: number; requests: number; stallMs: number };

async function startStage(bench: Bench, size: { posts: number; media: number; fill?: object }) {
  const site = await bench.wordPress();
  await addPosts(site, size.posts);
  await addMedia(site, size.media);
  site.addPlugin(standIn('abilities'));
  const desk = await bench.paneldesk({ watchesLoop: true });
  const costs = new Map<string, Cost>();

  /** `work` may answer its own time through `timeOf`. */
  async function once<Result>(name: string, work: () => Promise<Result>, timeOf?: (result: Result) => number) {
    await desk.stallMs();
    site.proxy.reset();
    let result!: Result;
    const ms = await milliseconds(async () => (result = await work()));
    const requests = site.proxy.requests.length;
    costs.set(name, { ms: timeOf?.(result) ?? ms, requests, stallMs: await desk.stallMs() });
    return result;
  }

  async function repeated(name: string, work: () => Promise<unknown>) {
    const times: number[] = [];
    do times.push(await once(name, work).then(() => costs.get(name)!.ms));
    while (times.length < 3 && times.at(-1)! < REPEATED_UNDER_MS);
    costs.get(name)!.ms = median(times);
  }

  const siteId = await once('Adding the site, to the end of its first sync', async () => {
    const { id } = await desk.api.sites.add.mutate({ file: { ...site.file, database: site.database } });
    assert.ok((await desk.api.mirror.sync.mutate({ site: site.file.name })).held >= size.posts + size.media);
    return id;
  });
  const agent = await agentWithQueue(desk, site, size.fill);
  return { bench, site, desk: { ...desk, siteId, agent }, costs, once, repeated };
}

export type Stage = Awaited<ReturnType<typeof startStage>>;

/** Each agent lists, reads and queues an edit of a post of its own, three times over. Meanwhile one asks the cache. */
async function crowd({ site, desk, once }: Stage) {
  const agents = await Promise.all(Array.from({ length: AGENTS }, () => desk.addAgent(site.file)));
  const cached: number[] = [];
  await once(`${AGENTS} agents at once: 180 calls that list, read and queue`, async () => {
    const working = Promise.all(
      agents.map(async (agent, at) => {
        for (let round = 1; round <= 3; round++) {
          const post = { panel: 'posts', id: FIRST_POST + 50 + at };
          await agent.call('list_rows', { panel: 'posts', pgnm: round });
          await agent.call('get_record', post);
          assert.ok((await agent.call('set_field', { ...post, field: 'title', value: `Take ${round}` })).approval_id);
        }
      }),
    );
    while (!(await Promise.race([working, sleep(20)])))
      cached.push(await milliseconds(() => desk.agent.call('list_panels')));
  });
  await once('A cached call meanwhile, at the 99th percentile', async () => quantile(cached, 0.99), Number);
}

/** Every tool, API call, command and screen on a small site and on a large one, with no added latency. */
export async function wide(bench: Bench) {
  const open = await windows(bench);
  const stages: Stage[] = [];
  const stops: number[] = [];
  for (const size of [
    { posts: 200, media: 200 },
    { posts: 20_000, media: 20_000, fill: {} },
  ]) {
    const stage = await startStage(bench, size);
    stages.push(stage);
    await tourTools(stage);
    await crowd(stage);
    await tourReview(stage);
    await tourContent(stage);
    await tourApi(stage);
    await tourCommands(stage);
    await tourImports(stage);
    await tourLibrary(stage);
    await tourScreens(stage, await open(stage.desk.ui));
    await tourDemo(stage);
    stops.push(await milliseconds(() => stage.desk.command('stop')));
    const timed = [...stage.costs.keys()].join();
    const untimed = Object.keys(apiRouter._def.procedures).filter((path) => !timed.includes(`API \`${path}\``));
    assert.deepEqual(untimed, [], 'Every API call must be timed.');
  }

  bench.report.figure({ work: '`paneldesk stop`, on the small site and the large', unit: 'ms', values: stops });

  const [small, large] = stages.map(({ costs }) => costs) as [Map<string, Cost>, Map<string, Cost>];
  const row = (name: string, few: Cost, many: Cost) =>
    bench.report.row({
      Work: name,
      'Small site, ms': rounded(few.ms),
      'Large site, ms': rounded(many.ms),
      Requests: few.requests === many.requests ? few.requests : `${few.requests}; ${many.requests}`,
      'Longest stall, ms': rounded(Math.max(few.stallMs, many.stallMs)),
    });
  const isQuick = (name: string) =>
    [small, large].every((costs) => costs.get(name)!.ms < QUICK_MS && !costs.get(name)!.requests);
  const { quick = [], others = [] } = Object.groupBy(small.keys(), (name) => (isQuick(name) ? 'quick' : 'others'));
  for (const name of others) row(name, small.get(name)!, large.get(name)!);
  const worst = (costs: Map<string, Cost>): Cost => {
    const most = (part: keyof Cost) => Math.max(...quick.map((name) => costs.get(name)![part]));
    return { ms: most('ms'), requests: most('requests'), stallMs: most('stallMs') };
  };
  row(`The slowest of the other ${quick.length} tools and API calls`, worst(small), worst(large));
}
