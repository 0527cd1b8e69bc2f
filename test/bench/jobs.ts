import assert from 'node:assert/strict';
import { addArchive, PHONE, postsHolding, RARE_WORDS, uplink } from './archive.ts';
import type { Bench, Site } from './bench.ts';
import { inTurn } from './editing.ts';
import { median, milliseconds, rounded } from './figures.ts';
import { importFolder } from './importing.ts';
import { mcpWordPress } from './peers.ts';
import { addPhotos, FIRST_POST } from './seeds.ts';
import type { McpClient } from './wire.ts';

const POSTS = 20_000;
const HOST = { roundTripMs: 150, workers: 3, upBitsPerSecond: 20e6 };
/** The longest list of mcp-wordpress that shows ids and categories. */
const PEER_PAGE = 50;

type Cost = { calls: number; bytes: number; requests: number; ms: number };
type Targets = Partial<Cost>;

const times = (cost: Cost, factor: number) =>
  Object.fromEntries(Object.entries(cost).map(([name, value]) => [name, value * factor])) as Cost;

const medianOf = (costs: Cost[]) => costs.find(({ ms }) => ms === median(costs.map((cost) => cost.ms)))!;

async function costOf({ proxy }: Site, client: McpClient, work: () => Promise<unknown>): Promise<Cost> {
  const before = { calls: client.calls, bytes: client.bytes, requests: proxy.requests.length };
  const ms = await milliseconds(work);
  const requests = proxy.requests.length - before.requests;
  return { calls: client.calls - before.calls, bytes: client.bytes - before.bytes, requests, ms };
}

const idsIn = (listing: string) => [...listing.matchAll(/^- ID (\d+):/gm)].map(([, id]) => Number(id));

