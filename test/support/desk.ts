import { createTRPCClient, httpLink } from '@trpc/client';
import { randomBytes } from 'node:crypto';
import type { ApiRouter } from '../../server/api/router.ts';
import { openCore } from '../../server/core.ts';
import { listen } from '../../server/http.ts';
import { connectAgent } from './agent.ts';
import { scratchFolder } from './scratch.ts';

// Scripts use this too, and must leave nothing in the developer's keychain.
process.env.PANELDESK_KEYCHAIN = 'off';

export function apiClient(origin: string, secret: string) {
  const headers = { authorization: `Bearer ${secret}` };
  return createTRPCClient<ApiRouter>({ links: [httpLink({ url: `${origin}/api`, methodOverride: 'POST', headers })] });
}

/** Paneldesk in this process, on a scratch data folder unless one is given. */
export async function startDesk(options: { home?: string; rendererFolder?: string; replyLimit?: number } = {}) {
  const scratch = options.home ? undefined : scratchFolder('home');
  const home = options.home ?? scratch!.path;
  const secret = randomBytes(16).toString('hex');
  const open = async (port: number) => {
    const core = await openCore({ home, replyLimit: options.replyLimit });
    return { core, listener: await listen(core, { port, secret, rendererFolder: options.rendererFolder }) };
  };
  let running = await open(0);
  const { port } = running.listener;
  const origin = `http://127.0.0.1:${port}`;
  const api = apiClient(origin, secret);
  const mcp = `${origin}/system/mcp`;
  let agents = 0;

  const changesOf = async (write: number) => (await api.approvals.get.query({ write, limit: 5000 })).changes;

  async function stop() {
    await running.listener.close();
    await running.core.close();
  }

  return {
    home,
    origin,
    mcp,
    secret,
    ui: `${origin}/#secret=${secret}`,
    api,
    get core() {
      return running.core;
    },
    addSite: (file: unknown) => api.sites.add.mutate({ file }),
    async addAgent(site: string | { name: string }, { run, ...powers }: Record<string, any> = {}) {
      const siteName = typeof site === 'string' ? site : site.name;
      const agent = await api.agents.add.mutate({ name: `agent ${++agents}`, site: siteName, ...powers });
      return { ...agent, ...(await connectAgent(mcp, agent.token, run)) };
    },
    /** Approves whole writes, and gives them once they are settled. */
    approve: async (...writes: number[]) => (await api.approvals.approve.mutate({ writes })).writes,
    changesOf,
    statusOf: (write: number) => running.core.writes.stored.write(write).status,
    /** Undoes whole writes as one, and gives the undo's changes once they have been sent. */
    async undo(...writes: number[]) {
      const { writeId } = await running.core.writes.undo({ writes }, 'app');
      await running.core.writes.waitForSending([writeId]);
      return changesOf(writeId);
    },
    async restart() {
      await stop();
      running = await open(port);
    },
    async close() {
      await stop();
      scratch?.remove();
    },
  };
}

export type Desk = Awaited<ReturnType<typeof startDesk>>;
export type TestAgent = Awaited<ReturnType<Desk['addAgent']>>;
