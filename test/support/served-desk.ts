import { connectAgent } from './agent.ts';
import { serve } from './cli.ts';
import { apiClient } from './desk.ts';
import { scratchFolder } from './scratch.ts';

/** Paneldesk as a process of its own, on a scratch data folder. Its address changes with each start. */
export async function serveDesk(command?: string[]) {
  const home = scratchFolder('served');
  let server = await serve(home.path, [], { command });
  return {
    home: home.path,
    get server() {
      return server;
    },
    get api() {
      const { origin, hash } = new URL(server.ui);
      return apiClient(origin, hash.replace('#secret=', ''));
    },
    agent: (token: string) => connectAgent(server.mcp, token),
    /** SIGKILL, then a new start. */
    async kill(whileDown?: () => unknown) {
      await server.stop('SIGKILL');
      await whileDown?.();
      server = await serve(home.path, [], { command });
    },
    async close() {
      await server.stop('SIGKILL');
      home.remove();
    },
  };
}

export type ServedDesk = Awaited<ReturnType<typeof serveDesk>>;
