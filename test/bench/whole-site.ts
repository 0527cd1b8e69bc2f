import assert from 'node:assert/strict';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addArchive, OLD_NAME, PHONE, RARE_WORDS } from './archive.ts';
import type { Bench, Paneldesk, Site } from './bench.ts';
import { alternate, median, milliseconds, rounded } from './figures.ts';
import { mcpWordPress } from './peers.ts';
import { addMedia, FIRST_MEDIA, FIRST_POST } from './seeds.ts';
import { httpClient, mebibytesOf } from './wire.ts';

const POSTS = 20_000;
const ROUND_TRIP_MS = 300;
const IDLE_MS = 22_000;
const LACKING = {
  panel: 'posts',
  where: [{ excerpt: { empty: true } }, { featured_media: { empty: true } }],
  per_page: 500,
};

const mirrorMebibytes = ({ home }: Paneldesk) =>
  readdirSync(join(home, 'mirrors')).reduce((sum, name) => sum + statSync(join(home, 'mirrors', name)).size, 0) /
  2 ** 20;

/** Linux counts it in hundredths of a second. */
function processorSeconds({ pid }: Paneldesk) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]!.split(' ').slice(11);
  return (Number(user) + Number(system)) / 100;
}

/** Adds the site and waits for its first sync, while an agent makes a call that needs no request. */
async function firstSync(site: Site, desk: Paneldesk) {
  await desk.api.sites.add.mutate({ file: site.file });
  const agent = await desk.addAgent(site.file);
  // Starting the server and its first call load code, whether or not a sync runs.
  await agent.call('list_panels');
  await desk.stallMs();
  const calls: number[] = [];
  let peak = 0;
  const ms = await milliseconds(async () => {
    // Node's `fetch` waits five minutes for an answer, and the sync goes on without it.
    const sync = (): Promise<unknown> =>
      desk.api.mirror.sync
        .mutate({ site: site.file.name })
        .catch((error) => (error.cause?.cause?.code === 'UND_ERR_HEADERS_TIMEOUT' ? sync() : Promise.reject(error)));
    const syncing = sync();
    while (!(await Promise.race([syncing, sleep(100)]))) {
      calls.push(await milliseconds(() => agent.call('list_panels')));
      if (calls.length % 20 === 1) peak = Math.max(peak, mebibytesOf(desk.pid));
    }
  });
  return { agent, ms, slowestCall: Math.max(...calls), stall: await desk.stallMs(), peak };
}

