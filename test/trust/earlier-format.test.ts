import Database from 'better-sqlite3';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openCore } from '../../server/core.ts';
import { scratchFolder } from '../support/scratch.ts';

it("forgets which values format 1 took for a recovered insert's defaults", async () => {
  const home = scratchFolder('recovered');
  cpSync(join(import.meta.dirname, '../fixtures/format-1'), home.path, { recursive: true });
  const database = new Database(join(home.path, 'paneldesk.db'));
  const operation = { kind: 'insert', address: { panel: 'articles' }, fields: { title: 'Found' } };
  const plan = {
    operation,
    title: 'Found',
    before: {},
    lossyBefore: {},
    after: operation.fields,
    shown: {},
    cautions: [],
  };
  const after = { title: 'Found', summary: 'A colleague', priority: 5, views: 0, body: '', tags: [], image: null };
  const result = { id: 77, after, lossyAfter: { author: 'Desk' }, unwitnessed: ['summary'] };
  database.exec(`
    INSERT INTO writes (id, site_id, tool, title, status, size, created_at, updated_at, needs_tools)
      VALUES (900, 1, 'save_record', 'Found', 'applied', 1, 1, 1, '[]');
    INSERT INTO changes (id, write_id, position, site_id, kind, record_key, status, unread, fingerprint, updated_at)
      VALUES (900, 900, 1, 1, 'insert', 'articles#77', 'applied', 0, 'f', 1);
    INSERT INTO change_results (change_id, result) VALUES (900, '${JSON.stringify(result)}');
    INSERT INTO change_plans VALUES (900, '${JSON.stringify(plan)}');`);
  database.close();

  const core = await openCore({ home: home.path });
  onTestFinished(() => core.close().then(home.remove));
  expect(core.writes.stored.change(900).result.unconfirmedFields?.toSorted()).toEqual([
    'author',
    'priority',
    'summary',
  ]);
});
