import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Bench, Paneldesk, Site } from './bench.ts';
import { alternate, milliseconds } from './figures.ts';
import { addPosts, fillStore, FIRST_POST } from './seeds.ts';
import { cachedCall } from './starting.ts';
import { httpClient } from './wire.ts';

export async function call(bench: Bench) {
  const [{ file }, desk] = [await bench.wordPress(), await bench.paneldesk()];
  await desk.api.sites.add.mutate({ file });
  const agent = await desk.addAgent(file);
  const result = JSON.stringify(await agent.ask('tools/call', { name: 'list_panels' }));
  const bare = bench.use(spawn(process.execPath, [join(import.meta.dirname, 'bare-express.ts'), result]));
  const port = Number(await once(bare.stdout, 'data'));
  const times = await alternate(
    { rounds: 3000, warmUp: 1000 },
    { ours: cachedCall(agent), theirs: cachedCall(httpClient(`http://127.0.0.1:${port}/`, '')) },
  );
  const work = 'A call that the cache answers, authenticated and logged';
  bench.report.compare({ work, unit: 'ms', ...times, against: 'Bare Express', target: { within: 1 } });
}

/** Answers an agent with one write in the queue, or with that one copied to 10,000 and a log of `calls`. */
export async function agentWithQueue(desk: Paneldesk, site: Site, fill?: { calls?: number }) {
  const agent = await desk.addAgent(site.file);
  const queued = await agent.call('set_field', {
    panel: 'posts',
    field: 'title',
    id: FIRST_POST,
    value: 'A new title',
  });
  if (fill) fillStore(desk.home, queued.approval_id, fill);
  return agent;
}

export async function deskWithQueue(bench: Bench, site: Site, fill?: { calls?: number }) {
  const desk = await bench.paneldesk();
  await desk.api.sites.add.mutate({ file: { ...site.file, database: site.database } });
  await desk.api.mirror.sync.mutate({ site: site.file.name });
  return { ...desk, agent: await agentWithQueue(desk, site, fill) };
}

export async function queue(bench: Bench) {
  const site = await bench.wordPress();
  const ids = await addPosts(site, 101);
  const [full, empty] = [await deskWithQueue(bench, site, {}), await deskWithQueue(bench, site)];
  const works: Record<string, (desk: typeof full, round: number) => Promise<unknown>> = {
    async 'Queueing a write'({ agent }, round) {
      const queued = await agent.call('set_field', {
        panel: 'posts',
        field: 'title',
        id: ids[round + 1],
        value: 'New',
      });
      assert.ok(queued.queued_for_approval);
    },
    'Listing 100 pending writes': async ({ api }) =>
      assert.equal((await api.approvals.list.query({ status: 'pending' })).writes.length, 100),
    'Listing 100 logged calls': async ({ api }) => assert.equal((await api.activity.list.query({})).calls.length, 100),
  };
  for (const [name, work] of Object.entries(works)) {
    const on = (desk: typeof full) => (round: number) => milliseconds(() => work(desk, round));
    const times = await alternate({ rounds: 90, warmUp: 10 }, { ours: on(full), theirs: on(empty) });
    const row = { work: `${name}, with 10,000 pending and 1,000,000 logged`, against: 'A new data folder' };
    bench.report.compare({ ...row, unit: 'ms', ...times, target: { within: 10 } });
  }
}
