import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { connectAgent } from '../support/agent.ts';
import { serve } from '../support/cli.ts';
import { apiClient } from '../support/desk.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { locatedPhoto, numbered, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTestStandIn } from '../support/stand-in.ts';
import { startWordPress } from '../support/wordpress.ts';

/** Paneldesk in a process of its own, and a folder of different photos that each have a location to remove. */
async function startImporting(stack: AsyncDisposableStack, site: { name: string }, count: number, width: number) {
  const scratch = stack.adopt(scratchFolder('bench'), ({ remove }) => remove());
  const folder = join(scratch.path, 'photos');
  const base = await locatedPhoto(1, undefined, width, (width * 3) / 4);
  for (let at = 0; at < count; at++) writeFiles(folder, { [`IMG_${at}.jpg`]: numbered(base, at) });
  const server = await serve(join(scratch.path, 'home'));
  stack.defer(() => server.stop().then(() => {}));
  const { origin, hash } = new URL(server.ui);
  const api = apiClient(origin, hash.replace('#secret=', ''));
  const { id: siteId } = await api.sites.add.mutate({ file: site });

  async function importAll(onPoll: (imported: number) => unknown = () => {}, pollMilliseconds = 25) {
    const started = performance.now();
    let view = await api.imports.start.mutate(await api.imports.create.mutate({ siteId, paths: [folder] }));
    while (view.state === 'running') {
      await Promise.all([sleep(pollMilliseconds), onPoll(view.counts.imported)]);
      view = await api.imports.get.query({ id: view.id });
    }
    if (view.counts.imported !== count) throw new Error(`The import fell short: ${JSON.stringify(view)}`);
    return (performance.now() - started) / 1000;
  }
  return { server, api, folder, photoBytes: base.length, importAll };
}

/** A whole import, from scanning to the last answer, against bare uploads of the same files one after another. */
export async function importSpeed({ photos = 100, roundTripMilliseconds = 50, width = 320 } = {}) {
  await using stack = new AsyncDisposableStack();
  const site = stack.adopt(await startWordPress(), (running) => running.close());
  const proxy = stack.adopt(await startFaultProxy(site.url), (running) => running.stop());
  const file = site.siteFile('admin', { url: proxy.url });
  const { folder, importAll } = await startImporting(stack, file, photos, width);
  await site.upload('warm-up.jpg', await locatedPhoto(2));
  proxy.delayMs = roundTripMilliseconds;
  const importSeconds = await importAll();

  const started = performance.now();
  for (const name of readdirSync(folder)) {
    const reply = await fetch(`${proxy.url}/wp-json/wp/v2/media`, {
      method: 'POST',
      headers: {
        authorization: `Basic ${btoa(`${file.user}:${file.password}`)}`,
        'content-type': 'image/jpeg',
        'content-disposition': `attachment; filename="bare-${name}"`,
      },
      body: readFileSync(join(folder, name)),
    });
    const text = await reply.text();
    if (reply.status !== 201) throw new Error(text);
  }
  const sequentialSeconds = (performance.now() - started) / 1000;
  return { photos, width, importSeconds, sequentialSeconds, ratio: importSeconds / sequentialSeconds };
}

async function mebibytesWithChildren(pid: number) {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=,ppid=,rss=']);
  const rows = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  return rows.filter(([own, parent]) => own === pid || parent === pid).reduce((sum, row) => sum + row[2]! / 1024, 0);
}

/** Resident memory of the server and its image workers in each fifth of an import, and MCP calls meanwhile. */
export async function importLoad({ photos = 5000, width = 2000 } = {}) {
  await using stack = new AsyncDisposableStack();
  const site = stack.adopt(await startTestStandIn(), (running) => running.close());
  const { server, api, photoBytes, importAll } = await startImporting(stack, site.tokenFile(), photos, width);
  const { token } = await api.agents.add.mutate({ name: 'reader', site: site.tokenFile().name });
  const agent = stack.adopt(await connectAgent(server.mcp, token), ({ client }) => client.close());
  await agent.call('list_panels');
  const peakMebibytesByFifth = [0, 0, 0, 0, 0];
  const calls: number[] = [];
  const seconds = await importAll(async (imported) => {
    const asked = performance.now();
    await agent.call('list_panels');
    calls.push(performance.now() - asked);
    const fifth = Math.min(4, Math.floor((imported * 5) / photos));
    peakMebibytesByFifth[fifth] = Math.max(
      peakMebibytesByFifth[fifth]!,
      Math.round(await mebibytesWithChildren(server.pid)),
    );
  }, 250);
  calls.sort((a, b) => a - b);
  const callMilliseconds = {
    median: calls[calls.length >> 1]!,
    p95: calls[Math.floor(calls.length * 0.95)]!,
    slowest: calls.at(-1)!,
  };
  return {
    photos,
    photoBytes,
    seconds,
    peakMebibytes: Math.max(...peakMebibytesByFifth),
    peakMebibytesByFifth,
    callMilliseconds,
  };
}

if (import.meta.main) {
  console.log(await importSpeed());
  console.log(await importLoad());
}
