import { connectAgent } from './agent.ts';
import { serve } from './cli.ts';
import { apiClient } from './desk.ts';
import { scratchFolder } from './scratch.ts';

/** Paneldesk as a process of its own, on a scratch data folder. Its address changes with each start. */
export async function serveDesk(command?: string[], env?: Record<string, string>) {
  const home = scratchFolder('served');
  let server = await serve(home.path, [], { command, env });
  let agents = 0;
  const desk = {
    home: home.path,
    get server() {
      return server;
    },
    get origin() {
      return new URL(server.ui).origin;
    },
    get secret() {
      return new URL(server.ui).hash.replace('#secret=', '');
    },
    get api() {
      return apiClient(desk.origin, desk.secret);
    },
    agent: (token: string) => connectAgent(server.mcp, token),
    async addAgent(site: string, powers: object = {}) {
      const agent = await desk.api.agents.add.mutate({ name: `agent ${++agents}`, site, ...powers });
      return { ...agent, ...(await desk.agent(agent.token)) };
    },
    /** SIGKILL, then a new start. */
    async kill(whileDown?: () => unknown) {
      await server.stop('SIGKILL');
      await whileDown?.();
      server = await serve(home.path, [], { command, env });
    },
    async close() {
      await server.stop('SIGKILL');
      home.remove();
    },
  };
  return desk;
}

export type ServedDesk = Awaited<ReturnType<typeof serveDesk>>;
