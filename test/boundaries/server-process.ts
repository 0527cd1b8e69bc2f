import { connectAgent } from '../support/agent.ts';
import { serve } from '../support/cli.ts';
import { apiClient } from '../support/desk.ts';
import { scratchFolder } from '../support/scratch.ts';

/** `paneldesk serve` on a scratch folder. It and its workers die at half a gigabyte of heap. */
export async function startServerProcess(env: Record<string, string> = {}) {
  const home = scratchFolder('home');
  const server = await serve(home.path, [], { env: { NODE_OPTIONS: '--max-old-space-size=512', ...env } });
  const { origin, hash } = new URL(server.ui);
  const secret = new URLSearchParams(hash.slice(1)).get('secret')!;
  const api = apiClient(origin, secret);
  let agents = 0;
  return {
    ...server,
    home: home.path,
    origin,
    secret,
    api,
    async addAgent(site: string, powers: object = {}) {
      const agent = await api.agents.add.mutate({ name: `agent ${++agents}`, site, ...powers });
      return { ...agent, ...(await connectAgent(server.mcp, agent.token)) };
    },
    async close() {
      await server.stop('SIGKILL');
      home.remove();
    },
  };
}

export type ServerProcess = Awaited<ReturnType<typeof startServerProcess>>;
export type ProcessAgent = Awaited<ReturnType<ServerProcess['addAgent']>>;
