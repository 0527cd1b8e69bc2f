import assert from 'node:assert/strict';
import { type Bench, ROUND_TRIP_MS, type Site } from './bench.ts';
import { alternate, milliseconds } from './figures.ts';
import { mcpWordPress } from './peers.ts';
import { addPosts, article, setContent } from './seeds.ts';
import type { McpClient } from './wire.ts';

/** With its defaults mcp-wordpress sends one request a second, so so many are timed and the time is scaled up. */
export const TIMED_AT_DEFAULTS = 5;

type Title = { id: number; value: string };

let editions = 0;

/** Gives the posts new titles by `edit`, which answers the time, and checks them in the database. */
async function retitle(site: Site, ids: number[], edit: (titles: Title[]) => Promise<number>) {
  const titles = ids.map((id) => ({ id, value: `Edition ${++editions}` }));
  // Each side finds the posts as the other did.
  await site.sql("DELETE FROM wp_posts WHERE post_type = 'revision'");
  const time = await edit(titles);
  const stored = await site.sql('SELECT ID AS id, post_title AS value FROM wp_posts WHERE ID IN (?) ORDER BY ID', [
    ids,
  ]);
  assert.deepEqual(stored, titles);
  return time;
}

export async function inTurn<Item>(items: Item[], work: (item: Item) => Promise<unknown>) {
  return milliseconds(async () => {
    for (const item of items) await work(item);
  });
}

const setTitle = (agent: McpClient, title: Title) =>
  agent.call('set_field', { panel: 'posts', field: 'title', ...title });
const updatePost = (peer: McpClient, { id, value }: Title) => peer.text('wp_update_post', { id, title: value });

async function setUp(bench: Bench, posts: number) {
  const [site, desk] = [await bench.wordPress(), await bench.paneldesk()];
  const ids = await addPosts(site, posts);
  await desk.api.sites.add.mutate({ file: site.file });
  return { site, desk, ids };
}

export async function titles(bench: Bench) {
  const { site, desk, ids } = await setUp(bench, 50);
  const agent = await desk.addAgent(site.file, { mode: 'auto' });
  const tuned = bench.use(await mcpWordPress(bench.folder, 'tuned', site.file));
  const defaults = bench.use(await mcpWordPress(bench.folder, 'defaults', site.file));
  const ways = {
    batch: (records: Title[]) =>
      milliseconds(() => agent.call('set_field', { panel: 'posts', field: 'title', records })),
    tuned: (records: Title[]) => inTurn(records, (title) => updatePost(tuned, title)),
    atOnce: (records: Title[]) => milliseconds(() => Promise.all(records.map((title) => setTitle(agent, title)))),
    tunedAtOnce: (records: Title[]) =>
      milliseconds(() => Promise.all(records.map((title) => updatePost(tuned, title)))),
  };
  for (const way of Object.values(ways)) await retitle(site, ids, way);
  site.proxy.delayMs = ROUND_TRIP_MS;
  const timed = (way: keyof typeof ways) => () => retitle(site, ids, ways[way]);
  const times = await alternate(
    { rounds: 3 },
    { batch: timed('batch'), tuned: timed('tuned'), atOnce: timed('atOnce'), tunedAtOnce: timed('tunedAtOnce') },
  );
  const single = await alternate(
    { rounds: 15 },
    {
      ours: () => retitle(site, ids.slice(0, 1), ([title]) => milliseconds(() => setTitle(agent, title!))),
      tuned: () => retitle(site, ids.slice(0, 1), ways.tuned),
    },
  );
  await defaults.text('wp_update_post', { id: ids[0], title: 'Starts its clock' });
  const few = await retitle(site, ids.slice(0, TIMED_AT_DEFAULTS), (records) =>
    inTurn(records, (title) => updatePost(defaults, title)),
  );

  const row = { work: '50 title edits at 50 ms, in one call', unit: 'ms', ours: times.batch } as const;
  const { report } = bench;
  report.compare({ ...row, against: 'mcp-wordpress, tuned', theirs: times.tuned, target: { times: 8 } });
  report.compare({
    ...row,
    against: 'mcp-wordpress, defaults, scaled up',
    theirs: [(few * ids.length) / TIMED_AT_DEFAULTS],
  });
  const against = 'mcp-wordpress, tuned';
  report.compare({
    work: '50 title edits at 50 ms, as 50 calls at once',
    unit: 'ms',
    ours: times.atOnce,
    against,
    theirs: times.tunedAtOnce,
  });
  report.compare({ work: 'One title edit at 50 ms', unit: 'ms', ours: single.ours, against, theirs: single.tuned });
}

