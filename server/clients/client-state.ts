import { type Agent, hasExpired, isActive } from '../agents/agent.ts';
import { toProblem, type ProblemData } from '../common/problem.ts';
import { agentsOfApp, EXTENSION } from './app-agent.ts';
import type { ClientParts } from './clients.ts';
import { ConfigFile } from './config-file.ts';
import { CLIENT_IDS, findClient, type Client, type ClientId } from './known-clients.ts';
import { ownEntries, type OwnEntry } from './own-entries.ts';

export interface ClientState {
  client: ClientId;
  label: string;
  installed: boolean;
  /** `waiting` until the app has called with its token. `vanished` and `moved` are about its entry. */
  status: 'off' | 'waiting' | 'working' | 'expired' | 'vanished' | 'moved';
  /** Whether it is `waiting` or `working`. */
  connected: boolean;
  byExtension: boolean;
  lastCallAt: number | null;
  /** Also while it is switched off. */
  agentId: number | null;
  file: string;
  /** Why its settings cannot be read. */
  problem: ProblemData | null;
}

function read(parts: ClientParts, client: Client): { entries?: OwnEntry[]; problem: ProblemData | null } {
  try {
    return { entries: ownEntries(parts, new ConfigFile(client)), problem: null };
  } catch (error) {
    return { problem: toProblem(error).toJSON() };
  }
}

/** With no `entries` to go by, a live token counts as on, so that it can still be switched off. */
function statusOf(agent: Agent | undefined, entries: OwnEntry[] | undefined): ClientState['status'] {
  if (!agent || !isActive(agent)) return 'off';
  if (hasExpired(agent)) return 'expired';
  if (entries && agent.client !== EXTENSION) {
    const entry = entries.find((each) => each.agent?.id === agent.id);
    if (!entry) return 'vanished';
    if (!entry.canStart) return 'moved';
  }
  return agent.lastUsedAt === null ? 'waiting' : 'working';
}

export function clientState(parts: ClientParts, id: ClientId, siteId: number): ClientState {
  const client = findClient(id);
  const [agent] = agentsOfApp(parts.agents, id, siteId);
  const { entries, problem } = read(parts, client);
  const status = statusOf(agent, entries);
  const connected = status === 'waiting' || status === 'working';
  return {
    client: id,
    label: client.label,
    installed: client.installed,
    status,
    connected,
    byExtension: agent?.client === EXTENSION,
    lastCallAt: (connected && agent?.lastUsedAt) || null,
    agentId: agent?.id ?? null,
    file: client.file,
    problem,
  };
}

/** `isBroken` where an entry that Paneldesk wrote is gone, can no longer start, or holds a token that opens nothing. */
export function installedClients(
  parts: ClientParts,
): (Pick<ClientState, 'label' | 'file' | 'problem'> & { isBroken: boolean })[] {
  return CLIENT_IDS.flatMap((id) => {
    const client = findClient(id);
    if (!client.installed) return [];
    const { entries, problem } = read(parts, client);
    const statuses = parts.sites.list().map((site) => statusOf(agentsOfApp(parts.agents, id, site.id)[0], entries));
    const isBroken =
      statuses.some((status) => ['expired', 'vanished', 'moved'].includes(status)) ||
      Boolean(entries?.some(({ agent }) => !agent));
    return { label: client.label, file: client.file, problem, isBroken };
  });
}