/** Whole jobs on a shared host, each side in the best way that it has. Where the peer would take minutes, a part is scaled up. */
export async function jobs(bench: Bench) {
  const [site, desk] = [await bench.wordPress({ workers: HOST.workers }), await bench.paneldesk()];
  await addArchive(site, POSTS);
  site.proxy.delayMs = HOST.roundTripMs;
  site.proxy.inject(uplink(HOST.upBitsPerSecond));
  const peer = bench.use(await mcpWordPress(bench.folder, 'tuned', site.file));
  const { id: siteId } = await desk.api.sites.add.mutate({ file: site.file });
  const agent = await desk.addAgent(site.file, { mode: 'auto' });
  const ours = (work: () => Promise<unknown>) => costOf(site, agent, work);
  const theirs = (work: () => Promise<unknown>) => costOf(site, peer, work);

  function report(job: string, own: Cost, other?: Cost, targets: Targets = {}) {
    const cell = (part: keyof Cost, shown = (value: number) => rounded(value)) => {
      // An import is started by a person, and makes no call.
      if (own[part] === 0) return '';
      if (!other) return shown(own[part]);
      const [ratio, target] = [other[part] / own[part], targets[part]];
      const verdict = target ? `; ${target}× ${ratio >= target ? 'met' : '**missed**'}` : '';
      return `${shown(own[part])} / ${shown(other[part])} (${rounded(ratio)}×${verdict})`;
    };
    const seconds = cell('ms', (ms) => rounded(ms / 1000));
    const kilobytes = cell('bytes', (bytes) => rounded(bytes / 1000));
    bench.report.row({ Job: job, Calls: cell('calls'), KB: kilobytes, Requests: cell('requests'), Seconds: seconds });
  }

  report('The first sync, once', await ours(() => desk.api.mirror.sync.mutate({ site: site.file.name })));

  const lacking = await ours(async () => {
    const query = { panel: 'posts', where: { excerpt: { empty: true } }, fields: [], per_page: 500 };
    const pages = [await agent.call('list_rows', query), await agent.call('list_rows', { ...query, pgnm: 2 })];
    assert.deepEqual([pages.flatMap(({ rows }) => rows).length, pages[1].paging.has_more], [POSTS / 20, false]);
  });
  // Its list cannot be paged, and does not tell a written excerpt from one that WordPress makes up.
  const sample = Array.from({ length: 40 }, (_, at) => FIRST_POST + at);
  const readEach = await theirs(() => inTurn(sample, (id) => peer.text('wp_get_post', { id, include_content: false })));
  report('Find the 1,000 posts that lack an excerpt', lacking, times(readEach, POSTS / sample.length), {
    calls: 100,
    ms: 100,
  });

  async function finding(words: string) {
    const found: Record<'ours' | 'theirs', Cost[]> = { ours: [], theirs: [] };
    // Another text each time, since the peer answers a repeated one from its cache.
    for (const text of [0, 1, 2, 3, 4].map((cut) => words.slice(cut))) {
      found.ours.push(
        await ours(async () => assert.equal((await agent.call('find_text', { text })).matches.length, 10)),
      );
      found.theirs.push(
        await theirs(async () => assert.match(await peer.text('wp_search_site', { term: text }), /^Found 10 /)),
      );
    }
    return [medianOf(found.ours), medianOf(found.theirs)] as const;
  }
  report('Find a text', ...(await finding(RARE_WORDS)), { ms: 2 });

  const holders = await postsHolding(site, PHONE);
  const share = holders.length / PEER_PAGE;
  const newCategory = async (name: string) => (await site.rest('POST', '/wp/v2/categories', { name })).id;
  const filedUnder = async (id: number) =>
    (await site.sql('SELECT COUNT(*) AS n FROM wp_term_relationships WHERE term_taxonomy_id = ?', [id]))[0].n;
  const [first, second] = [await newCategory('Bookings'), await newCategory('Tickets')];
  const peerFiles = await theirs(async () => {
    const ids = idsIn(await peer.text('wp_list_posts', { search: PHONE, per_page: PEER_PAGE }));
    await inTurn(ids, (id) => peer.text('wp_update_post', { id, categories: [1, first] }));
  });
  const filing = await ours(async () => {
    const query = { panel: 'posts', where: { content: { contains: PHONE } }, fields: [], per_page: 500 };
    const ids = (await agent.call('list_rows', query)).rows.map(({ id }: { id: number }) => id);
    await agent.call('set_field', { panel: 'posts', field: 'categories', ids, value: { add: [second] } });
  });
  assert.deepEqual(
    [await filedUnder(1), await filedUnder(first), await filedUnder(second)],
    [POSTS, PEER_PAGE, holders.length],
  );
  report('Add a category to 300 posts', filing, times(peerFiles, share), { ms: 10 });

  const [next, last] = ['03-555-0199', '03-555-0177'];
  const replacing = await ours(() => agent.call('replace_text', { find: PHONE, replace: next }));
  assert.deepEqual(await postsHolding(site, next), holders);
  const peerReplaces = await theirs(async () =>
    inTurn(idsIn(await peer.text('wp_list_posts', { search: next, per_page: PEER_PAGE })), async (id) => {
      const content = /\n## Content\n(.*)\n\n## Management/s.exec(await peer.text('wp_get_post', { id }))![1]!;
      await peer.text('wp_update_post', { id, content: content.replace(next, last) });
    }),
  );
  assert.equal((await postsHolding(site, last)).length, PEER_PAGE);
  report('Change a phone number that is in 300 posts', replacing, times(peerReplaces, share), { ms: 20, bytes: 100 });

  async function editingAtOnce(rounds: number[]) {
    const edits: Record<'ours' | 'theirs', Cost[]> = { ours: [], theirs: [] };
    for (const round of rounds) {
      const retitled = async (
        side: keyof typeof edits,
        from: number,
        edit: (id: number, title: string) => Promise<unknown>,
      ) => {
        const [title, ids] = [`${side} ${round}`, Array.from({ length: 50 }, (_, at) => from + round * 50 + at)];
        edits[side].push(await { ours, theirs }[side](() => Promise.all(ids.map((id) => edit(id, title)))));
        assert.equal(
          (await site.sql("SELECT ID FROM wp_posts WHERE post_type = 'post' AND post_title = ?", [title])).length,
          50,
        );
      };
      await retitled('ours', 5000, (id, value) =>
        agent.call('set_field', { panel: 'posts', field: 'title', id, value }),
      );
      await retitled('theirs', 6000, (id, title) => peer.text('wp_update_post', { id, title }));
    }
    return [medianOf(edits.ours), medianOf(edits.theirs)] as const;
  }
  report('50 edits sent as 50 calls at once', ...(await editingAtOnce([0, 1, 2])), { ms: 3 });

  // The same time a request, but spent in starting WordPress, as on a site with many plugins. That holds a worker.
  site.proxy.delayMs = 0;
  const removePlugin = site.addPlugin(`usleep(${HOST.roundTripMs * 1000});`);
  report('Find a text, where each request holds a worker that long', ...(await finding(RARE_WORDS.slice(0, -1))));
  report('50 calls at once, on that host', ...(await editingAtOnce([3, 4, 5])));
  removePlugin();
  site.proxy.delayMs = HOST.roundTripMs;

  for (const [job, count, width, webSize, target] of [
    ['100 photos', 100, 1024, 'off', 2.5],
    ['10 photos of 12 megapixels', 10, 4000, 'off'],
    ['The same at web size', 10, 4000, 'all'],
  ] as const) {
    const { folder, files } = await addPhotos(bench.folder, count, ...Array(10).fill(width));
    const importing = await ours(async () =>
      assert.equal((await importFolder(desk, siteId, folder, { choices: { webSize } })).counts.imported, count),
    );
    const few = files.slice(0, count / 4);
    const uploading = await theirs(() => inTurn(few, (file_path) => peer.text('wp_upload_media', { file_path })));
    report(job, importing, times(uploading, count / few.length), { ms: target });
  }
}