export async function approvals(bench: Bench) {
  const { site, desk, ids } = await setUp(bench, 200);
  const agent = await desk.addAgent(site.file);
  const { url, user, password } = site.file;
  const headers = { authorization: `Basic ${btoa(`${user}:${password}`)}`, 'content-type': 'application/json' };
  async function rest(id: number, body?: object) {
    const options = body ? { method: 'POST', body: JSON.stringify(body) } : {};
    const reply = await fetch(`${url}/wp-json/wp/v2/posts/${id}?context=edit&_fields=title.raw`, {
      headers,
      ...options,
    });
    assert.equal(typeof ((await reply.json()) as any).title.raw, 'string');
  }
  const times = await alternate(
    { rounds: 2 },
    {
      ours: () =>
        retitle(site, ids, async (records) => {
          site.proxy.delayMs = 0;
          const queued = await Promise.all(records.map((title) => setTitle(agent, title)));
          site.proxy.delayMs = ROUND_TRIP_MS;
          return milliseconds(() =>
            desk.api.approvals.approve.mutate({ writes: queued.map((one) => one.approval_id) }),
          );
        }),
      theirs: () =>
        retitle(site, ids, (records) =>
          inTurn(records, ({ id, value }) => rest(id).then(() => rest(id, { title: value }))),
        ),
    },
  );
  const against = 'REST, a read and a write in turn';
  bench.report.compare({
    work: 'Approving 200 queued edits at 50 ms',
    unit: 'ms',
    ...times,
    against,
    target: { times: 8 },
  });
}

/** What a model has to read and write: whole JSON-RPC messages, both ways. */
export async function bytes(bench: Bench) {
  const { site, desk, ids } = await setUp(bench, 20);
  const agent = await desk.addAgent(site.file, { mode: 'auto', sql: true });
  await desk.api.sites.add.mutate({ file: { ...site.file, database: site.database }, replacing: site.file.name });
  const peer = bench.use(await mcpWordPress(bench.folder, 'tuned', site.file));
  async function counted(client: McpClient, work: () => Promise<unknown>) {
    const before = client.bytes;
    await work();
    return [client.bytes - before];
  }
  const compare = (work: string, times: number, ours: number[], theirs: number[]) =>
    bench.report.compare({ work, unit: 'bytes', ours, against: 'mcp-wordpress', theirs, target: { times } });

  const listTools = (client: McpClient) => counted(client, () => client.ask('tools/list'));
  compare('`tools/list`', 3, await listTools(agent), await listTools(peer));
  await site.sql('DELETE FROM wp_posts WHERE post_type = ? AND ID NOT IN (?)', ['post', ids]);
  const listPosts = (client: McpClient, tool: string, args: object) =>
    counted(client, async () => {
      const text = await client.text(tool, args);
      assert.ok(ids.every((id) => text.includes(`plan ${id}`)));
    });
  const listed = await listPosts(agent, 'list_rows', { panel: 'posts' });
  compare('A list of 20 posts', 2.5, listed, await listPosts(peer, 'wp_list_posts', { per_page: 20 }));

  const [find, replace] = ['<p>100. The path widens', '<p>100. The path narrows'];
  const [before, after] = [article(70_000), article(70_000).replace(find, replace)];
  async function fix(client: McpClient, work: (id: number) => Promise<unknown>) {
    const id = ids.pop()!;
    await setContent(site, [id], before);
    const count = await counted(client, () => work(id));
    assert.deepEqual(await site.sql('SELECT post_content AS text FROM wp_posts WHERE ID = ?', [id]), [{ text: after }]);
    await site.sql('DELETE FROM wp_posts WHERE ID = ?', [id]);
    return count;
  }
  const edit = (id: number) =>
    agent.call('edit_text', { panel: 'posts', id, field: 'content', edits: [{ find, replace }] });
  const theirs = await fix(peer, async (id) => {
    assert.ok((await peer.text('wp_get_post', { id })).includes(before));
    await peer.text('wp_update_post', { id, content: after });
  });
  const read = await fix(agent, (id) =>
    agent.call('get_record', { panel: 'posts', id, fields: ['content'] }).then(() => edit(id)),
  );
  compare('Read a 70 KB article and fix one sentence', 2, read, theirs);
  const searched = await fix(agent, async (id) => {
    assert.equal((await agent.call('find_text', { text: '100. The path', panels: ['posts'] })).matches[0].id, id);
    await edit(id);
  });
  compare('Find that sentence and fix it', 2, searched, theirs);
  compare('Fix a sentence that the agent knows', 10, await fix(agent, edit), theirs);
}
