import Database from 'better-sqlite3';
import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startDesk } from '../support/desk.ts';
import { scratchFolder } from '../support/scratch.ts';

const ORIGINAL = 'a'.repeat(64);

it('keeps what a folder of format 1 knew and the site cannot tell, also once the mirror is thrown away', async () => {
  const home = scratchFolder('upgraded');
  cpSync(join(import.meta.dirname, '../fixtures/format-1'), home.path, { recursive: true });
  const old = new Database(join(home.path, 'paneldesk.db'));
  old.exec(`UPDATE media_items SET kept_here = '{"alt":"חומת העיר"}' WHERE item ->> 'id' = 9;
    INSERT INTO media_contents SELECT site_id, '${ORIGINAL}', media_id, name FROM media_contents`);
  const copy = old
    .prepare("SELECT record, read_at FROM record_copies WHERE record_key = 'CRM_articles#5'")
    .get() as any;
  old.close();

  // Nothing here starts the folder's site, or asks it.
  let desk = await startDesk({ home: home.path });
  onTestFinished(() => desk.close().then(home.remove));
  const panel: any = { address: { panel: 'articles' }, schema: { collection: 'CRM_articles' } };
  expect(desk.core.sites.get(1).copies.find(panel, 5)).toEqual({
    record: JSON.parse(copy.record),
    readAt: copy.read_at,
  });
  const search = () => desk.core.mirrors.of(1).files.search({ text: 'חומת', limit: 5 }).items;
  const [item] = search();
  expect(item).toMatchObject({ id: 9, keptHere: { alt: 'חומת העיר' } });

  await desk.close();
  rmSync(join(home.path, 'mirrors'), { recursive: true });
  desk = await startDesk({ home: home.path });
  const { files } = desk.core.mirrors.of(1);
  files.keep([{ id: 9, name: item!.name }]);
  expect(search()).toMatchObject([{ id: 9, keptHere: { alt: 'חומת העיר' } }]);
  expect(files.notes.hashesOf(item!)).toContain(ORIGINAL);
});
