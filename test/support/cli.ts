import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { cliFile } from '../../server/common/layout.ts';
import { userEnvironment } from './scratch-user.ts';

type Options = { input?: string | Buffer; env?: Record<string, string | undefined>; command?: string[]; cwd?: string };

/** Starts the command line on a data folder: from source, unless `command` names another way to run it. */
export function spawnCli(home: string, args: string[], { env, command, cwd }: Options = {}) {
  const [program, ...first] = command ?? [process.execPath, cliFile];
  // A user with no AI clients, so that no command finds this machine's real ones.
  const user = userEnvironment(join(home, 'user'));
  const child = spawn(program!, [...first, ...args], {
    cwd,
    env: {
      ...process.env,
      ...user,
      PANELDESK_HOME: home,
      PANELDESK_UNATTENDED: '1',
      PANELDESK_KEYCHAIN: 'off',
      ...env,
    },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const exited = once(child, 'close').then(([code]) => code as number | null);
  return { child, output, exited };
}

/** Runs one command to its end. With `--json` among the arguments, `json` is its whole stdout, parsed. */
export async function runCli(home: string, args: string[], options: Options = {}) {
  const { child, output, exited } = spawnCli(home, args, options);
  child.stdin.on('error', () => {}).end(options.input);
  const code = await exited;
  if (args.includes('--json') && !output.stdout) throw new Error(`No JSON from ${args.join(' ')}: ${output.stderr}`);
  const json: any = args.includes('--json') ? JSON.parse(output.stdout) : undefined;
  return { code, ...output, json };
}

/** Runs `serve`, on a free port unless the arguments name one, until `stop`. */
export async function serve(home: string, args: string[] = [], options: Options = {}) {
  const { child, output, exited } = spawnCli(home, ['serve', '--json', '--port', '0', ...args], options);
  await new Promise<void>((resolve, reject) => {
    child.stdout.on('data', () => output.stdout.includes('\n') && resolve());
    void exited.then(() => reject(new Error(`serve ended early: ${output.stderr}`)));
  });
  const ready: { ui: string; mcp: string; token: string; error?: string } = JSON.parse(output.stdout);
  if (ready.error) throw new Error(ready.error);
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => {
    child.kill(signal);
    return exited;
  };
  return { ...ready, pid: child.pid!, output, exited, stop };
}