export async function wholeSite(bench: Bench) {
  const [site, desk] = [await bench.wordPress(), await bench.paneldesk({ watchesLoop: true })];
  await addArchive(site, POSTS);
  await addMedia(site, 10);
  await site.sql("INSERT INTO wp_postmeta (post_id, meta_key, meta_value) VALUES (?, '_thumbnail_id', ?)", [
    FIRST_POST,
    FIRST_MEDIA,
  ]);
  site.proxy.delayMs = ROUND_TRIP_MS;
  const peer = bench.use(await mcpWordPress(bench.folder, 'tuned', site.file));
  const { report } = bench;
  const timed = async (work: string, job: () => Promise<unknown>, limit?: number) =>
    report.figure({ work, unit: 'ms', values: [await milliseconds(job)], limit });

  async function idleMemory(work: string, { pid }: Paneldesk) {
    process.kill(pid, 'SIGWINCH');
    // Queued changes have their pages fetched first.
    for (let asked = -1; asked < site.proxy.requests.length; await sleep(IDLE_MS)) asked = site.proxy.requests.length;
    report.figure({ work, unit: 'MiB', values: [mebibytesOf(pid)], limit: 120 });
  }

  const { agent, ms, slowestCall, stall } = await firstSync(site, desk);
  report.figure({ work: 'The first sync of 20,000 posts at 300 ms', unit: 'ms', values: [ms] });
  report.figure({ work: 'The slowest call meanwhile', unit: 'ms', values: [slowestCall], limit: 50 });
  report.figure({ work: 'The longest stall meanwhile', unit: 'ms', values: [stall], limit: 50 });
  report.figure({ work: 'The mirror on disk', unit: 'MiB', values: [mirrorMebibytes(desk)] });

  const find = async (text: string) => assert.equal((await agent.call('find_text', { text })).matches.length, 10);
  const finding = await alternate(
    { rounds: 5 },
    {
      ours: (round) => milliseconds(() => find(RARE_WORDS.slice(round))),
      theirs: (round) => milliseconds(() => peer.text('wp_search_site', { term: RARE_WORDS.slice(round) })),
    },
  );
  report.compare({
    work: 'Find a text at 300 ms',
    unit: 'ms',
    ...finding,
    against: 'mcp-wordpress, tuned',
    target: { times: 2 },
  });
  await timed('List 500 posts with no picture or no excerpt', async () =>
    assert.equal((await agent.call('list_rows', { ...LACKING, fields: ['title'] })).rows.length, 500),
  );
  await idleMemory('Idle memory after that sync and those questions', desk);
  await timed('Queue a category for 300 posts, in two calls', async () => {
    const { rows } = await agent.call('list_rows', {
      panel: 'posts',
      where: { content: { contains: PHONE } },
      fields: [],
      per_page: 500,
    });
    const [ids, { id }] = [
      rows.map((row: { id: number }) => row.id),
      await site.rest('POST', '/wp/v2/categories', { name: 'Tickets' }),
    ];
    assert.ok(
      (await agent.call('set_field', { panel: 'posts', field: 'categories', ids, value: { add: [id] } })).approval_id,
    );
  });
  await timed(
    'Plan a replacement in 1,000 posts',
    async () =>
      assert.equal((await agent.call('replace_text', { find: OLD_NAME, replace: 'Nadir Ltd' })).records, 1000),
    10_000,
  );
  await timed("Find that a picture is the oldest post's", async () => {
    const { in_use } = await agent.call('delete_media', { storage_id: FIRST_MEDIA, __dry_run: true });
    assert.equal(in_use[0].id, FIRST_POST);
  });

  await site.proxy.stop();
  await find(RARE_WORDS);
  const offline = await alternate(
    { rounds: 5 },
    {
      find: () => milliseconds(() => find(RARE_WORDS)),
      list: () => milliseconds(() => agent.call('list_rows', LACKING)),
    },
  );
  report.figure({ work: 'With the site down: find a text', unit: 'ms', values: offline.find, limit: 50 });
  report.figure({ work: 'With the site down: filter 20,000 posts', unit: 'ms', values: offline.list, limit: 50 });

  await site.proxy.start();
  await desk.command('stop');
  const restarted = await bench.paneldesk({ home: desk.home });
  await httpClient(restarted.mcp, agent.token).call('list_rows', { panel: 'posts' });
  await idleMemory('The same after a restart, with 1,300 changes queued', restarted);
}

/** Short articles and no latency, so that the larger site syncs in minutes. */
export async function growth(bench: Bench) {
  const sizes: Record<string, number>[] = [];
  for (const posts of [20_000, 200_000]) {
    const [site, desk] = [await bench.wordPress(), await bench.paneldesk({ watchesLoop: true })];
    await addArchive(site, posts, 6);
    const { agent, ms, peak, stall } = await firstSync(site, desk);
    const processor = processorSeconds(desk);
    const { find, list } = await alternate(
      { rounds: 3 },
      {
        find: () => milliseconds(() => agent.call('find_text', { text: RARE_WORDS })),
        list: () => milliseconds(() => agent.call('list_rows', LACKING)),
      },
    );
    sizes.push({
      'First sync, s': ms / 1000,
      "Paneldesk's processor time in it, s": processor,
      'Longest stall, ms': stall,
      'Peak memory, MiB': peak,
      'Disk, MiB': mirrorMebibytes(desk),
      'Find a text, ms': median(find),
      'Filter, ms': median(list),
    });
    await desk.command('stop');
    await site.stop();
  }
  const [few, many] = sizes as [Record<string, number>, Record<string, number>];
  for (const [name, value] of Object.entries(few))
    bench.report.row({
      Figure: name,
      '20,000 posts': rounded(value),
      '200,000 posts': rounded(many[name]!),
      Growth: `${rounded(many[name]! / value)}×`,
    });
}
