import { closeSync, openSync, writeSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { isSound } from '../../server/store/integrity.ts';
import { Store } from '../../server/store/store.ts';
import { scratchFolder } from '../support/scratch.ts';

test('a database in use is found sound, and damaged once a page is overwritten', async () => {
  const home = scratchFolder('integrity');
  const store = new Store(home.path);
  onTestFinished(() => {
    store.close();
    home.remove();
  });
  expect(await isSound(store)).toBe(true);

  store.database.pragma('main.wal_checkpoint(TRUNCATE)');
  const { start } = store.get<{ start: number }>(
    "SELECT (rootpage - 1) * page_size AS start FROM sqlite_schema, pragma_page_size WHERE name = 'calls'",
  )!;
  const file = openSync(store.database.name, 'r+');
  writeSync(file, 'not a page', start);
  closeSync(file);
  expect(await isSound(store)).toBe(false);
});
