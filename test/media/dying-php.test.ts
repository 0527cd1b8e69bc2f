import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { faults } from '../support/fault-proxy.ts';
import { photo } from '../support/photos.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { folderOf, importing, nextSeed } from './import-steps.ts';
import { wordPressSite } from './sites.ts';

const EXHAUST_MEMORY = `ini_set('memory_limit', '128M'); str_repeat('x', 1 << 30);`;
/** After one size in each request, as where a request's time runs out. */
const DIES_RESIZING = `add_filter('image_make_intermediate_size', function ($name) {
  static $made = 0;
  if ($made++) { ${EXHAUST_MEMORY} }
  return $name;
});`;
const NEVER_RESIZES = `add_filter('image_make_intermediate_size', function () { ${EXHAUST_MEMORY} });`;
const refusesIn = (hook: string) => `add_action('${hook}', fn() => wp_die('Not here', '', 403));`;

describe.skipIf(lacksWordPress)('on a WordPress whose PHP dies', () => {
  const { given, run } = importing(wordPressSite);
  const site = () => given.site as Awaited<ReturnType<typeof wordPressSite>>;
  const plugin = (source: string) => onTestFinished(site().addPlugin(source));
  const picture = () => photo(nextSeed(), 900, 600);
  const auto = () => given.desk.addAgent(site().file, { mode: 'auto' });
  const asData = async () => ({ data: (await picture()).toString('base64'), filename: 'a.jpg', alt: 'A boat' });
  async function stored(id: unknown) {
    const { alt_text, media_details, missing_image_sizes } = await site().rest(
      'GET',
      `/wp/v2/media/${String(id)}?context=edit`,
    );
    return { alt: alt_text, hasMedium: Boolean(media_details.sizes?.medium), missing: missing_image_sizes };
  }
  const USABLE = { alt: 'A boat', hasMedium: true, missing: [] };

  test.each([
    ['while resizing', DIES_RESIZING, false],
    ['while resizing, and the answer is lost', DIES_RESIZING, true],
    ['in add_attachment', `add_action('add_attachment', function () { ${EXHAUST_MEMORY} });`, false],
    ['in add_attachment with a 403', refusesIn('add_attachment'), false],
  ])('%s, the upload is finished and stored once', async (_when, source, isLost) => {
    plugin(source);
    if (isLost) site().proxy.inject(faults.cutAfter(), { when: site().isUpload });
    const before = await site().ids();
    const folder = folderOf({ 'a.jpg': await picture(), 'list.csv': 'File,Alt\na.jpg,A boat' });
    const view = await run(folder, { sheet: { path: join(folder, 'list.csv') } });
    expect(view).toMatchObject({ lackSizes: 0, counts: { imported: 1, failed: 0 } });
    expect(await stored(view.files[0]!.storageId)).toEqual(USABLE);

    const answer = await (await auto()).call('import_media', await asData());
    expect([await stored(answer.storage_id), answer.missing_sizes]).toEqual([USABLE, undefined]);
    expect(await site().ids()).toHaveLength(before.length + 2);
  });

  test('at every resize, the import and the agent are told which sizes are missing', async () => {
    plugin(NEVER_RESIZES);
    const view = await run(folderOf({ 'a.jpg': await picture() }));
    expect(view).toMatchObject({
      lackSizes: 1,
      files: [{ status: 'imported', problem: { code: 'sizes_missing', error: expect.stringContaining('medium') } }],
    });
    const answer = await (await auto()).call('import_media', await asData());
    expect(answer.missing_sizes).toEqual((await stored(answer.storage_id)).missing);
    expect(answer.missing_sizes).toContain('medium');
  });

  test("before the file is stored, it fails with the site's words and is not sent again", async () => {
    plugin(`add_filter('wp_handle_upload_prefilter', fn() => wp_die('Not here', '', 403));`);
    const view = await run(folderOf({ 'a.jpg': await picture() }));
    expect(view.files).toMatchObject([{ status: 'failed', problem: { error: expect.stringContaining('Not here') } }]);
    expect(site().proxy.requests.filter(site().isUpload)).toHaveLength(1);
  });

  test('after deleting a file, the removal counts as applied', async () => {
    const { id } = await site().upload('gone.jpg', await picture());
    plugin(refusesIn('deleted_post'));
    expect(await (await auto()).call('delete_media', { storage_id: id })).toMatchObject({ deleted: true });
    expect(await site().ids()).not.toContain(id);
  });
});
