import type { Command } from 'commander';
import { action } from '../action.ts';
import { checkList, listing, oneLine } from '../output.ts';

export function addSiteCommands(program: Command): void {
  const site = program.command('site').description('add, check and remove sites');

  site
    .command('add <file>')
    .description('check and save the site that a JSON file describes; - reads standard input')
    .option('--replace <name>', "give this site the file's details, keeping its agents, queue and history")
    .action(
      action({ needsPerson: true }, async ({ api }, path: string, { replace }: { replace?: string }) => {
        const { readSiteFile } = await import('../site-file-reader.ts');
        const added = await api.sites.add.mutate({ file: await readSiteFile(path), replacing: replace });
        return {
          json: added,
          text: `Saved "${added.name}" (${added.url}). Next: "paneldesk connect" or "paneldesk agent add".`,
        };
      }),
    );

  site
    .command('list')
    .description('list the sites')
    .action(
      action({}, async ({ api }) => {
        const sites = await api.sites.list.query();
        const rows = sites.map(({ name, kind, openWrites, url }) => [name, kind, String(openWrites), url]);
        return {
          json: sites,
          text: listing(['NAME', 'KIND', 'OPEN WRITES', 'ADDRESS'], rows, 'There are no sites yet.'),
        };
      }),
    );

  site
    .command('check <name>')
    .description('test the connection, changing nothing')
    .action(
      action({}, async ({ api }, name: string) => {
        const checks = await api.sites.check.mutate({ site: name });
        const failure = checks.find(({ status }) => status === 'failed');
        return {
          json: { ok: !failure, checks },
          text: checkList(
            checks.map(({ status, title, problem }) => ({ status, name: title, detail: problem?.error })),
          ),
          failed: failure && (failure.problem?.error ?? failure.title),
        };
      }),
    );

  site
    .command('sync <name>')
    .description("bring Paneldesk's copy of the site up to date, and return once it is")
    .option('--all', 'read every record again, for changes that leave no trace')
    .action(
      action({}, async ({ api, progress }, name: string, { all }: { all?: boolean }) => {
        progress(`Reading "${name}"...`);
        const status = await api.mirror.sync.mutate({ site: name, reread: all });
        const summary = `"${name}" is current: ${status.held} records and files, in ${Math.ceil(status.bytes / 1e6)} MB.`;
        return {
          json: status,
          text: [summary, ...status.unseen.map((what) => `Not held: ${oneLine(what)}`)].join('\n'),
        };
      }),
    );

  site
    .command('remove <name>')
    .description('forget a site, with its agents and history; revokes a password that Paneldesk made')
    .option('--discard-writes', 'even if it has writes that are still open')
    .action(
      // The history is all that undo has to work from.
      action({ needsPerson: true }, async ({ api }, name: string, { discardWrites }: { discardWrites?: boolean }) => {
        const result = await api.sites.remove.mutate({ site: name, discardWrites });
        const kept =
          result.loginKept &&
          ` Its application password may still work: revoke it in WordPress. ${result.loginKept.error}`;
        return { json: result, text: `Removed "${result.removed}".${kept ?? ''}` };
      }),
    );
}
