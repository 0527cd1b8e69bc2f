import type { Command } from 'commander';
import { Problem } from '../common/problem.ts';
import type { Api } from '../host/api-client.ts';
import { openHost, type Host } from '../host/host.ts';
import { oneLine, print } from './output.ts';

export interface GlobalOptions {
  json?: boolean;
  demo?: boolean;
}

export interface Session {
  api: Api;
  host: Host;
  /** A passing status line, shown only on a terminal. */
  progress: (line: string) => void;
}

export interface Outcome {
  json: unknown;
  text: string;
  /** Makes the exit code non-zero. As text, it says why, and joins the JSON as `error`. */
  failed?: boolean | string;
}

export interface Rules<Args extends unknown[]> {
  /** For a command that writes to a site or grants access. */
  needsPerson?: boolean | ((...args: Args) => boolean);
}

/** Guards against accidents, such as an AI client with a shell approving its own writes. Not against an attacker. */
function requirePerson(): void {
  const atTerminal = process.stdin.isTTY || process.stdout.isTTY;
  if (atTerminal || process.env.PANELDESK_UNATTENDED === '1') return;
  throw new Problem(
    'needs_terminal',
    'This command changes a site or grants access, so a person must run it in a terminal. In a script of your own, set PANELDESK_UNATTENDED=1.',
  );
}

function progress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${oneLine(line).slice(0, process.stderr.columns - 1)}\x1b[K`);
}

export function present({ json, text, failed }: Outcome, options: GlobalOptions): void {
  progress('');
  const reason = typeof failed === 'string' ? { error: failed } : undefined;
  print(options.json ? JSON.stringify(reason ? { ...reason, ...(json as object) } : json) : text);
  if (failed) process.exitCode = 1;
}

export async function withHost<Result>(
  { demo }: GlobalOptions,
  work: (host: Host) => Promise<Result>,
): Promise<Result> {
  const host = await openHost({ role: 'command', demo });
  try {
    return await work(host);
  } finally {
    await host.close();
  }
}

/** A command that works through the API, of the running app or of a server that lives as long as the command. */
export function action<Args extends unknown[]>(
  { needsPerson }: Rules<NoInfer<Args>>,
  work: (session: Session, ...args: Args) => Promise<Outcome>,
): (this: Command, ...args: Args) => Promise<void> {
  return async function (...args) {
    const options = this.optsWithGlobals<GlobalOptions>();
    if (typeof needsPerson === 'function' ? needsPerson(...args) : needsPerson) requirePerson();
    await withHost(options, async (host) => present(await work({ api: host.api, host, progress }, ...args), options));
  };
}
