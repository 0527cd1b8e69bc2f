import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from './bench.ts';
import { alternate, median, milliseconds } from './figures.ts';
import { mcpRemote, mcpWordPress } from './peers.ts';
import { type Command, httpClient, type McpClient, mebibytesOf, stdioClient } from './wire.ts';

const CALLS = 2000;
const SETTINGS = ['tuned', 'defaults'] as const;
const IDLE_MS = 22_000;

/** A call that Paneldesk answers from its cache. */
export const cachedCall = (client: McpClient) => () =>
  milliseconds(async () => assert.equal((await client.call('list_panels')).panels[0].name, 'posts'));

async function readyMs(starting: ReturnType<typeof stdioClient>) {
  await using client = await starting;
  return client.readyMs;
}

/** Both bridges carry the same calls to the same Paneldesk. */
export async function bridge(bench: Bench) {
  const [{ file }, desk] = [await bench.wordPress(), await bench.paneldesk()];
  await desk.api.sites.add.mutate({ file });
  const config = bench.user.install('claude-desktop');
  await desk.api.clients.connect.mutate({ site: file.name, client: 'claude-desktop' });
  const [entry] = Object.values<Command>(JSON.parse(readFileSync(config, 'utf8')).mcpServers);
  const token = entry!.env.PANELDESK_TOKEN!;
  const peer = (settings: (typeof SETTINGS)[number]) => mcpRemote(bench.folder, settings, desk.mcp, token);

  const starts = await alternate(
    { rounds: 9, warmUp: 1 },
    {
      ours: () => readyMs(stdioClient(entry!)),
      tuned: () => readyMs(peer('tuned')),
      defaults: () => readyMs(peer('defaults')),
    },
  );
  const running = {
    ours: bench.use(await stdioClient(entry!)),
    tuned: bench.use(await peer('tuned')),
    defaults: bench.use(await peer('defaults')),
  };
  const calls = await alternate(
    { rounds: CALLS },
    {
      direct: cachedCall(httpClient(desk.mcp, token)),
      ours: cachedCall(running.ours),
      tuned: cachedCall(running.tuned),
      defaults: cachedCall(running.defaults),
    },
  );
  const direct = median(calls.direct);
  type Side = keyof typeof running;
  const rows = [
    ['Spawn the bridge, to the `tools/list` reply', 'ms', 2.5, (side: Side) => starts[side]],
    ['Memory of the bridge after 2,000 calls', 'MiB', 2, (side: Side) => [mebibytesOf(running[side].pid)]],
    ['Time that the bridge adds to a call', 'ms', 2, (side: Side) => calls[side].map((time) => time - direct)],
  ] as const;
  for (const [work, unit, times, of] of rows)
    for (const settings of SETTINGS) {
      const against = `mcp-remote, ${settings}`;
      bench.report.compare({ work, unit, ours: of('ours'), against, theirs: of(settings), target: { times } });
    }
}

/** Each server has one WordPress site, and is ready when it has answered `tools/list`. */
export async function start(bench: Bench) {
  const [{ file }, first] = [await bench.wordPress(), await bench.paneldesk()];
  await first.api.sites.add.mutate({ file });
  const { token } = await first.addAgent(file);
  await first.stop();
  async function startOurs() {
    const started = performance.now();
    const desk = await bench.paneldesk({ home: first.home });
    const client = httpClient(desk.mcp, token);
    assert.ok((await client.ask('tools/list')).tools.length > 0);
    return { ...desk, client, readyMs: performance.now() - started };
  }

  const starts = await alternate(
    { rounds: 7, warmUp: 1 },
    {
      async ours() {
        const desk = await startOurs();
        await desk.stop();
        return desk.readyMs;
      },
      tuned: () => readyMs(mcpWordPress(bench.folder, 'tuned', file)),
      defaults: () => readyMs(mcpWordPress(bench.folder, 'defaults', file)),
    },
  );
  const running = {
    ours: await startOurs(),
    tuned: bench.use(await mcpWordPress(bench.folder, 'tuned', file)),
    defaults: bench.use(await mcpWordPress(bench.folder, 'defaults', file)),
  };
  assert.match(await running.ours.client.text('list_rows', { panel: 'posts' }), /total_results/);
  for (const settings of SETTINGS) await running[settings].text('wp_list_posts');
  await sleep(IDLE_MS);
  const idle = (side: keyof typeof running) => [mebibytesOf(running[side].pid)];
  for (const settings of SETTINGS) {
    const pair = { against: `mcp-wordpress, ${settings}`, ours: starts.ours, theirs: starts[settings] };
    bench.report.compare({
      work: 'Start the server, to the `tools/list` reply',
      unit: 'ms',
      ...pair,
      target: { times: 2 },
    });
  }
  for (const settings of SETTINGS) {
    const pair = { against: `mcp-wordpress, ${settings}`, ours: idle('ours'), theirs: idle(settings) };
    bench.report.compare({ work: 'Idle memory, after listing posts', unit: 'MiB', ...pair, target: { under: 120 } });
  }
}
