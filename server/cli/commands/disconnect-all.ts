import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { removeAllDeadEntries } from '../../clients/own-entries.ts';
import { problemOf } from '../../host/api-client.ts';
import { dataFolder } from '../../host/home.ts';
import { type GlobalOptions, present, withHost } from '../action.ts';

/** Answers what went wrong. A data folder that is gone or damaged must not leave its entries behind. */
async function disconnectAll(demo: boolean): Promise<string[]> {
  const home = dataFolder(demo);
  const faults: string[] = [];
  if (existsSync(join(home, 'paneldesk.db'))) {
    await withHost({ demo }, ({ api }) => api.clients.switchAllOff.mutate()).catch((error: unknown) =>
      faults.push(problemOf(error).error),
    );
  }
  return [
    ...faults,
    ...removeAllDeadEntries({ home, agents: { holding: () => undefined } }).map(({ message }) => message),
  ];
}

export function addDisconnectAllCommand(program: Command): void {
  program
    .command('disconnect-all')
    .description('switch every AI client off and remove Paneldesk from its settings, as before uninstalling')
    .action(async (_options, command: Command) => {
      const faults = [...new Set([...(await disconnectAll(false)), ...(await disconnectAll(true))])];
      const failed = faults.length > 0 && faults.join('\n');
      const text = failed || "Paneldesk is no longer in any AI client's settings.";
      present({ json: { ok: !failed }, text, failed }, command.optsWithGlobals<GlobalOptions>());
    });
}
