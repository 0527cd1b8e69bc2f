import { CommanderError } from 'commander';
import { Problem, type ProblemData } from '../common/problem.ts';
import { problemOf } from '../host/api-client.ts';
import { print, warn } from './output.ts';
import { buildProgram } from './program.ts';

/** What a problem's remedy is called here, where the app has a button. */
const OPTIONS_FOR: Record<string, string> = {
  site_exists: 'To change them, add --replace NAME.',
  site_has_open_writes: 'To lose them, add --discard-writes.',
};

function wording({ error, code, extra }: ProblemData): string {
  const text = error.replace(' extra.valid', () => `: ${(extra?.valid as string[] | undefined)?.join(', ')}`);
  return [text, OPTIONS_FOR[code]].filter(Boolean).join(' ');
}

// As in `paneldesk history list | head`: the reader has seen enough.
process.stdout.on('error', () => {});

const wantsJson = process.argv.includes('--json');
let shown = '';

try {
  await buildProgram((text) => (shown += text)).parseAsync(process.argv, { from: 'node' });
} catch (error) {
  const usage = error instanceof CommanderError ? error : undefined;
  if (usage?.exitCode === 0) {
    const text = shown.trimEnd();
    print(wantsJson ? JSON.stringify({ [usage.code === 'commander.version' ? 'version' : 'help']: text }) : text);
  } else {
    const said = usage?.code === 'commander.help' ? 'Name a command.' : usage?.message.replace(/^error: /, '');
    const problem = said ? new Problem('usage', `${said}\nSee "paneldesk --help".`).toJSON() : problemOf(error);
    if (wantsJson) print(JSON.stringify(problem));
    else warn(wording(problem));
    process.exitCode = 1;
  }
}
