// Run once for each released format: `node test/store/make-release-folder.ts`. The folders of earlier formats stay as they are.
import Database from 'better-sqlite3';
import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openHost } from '../../server/host/host.ts';
import { MIGRATIONS } from '../../server/store/migrate.ts';
import { connectAgent } from '../support/agent.ts';
import { photo } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';

process.env.PANELDESK_KEYCHAIN = 'off';
const target = join(import.meta.dirname, `../fixtures/format-${MIGRATIONS.length}`);
if (existsSync(target)) throw new Error(`${target} exists. A released folder is never made again.`);

const scratch = scratchFolder('release');
const home = join(scratch.path, 'home');
const host = await openHost({ role: 'foreground', home, demo: true, port: 0 });
const { api } = host;
const agent = await connectAgent(host.mcp, host.token!, 'release');
const retitle = async (id: number, title: string): Promise<number> =>
  (await agent.call('save_record', { panel: 'articles', id, fields: { title }, __tool_call_id: `title ${id}` }))
    .approval_id;

await api.settings.set.mutate({ language: 'he' });
await api.approvals.approve.mutate({ writes: [await retitle(3, 'Applied')] });
await api.approvals.reject.mutate({ writes: [await retitle(4, 'Rejected')], reason: 'לא מדויק' });
await retitle(5, 'ממתין 😀');
const attach = { panel: 'articles', id: 6, field: 'image' };
await agent.call('import_media', { data: (await photo(1)).toString('base64'), filename: 'נמל.jpg', attach });
await agent.call('remember', { key: 'style', value: 'Short titles' });
await agent.call('update_playbook', { playbook: 'Ask before deleting.' });
await agent.call('notify_admin', { message: 'שלום' });

mkdirSync(join(scratch.path, 'photos'));
writeFileSync(join(scratch.path, 'photos/ירושלים.jpg'), await photo(2));
const [site] = await api.sites.list.query();
const { id } = await api.imports.create.mutate({ siteId: site!.id, paths: [join(scratch.path, 'photos')] });
await api.imports.start.mutate({ id });
while ((await api.imports.get.query({ id })).state === 'running') await sleep(50);

await agent.client.close();
await host.close();
for (const file of ['paneldesk.db', 'demo-site/site.db']) new Database(join(home, file)).exec('VACUUM').close();
for (const part of ['paneldesk.db', 'secrets.key', 'files', 'demo-site', 'made-for-demo']) {
  cpSync(join(home, part), join(target, part), { recursive: true });
}
scratch.remove();
