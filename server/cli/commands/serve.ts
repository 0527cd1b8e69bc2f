import { InvalidArgumentError, Option, type Command } from 'commander';
import { pathToFileURL } from 'node:url';
import { bridgeFile, cliFile } from '../../common/layout.ts';
import { dataFolder } from '../../host/home.ts';
import { openHost, stopOwner, type Host } from '../../host/host.ts';
import { keepMemorySmall } from '../../host/memory.ts';
import { present, type GlobalOptions } from '../action.ts';

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number from 0 to 65535.');
  return Number(text);
}

function welcome({ core, ui, mcp, token, busyPort }: Host): string {
  return [
    core ? 'Paneldesk is running. Ctrl+C stops it.' : 'Paneldesk was already running on this data folder.',
    busyPort &&
      `Port ${busyPort} is in use by another program, so clients set up with that port cannot connect for now.`,
    `  Open this page:  ${ui}`,
    `  MCP address:     ${mcp}`,
    token && `  Demo token:      ${token}`,
  ]
    .filter(Boolean)
    .join('\n');
}

async function serve(options: GlobalOptions & { port?: number; background?: boolean }): Promise<void> {
  const host = await openHost({
    role: options.background ? 'background' : 'foreground',
    demo: options.demo,
    port: options.port,
  });
  keepMemorySmall();
  const { promise: signalled, resolve } = Promise.withResolvers<void>();
  // Not `once`: Ctrl+C reaches us both from the terminal and through the launcher.
  if (host.core) for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => resolve());
  present({ json: { ui: host.ui, mcp: host.mcp, token: host.token }, text: welcome(host) }, options);
  if (host.core) await Promise.race([signalled, host.closed]);
  await host.close();
}

async function stop(options: GlobalOptions): Promise<void> {
  const stopped = await stopOwner(dataFolder(options.demo));
  present({ json: { stopped }, text: stopped ? 'Stopped.' : 'Paneldesk was not running.' }, options);
}

export function addServerCommands(program: Command): void {
  program
    .command('serve')
    .description('run the server and its page, with no window')
    .option('--port <number>', 'the port on 127.0.0.1; 0 picks a free one', portNumber)
    .addOption(new Option('--background', 'started by a bridge: give way to the app, and stop when idle').hideHelp())
    .action((_options, command: Command) => serve(command.optsWithGlobals()));

  program
    .command('stop')
    .description('stop the running server, once the calls under way have finished')
    .action((_options, command: Command) => stop(command.optsWithGlobals()));

  program
    .command('bridge')
    .description('speak MCP on stdin and stdout, as the agent whose token is in PANELDESK_TOKEN')
    .action(async (_options, command: Command) => {
      process.env.PANELDESK_HOME = dataFolder(command.optsWithGlobals<GlobalOptions>().demo);
      process.env.PANELDESK_LAUNCH ??= JSON.stringify([process.execPath, cliFile]);
      await import(pathToFileURL(bridgeFile).href);
    });
}
