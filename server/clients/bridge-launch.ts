import { startNode } from '../common/node-process.ts';
import { Problem, type ProblemData } from '../common/problem.ts';
import { readLaunch, type Launch } from '../host/owner.ts';

const { existsSync } = process.getBuiltinModule('node:fs');

/** Clients give up on a call after a minute, and should hear why first. */
const START_LIMIT_MS = 40_000;

/** The program that started this bridge, or else the one that last owned the folder. */
function findLaunch(home: string): Launch | undefined {
  const last = readLaunch(home);
  const [command, ...args] = JSON.parse(process.env.PANELDESK_LAUNCH ?? '[]') as string[];
  const named = command ? { command, args, env: last?.env } : undefined;
  return [named, last].find((launch) => launch && existsSync(launch.command));
}

/** Starts a server with no window, which outlives this bridge. Returns once it is ready or has found another. */
export function startInBackground(home: string): Promise<void> {
  const cannotStart = new Problem(
    'not_running',
    'Paneldesk is not running and could not be started. Open the Paneldesk app, then try again.',
  );
  const launch = findLaunch(home);
  if (!launch) return Promise.reject(cannotStart);
  const { PANELDESK_TOKEN: _token, ...inherited } = process.env;
  const server = startNode([...launch.args, 'serve', '--background', '--json'], {
    program: launch.command,
    cwd: process.getBuiltinModule('node:os').tmpdir(),
    env: { ...launch.env, ...inherited, PANELDESK_HOME: home },
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  const output = server.stdout!;
  server.unref();
  return new Promise<void>((resolve, reject) => {
    let said = '';
    setTimeout(() => reject(cannotStart), START_LIMIT_MS).unref();
    server.on('error', () => reject(cannotStart));
    output.on('close', () => reject(cannotStart));
    output.setEncoding('utf8').on('data', (text: string) => {
      said += text;
      const line = /^\{.*\}$/m.exec(said)?.[0];
      if (!line) return;
      const { code, error } = JSON.parse(line) as Partial<ProblemData>;
      if (code && error) reject(new Problem(code, error));
      else resolve();
    });
  }).finally(() => output.destroy());
}
