import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFiles } from '../support/photos.ts';
import type { Bench } from './bench.ts';
import { milliseconds, rounded } from './figures.ts';
import { addPhotos, addPosts, article, setContent } from './seeds.ts';

/** Sets an input up at a size, and answers the work to time. */
type Job = (size: number) => Promise<() => Promise<unknown>>;

/** Each kind of input at its usual size and at ten times that. */
export async function tenfold(bench: Bench) {
  const [site, desk] = [await bench.wordPress(), await bench.paneldesk({ watchesLoop: true })];
  const ids = await addPosts(site, 1100);
  const { id: siteId } = await desk.api.sites.add.mutate({ file: { ...site.file, database: site.database } });
  const agent = await desk.addAgent(site.file, { sql: true });
  const approve = async ({ approval_id }: { approval_id: number }) =>
    assert.equal((await desk.api.approvals.approve.mutate({ writes: [approval_id] })).writes[0]!.status, 'applied');
  async function postOf(kilobytes: number) {
    const [id, text] = [ids.pop()!, article(kilobytes * 1000)];
    await setContent(site, [id], text);
    return { id, text };
  }

  const jobs: [input: string, usual: number, Job][] = [
    [
      'Kilobytes of an article: read, edit a sentence, approve',
      70,
      async (size) => {
        const { id } = await postOf(size);
        const edits = [{ find: '<p>100. The path widens', replace: '<p>100. The path narrows' }];
        return async () => {
          await agent.call('get_record', { panel: 'posts', id });
          await approve(await agent.call('edit_text', { panel: 'posts', id, field: 'content', edits }));
        };
      },
    ],
    [
      'Kilobytes of an article: replace a word in every sentence, approve',
      70,
      async (size) => {
        const { id } = await postOf(size);
        const replacement = { find: 'boatyard', replace: 'harbour', panels: ['posts'], ids: [id] };
        return async () => approve(await agent.call('replace_text', replacement));
      },
    ],
    [
      'Posts with a phone number: replace it, approve',
      60,
      async (size) => {
        const find = `03-555-${1_000_000 + ids.length}`;
        await setContent(site, ids.splice(0, size), `${article(3000)}<p>${find}</p>`);
        return async () => {
          const queued = await agent.call('replace_text', { find, replace: '03-555-0199' });
          assert.equal(queued.records, size);
          await approve(queued);
        };
      },
    ],
    [
      'Ids in the text of a query',
      1000,
      async (size) => {
        const sql = `SELECT COUNT(*) FROM wp_posts WHERE ID IN (${Array.from({ length: size }, (_, at) => at).join()})`;
        return async () => assert.equal((await agent.call('db_query', { sql })).row_count, 1);
      },
    ],
    [
      'Megapixels of a photo sent as base64',
      5,
      async (size) => {
        const { files } = await addPhotos(bench.folder, 1, Math.round(Math.sqrt(size / 12) * 1000) * 4);
        const file = { data: readFileSync(files[0]!, 'base64'), filename: 'photo.jpg' };
        return async () => assert.ok((await agent.call('import_media', file)).queued_for_approval);
      },
    ],
    [
      'Rows of a caption sheet: preview',
      1000,
      async (size) => {
        const { folder } = await addPhotos(bench.folder, 1, 96);
        const rows = Array.from({ length: size }, (_, at) => `other-${at}.jpg,הנמל בבוקר ${at},Boats at the pier`);
        writeFiles(bench.folder, { 'captions.csv': ['file,title,description', ...rows].join('\n') });
        const choices = { sheet: { path: join(bench.folder, 'captions.csv') } };
        return async () => {
          let view = await desk.api.imports.create.mutate({ siteId, paths: [folder], choices });
          for (; view.counts.unexamined > 0; await sleep(5)) view = await desk.api.imports.get.query(view);
          assert.equal(view.sheet?.rowCount, size);
        };
      },
    ],
  ];

  for (const [input, usual, job] of jobs) {
    const timeAt = async (size: number) => {
      const work = await job(size);
      await desk.api.mirror.sync.mutate({ site: site.file.name });
      await desk.stallMs();
      return milliseconds(work);
    };
    await timeAt(usual);
    const [small, large] = [await timeAt(usual), await timeAt(usual * 10)];
    bench.report.row({
      Input: input,
      Usual: `${usual.toLocaleString('en')}: ${rounded(small)} ms`,
      'Ten times that': `${rounded(large)} ms`,
      Growth: `${rounded(large / small)}×`,
      'Longest stall': `${rounded(await desk.stallMs())} ms`,
    });
  }
}
