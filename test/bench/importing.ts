import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { startTestStandIn } from '../support/stand-in.ts';
import { type Bench, type Paneldesk, ROUND_TRIP_MS } from './bench.ts';
import { inTurn, TIMED_AT_DEFAULTS } from './editing.ts';
import { alternate, milliseconds, quantile } from './figures.ts';
import { mcpWordPress } from './peers.ts';
import { addPhotos } from './seeds.ts';
import { type McpClient, mebibytesOf } from './wire.ts';

const PHOTOS = 100;
const WIDTH = 1024;
const MANY_PHOTOS = 5000;
/** Every hundredth has twelve megapixels. The rest are small, so that the run is short. */
const MANY_WIDTHS = [4000, ...Array(99).fill(320)];

/** A whole import, from scanning the folder to the last answer. `meanwhile` is called until it is over. */
export async function importFolder(
  { api }: Paneldesk,
  siteId: number,
  folder: string,
  { meanwhile, choices }: { meanwhile?: (imported: number) => Promise<void>; choices?: object } = {},
) {
  const started = performance.now();
  let view = await api.imports.start.mutate(await api.imports.create.mutate({ siteId, paths: [folder], choices }));
  while (view.state === 'running') {
    // Asked seldom enough not to slow the import, and often enough to see its end within a fiftieth.
    await (meanwhile?.(view.counts.imported) ?? sleep((performance.now() - started) / 50));
    view = await api.imports.get.query({ id: view.id });
  }
  return view;
}

export async function photos(bench: Bench) {
  const [site, desk] = [await bench.wordPress(), await bench.paneldesk()];
  const { id: siteId } = await desk.api.sites.add.mutate({ file: site.file });
  const tuned = bench.use(await mcpWordPress(bench.folder, 'tuned', site.file));
  const defaults = bench.use(await mcpWordPress(bench.folder, 'defaults', site.file));
  const newPhotos = (count = PHOTOS) => addPhotos(bench.folder, count, WIDTH);
  const stored = async () => (await site.sql("SELECT COUNT(*) AS n FROM wp_posts WHERE post_type = 'attachment'"))[0].n;
  async function adding(count: number, work: () => Promise<unknown>) {
    const before = await stored();
    const time = await milliseconds(work);
    assert.equal((await stored()) - before, count);
    return time;
  }
  const upload = (peer: McpClient, files: string[]) =>
    adding(files.length, () => inTurn(files, (file_path) => peer.text('wp_upload_media', { file_path })));

  await upload(tuned, (await newPhotos(4)).files);
  site.proxy.delayMs = ROUND_TRIP_MS;
  const again: number[] = [];
  let uploaded: string[] = [];
  const times = await alternate(
    { rounds: 3 },
    {
      async ours() {
        const { folder } = await newPhotos();
        const time = await adding(PHOTOS, () => importFolder(desk, siteId, folder));
        again.push(
          await adding(0, async () =>
            assert.equal((await importFolder(desk, siteId, folder)).counts.duplicates, PHOTOS),
          ),
        );
        return time;
      },
      // From the second time on it is given the same folder, which it uploads all over again.
      theirs: async (round) => upload(tuned, (uploaded = round === 0 ? (await newPhotos()).files : uploaded)),
    },
  );
  await upload(defaults, uploaded.slice(0, 1));
  const few = await upload(defaults, uploaded.slice(0, TIMED_AT_DEFAULTS));

  const row = { work: '100 photos at 50 ms', unit: 'ms', ...times, against: 'mcp-wordpress, tuned' } as const;
  bench.report.compare({ ...row, target: { times: 2.5 } });
  bench.report.compare({
    ...row,
    against: 'mcp-wordpress, defaults, scaled up',
    theirs: [(few * PHOTOS) / TIMED_AT_DEFAULTS],
  });
  bench.report.compare({
    ...row,
    work: 'The same folder again',
    ours: again,
    theirs: times.theirs.slice(1),
    target: { times: 50 },
  });
}

/** Into the stand-in site, which takes files faster than WordPress does and so presses Paneldesk harder. */
export async function manyPhotos(bench: Bench) {
  const file = bench.adopt(await startTestStandIn(), (site) => site.close()).tokenFile();
  const desk = await bench.paneldesk();
  const { id: siteId } = await desk.api.sites.add.mutate({ file });
  const { token } = await desk.addAgent(file);
  const { folder } = await addPhotos(bench.folder, MANY_PHOTOS, ...MANY_WIDTHS);
  const peakByFifth = [0, 0, 0, 0, 0];
  const calls: number[] = [];
  const caller = new Worker(new URL('steady-caller.ts', import.meta.url), { workerData: { url: desk.mcp, token } });
  bench.use(caller).on('message', (time) => calls.push(time));
  const { counts } = await importFolder(desk, siteId, folder, {
    async meanwhile(imported) {
      const fifth = Math.min(4, Math.floor((imported * 5) / MANY_PHOTOS));
      peakByFifth[fifth] = Math.max(peakByFifth[fifth]!, mebibytesOf(desk.pid));
      await sleep(250);
    },
  });
  assert.equal(counts.imported, MANY_PHOTOS);
  const { report } = bench;
  report.figure({
    work: 'Importing 5,000 photos: peak memory, workers included',
    unit: 'MiB',
    values: [Math.max(...peakByFifth)],
    limit: 400,
  });
  report.figure({
    work: 'The same: growth from the second thousand to the fifth',
    unit: 'MiB',
    values: [peakByFifth[4]! - peakByFifth[1]!],
  });
  report.figure({ work: 'The same: an MCP call meanwhile', unit: 'ms', values: calls });
  report.figure({ work: 'The same: the 99th percentile of those calls', unit: 'ms', values: [quantile(calls, 0.99)] });
}
