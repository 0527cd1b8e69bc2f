import { Command } from 'commander';
import { version } from '../common/layout.ts';
import { addAgentCommands } from './commands/agents.ts';
import { addApprovalCommands } from './commands/approvals.ts';
import { addClientCommands } from './commands/clients.ts';
import { addDisconnectAllCommand } from './commands/disconnect-all.ts';
import { addDoctorCommand } from './commands/doctor.ts';
import { addHistoryCommands } from './commands/history.ts';
import { addImportCommand } from './commands/import.ts';
import { addServerCommands } from './commands/serve.ts';
import { addSiteCommands } from './commands/sites.ts';

/** `show` is given the help or the version, when one is asked for. */
export function buildProgram(show: (text: string) => void): Command {
  const program = new Command('paneldesk')
    .description('Lets AI clients work on a website through its own admin panels, while a person approves.')
    .version(version)
    .option('--json', 'print one JSON value, or {error} on failure')
    .option('--demo', "use the demo's data, which is kept apart from real data")
    .configureHelp({ showGlobalOptions: true })
    // Mistakes in usage are reported like any other failure.
    .configureOutput({ outputError: () => {}, writeOut: show })
    .exitOverride();
  addServerCommands(program);
  addSiteCommands(program);
  addAgentCommands(program);
  addClientCommands(program);
  addDisconnectAllCommand(program);
  addApprovalCommands(program);
  addHistoryCommands(program);
  addImportCommand(program);
  addDoctorCommand(program);
  return program;
}
