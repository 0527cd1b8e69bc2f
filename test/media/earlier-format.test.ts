import Database from 'better-sqlite3';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openHost } from '../../server/host/host.ts';
import { scratchFolder } from '../support/scratch.ts';

test("a spare copy's removal that format 1 left waiting still says why, and can be approved", async () => {
  const home = scratchFolder('spare');
  cpSync(join(import.meta.dirname, '../fixtures/format-1'), home.path, { recursive: true });
  const database = new Database(join(home.path, 'paneldesk.db'));
  const id = database
    .prepare("SELECT details ->> 'storageId' FROM import_files WHERE status = 'imported'")
    .pluck()
    .get();
  const cautions = [
    { code: 'late_copy', message: 'This is the spare copy; the other stays.' },
    { code: 'unchecked', message: 'The site does not show every place where a file may be in use.' },
  ];
  const operation = { kind: 'remove_file', id };
  const plan = { operation, title: 'spare.jpg', before: {}, lossyBefore: {}, after: {}, shown: {}, cautions, uses: [] };
  database.exec(`
    INSERT INTO writes (id, site_id, tool, title, status, size, created_at, updated_at, needs_tools)
      VALUES (900, 1, 'delete_media', 'spare.jpg', 'pending', 1, 1, 1, '[]');
    INSERT INTO changes (id, write_id, position, site_id, kind, record_key, status, unread, fingerprint, updated_at)
      VALUES (900, 900, 1, 1, 'remove_file', 'file#${String(id)}', 'pending', 0, 'f', 1);
    INSERT INTO change_results (change_id) VALUES (900);
    INSERT INTO change_plans VALUES (900, '${JSON.stringify(plan)}');
    INSERT INTO unanswered_uploads (change_id, given_up_at) VALUES (900, 1);`);
  database.close();

  const host = await openHost({ role: 'foreground', home: home.path, demo: true, port: 0 });
  onTestFinished(() => host.close().then(home.remove));
  const { approvals } = host.api;
  const [waiting] = (await approvals.list.query({})).writes;
  expect(waiting).toMatchObject({ id: 900, status: 'pending', reason: cautions[0]!.message });
  const change = async () => (await approvals.get.query({ write: 900 })).changes[0]!;
  expect((await change()).plan.cautions).toEqual([cautions[1]]);
  await approvals.approve.mutate({ writes: [900] });
  expect((await change()).status).toBe('applied');
});
