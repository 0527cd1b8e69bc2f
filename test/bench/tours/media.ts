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
  for (const path of 'get files notes report'.split(' ')) await query(`imports.${path}`, { id });
  for (const path of 'list panels fields records'.split(' '))
    await query(`imports.${path}`, { siteId, panel: 'posts', galleryOnly: false });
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
  for (const action of ['start', 'pause', 'cancel', 'retry']) await mutate(`imports.${action}`, { id: draft.id });
  await until(async () => (await stateOf()).state === 'finished');
  await query('library.uses', { siteId, id: FIRST_MEDIA });
  await query('library.thumbnail', { siteId, id: FIRST_MEDIA });
}

export async function tourLibrary(stage: Stage) {
  const { query, mutate } = callers(stage);
  const { siteId } = stage.desk;
  await mutate('library.refresh, to its end', { siteId });
  await query('library.search', { siteId, text: 'harbour' });
  await query('library.coverage', { siteId });
}
