import { CommanderError } from 'commander';
import { Problem } from '../common/problem.ts';
import { problemOf } from '../host/api-client.ts';
import { print, warn } from './output.ts';
import { buildProgram } from './program.ts';

// As in `paneldesk history list | head`: the reader has seen enough.
process.stdout.on('error', () => {});

try {
  await buildProgram().parseAsync(process.argv, { from: 'node' });
} catch (error) {
  const usage = error instanceof CommanderError ? error : undefined;
  if (usage?.exitCode !== 0) {
    const said = usage?.code === 'commander.help' ? 'Name a command.' : usage?.message.replace(/^error: /, '');
    const problem = said ? new Problem('usage', `${said}\nSee "paneldesk --help".`).toJSON() : problemOf(error);
    if (process.argv.includes('--json')) print(JSON.stringify(problem));
    else
      warn(
        problem.error
          .replace('extra.valid', () => `: ${(problem.extra?.valid as string[] | undefined)?.join(', ')}`)
          .replace(' : ', ': '),
      );
    process.exitCode = 1;
  }
}
