import { Argument, type Command } from 'commander';
import { CLIENT_IDS, type ClientId } from '../../clients/known-clients.ts';
import { action } from '../action.ts';

function clientCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .addArgument(new Argument('<client>').choices(CLIENT_IDS))
    .requiredOption('--site <name>', 'the site');
}

export function addClientCommands(program: Command): void {
  clientCommand(program, 'connect', "add a site to an AI client's settings, with an agent of its own").action(
    action({ needsPerson: true }, async ({ api }, client: ClientId, { site }: { site: string }) => {
      const state = await api.clients.connect.mutate({ client, site });
      return { json: state, text: `${state.label} is connected to ${site}. Quit it completely, then open it again.` };
    }),
  );

  clientCommand(program, 'disconnect', "remove a site from an AI client's settings, and end its token").action(
    action({}, async ({ api }, client: ClientId, { site }: { site: string }) => {
      const state = await api.clients.disconnect.mutate({ client, site });
      return { json: state, text: `${state.label} can no longer reach ${site}.` };
    }),
  );
}
