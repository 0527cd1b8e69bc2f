import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { addPhotos } from '../seeds.ts';
import type { Stage } from '../wide.ts';
import { queued, stale, uncertain, whileOffline } from './steps.ts';

export async function tourCommands(stage: Stage) {
  const { desk, site, once, bench } = stage;
  const run = (name: string, ...args: string[]) =>
    once(`\`paneldesk ${name}\``, () => desk.command(...name.split(' '), ...args));
  const ofSite = ['--site', site.file.name];
  const [first, second] = [String((await queued(stage, 20)).write), String((await queued(stage, 21)).write)];
  const siteFile = join(bench.folder, 'site.json');
  writeFileSync(siteFile, JSON.stringify({ ...site.file, name: 'third' }));
  await run('site add', siteFile);
  await run('site remove', 'third');
  await run('site list');
  await run('site check', site.file.name);
  await run('site sync', site.file.name);
  await run('agent add', 'Scripted', ...ofSite);
  await run('agent list');
  await run('agent revoke', 'Scripted');
  await run('connect', 'cursor', ...ofSite);
  await run('disconnect', 'cursor', ...ofSite);
  await run('disconnect-all');
  await run('approvals list');
  await run('approvals approve', first);
  await run('approvals reject', second, '--reason', 'Too vague');
  const third = String((await queued(stage, 22)).write);
  await run('approvals show', third);
  await run('approvals correct', third, '--set', 'title=Corrected');
  const overtaken = String((await stale(stage, 23)).write);
  await run('approvals reapply', overtaken);
  await run('approvals dismiss', overtaken);
  await run('approvals settle', String((await uncertain(stage, 24)).write), 'not_applied');
  await whileOffline(stage, 25, ({ write }) => run('approvals take-back', String(write)));
  await run('history list');
  await run('history undo', first);
  await run('doctor');
  await run('import', (await addPhotos(bench.folder, 4, 96)).folder, ...ofSite);
}
