import { importFolder } from '../importing.ts';
import { addPhotos, FIRST_MEDIA } from '../seeds.ts';
import type { Stage } from '../wide.ts';
import { callers, until } from './steps.ts';

export async function tourImports(stage: Stage) {
  const { query, mutate } = callers(stage);
  const { desk, bench, once } = stage;
  const { siteId, api } = desk;
  const { folder } = await addPhotos(bench.folder, 10, 96);
  const { id } = await once('Importing 10 photos', () => importFolder(desk, siteId, folder));
  for (const path of 'get files order notes report'.split(' ')) await query(`imports.${path}`, { id });
  for (const path of 'list panels fields records'.split(' '))
    await query(`imports.${path}`, { siteId, panel: 'posts', galleryOnly: false });
  for (const action of ['lookForTwins', 'queueTwinRemoval']) await mutate(`imports.${action}`, { id });
  await once('API `imports.undo`, until those photos are gone', async () => {
    await api.imports.undo.mutate({ id });
    await until(async () => (await api.overview.query()).waiting === 0);
  });

  const draft = await mutate('imports.create', { siteId, paths: [(await addPhotos(bench.folder, 10, 96)).folder] });
  const stateOf = () => api.imports.get.query({ id: draft.id });
  await mutate('imports.configure', { id: draft.id, choices: { webSize: 'all' } });
  await until(async () => (await stateOf()).counts.new === 10);
  const { files } = await api.imports.files.query({ id: draft.id });
  await query('library.stagedThumbnail', { sha256: files[0]!.sha256 });
  const some = { id: draft.id, files: files.slice(0, 5).map((file) => file.id) };
  await mutate('imports.caption', { ...some, words: { alt: 'Boats at the pier' } });
  await mutate('imports.include', { ...some, isIncluded: true });
  await mutate('imports.move', some);
  await query('imports.weigh', { id: draft.id });
  await mutate('imports.forgetArrangement', { id: draft.id });
  for (const action of ['start', 'pause', 'cancel', 'retry']) await mutate(`imports.${action}`, { id: draft.id });
  await until(async () => (await stateOf()).state === 'finished');
}

export async function tourLibrary(stage: Stage) {
  const { query, mutate } = callers(stage);
  const { siteId } = stage.desk;
  await mutate('library.refresh, to its end', { siteId });
  await query('library.search', { siteId, text: 'harbour' });
  await query('library.count', { siteId, text: 'harbour' });
  await query('library.coverage', { siteId });
  for (const check of ['unused_files', 'missing_alt']) await query(`library.lacking, of ${check}`, { siteId, check });
  const file = { siteId, id: FIRST_MEDIA };
  for (const path of 'uses thumbnail address words'.split(' ')) await query(`library.${path}`, file);
  await query('fileNamed', file);
  await mutate('library.reread', file);
  await mutate('library.saveWords', { ...file, seen: { alt: '' }, words: { alt: 'Boats at the pier' } });
}
