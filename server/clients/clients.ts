import type { Agent } from '../agents/agent.ts';
import { Problem, toProblem, type ProblemData } from '../common/problem.ts';
import type { Core } from '../core.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { addClientAgent } from './client-agent.ts';
import { ConfigFile } from './config-file.ts';
import { CLIENT_IDS, findClient, type Client, type ClientId } from './known-clients.ts';
import { assertInstalled, canStart, entryName, serverEntry, tokenIn } from './server-entry.ts';

export interface ClientState {
  client: ClientId;
  label: string;
  installed: boolean;
  connected: boolean;
  /** Null until the client has been restarted and has reached Paneldesk. */
  lastCallAt: number | null;
  agentId: number | null;
  file: string;
  /** Why its settings cannot be read. */
  problem: ProblemData | null;
}

interface OwnEntry {
  name: string;
  token: string;
  /** Missing once the agent has been revoked or its site removed. */
  agent: Agent | undefined;
}

function ownEntries(core: Core, config: ConfigFile): OwnEntry[] {
  return Object.entries(config.entries).flatMap(([name, entry]) => {
    const token = tokenIn(entry, core.home);
    return token === undefined ? [] : { name, token, agent: core.agents.holding(token) };
  });
}

function agentOf(core: Core, id: ClientId, site: Connection): Agent | undefined {
  return core.agents
    .list()
    .find((agent) => agent.client === id && agent.siteId === site.id && agent.revokedAt === null);
}

function workingEntry(entries: OwnEntry[], agent: Agent | undefined): OwnEntry | undefined {
  if (!agent || (agent.expiresAt ?? Infinity) <= Date.now()) return undefined;
  return entries.find((entry) => entry.agent?.id === agent.id);
}

function open(client: Client): { config?: ConfigFile; problem: ProblemData | null } {
  try {
    return { config: new ConfigFile(client), problem: null };
  } catch (error) {
    return { problem: toProblem(error).toJSON() };
  }
}

function stateOf(core: Core, id: ClientId, site: Connection): ClientState {
  const client = findClient(id);
  const agent = agentOf(core, id, site);
  const { config, problem } = open(client);
  const entry = config && workingEntry(ownEntries(core, config), agent);
  // With unreadable settings, a live token counts as on, so that it can still be switched off.
  const connected = config ? entry !== undefined && canStart(config.entries[entry.name]) : agent !== undefined;
  return {
    client: id,
    label: client.label,
    installed: client.installed,
    connected,
    lastCallAt: (connected && agent?.lastUsedAt) || null,
    agentId: (connected && agent?.id) || null,
    file: client.file,
    problem,
  };
}

export function clientStates(core: Core, site: Connection): ClientState[] {
  return CLIENT_IDS.map((id) => stateOf(core, id, site));
}

/** `isBroken` where an entry that Paneldesk wrote can no longer start, or holds a token that opens nothing. */
export function installedClients(
  core: Core,
): (Pick<ClientState, 'label' | 'file' | 'problem'> & { isBroken: boolean })[] {
  return CLIENT_IDS.map((id) => findClient(id))
    .filter((client) => client.installed)
    .map((client) => {
      const { config, problem } = open(client);
      const entries = config ? ownEntries(core, config) : [];
      const isBroken = entries.some(
        ({ name, agent }) => !workingEntry(entries, agent) || !canStart(config?.entries[name]),
      );
      return { label: client.label, file: client.file, problem, isBroken };
    });
}

/** Connecting again keeps a token that still works, and mends the paths around it. */
export function connectClient(core: Core, id: ClientId, site: Connection): ClientState {
  const client = findClient(id);
  if (!client.installed) {
    const message = `${client.label} was not found on this computer. Install it and open it once, then try again.`;
    throw new Problem('client_not_installed', message, { client: client.label });
  }
  assertInstalled(process.execPath);
  const config = new ConfigFile(client);
  const entries = ownEntries(core, config);
  const earlier = agentOf(core, id, site);
  const kept = workingEntry(entries, earlier);
  const remove = entries.filter(({ agent }) => !agent || agent.id === earlier?.id).map(({ name }) => name);
  const taken = Object.keys(config.entries).filter((name) => !remove.includes(name));

  // One transaction, so that settings that cannot be saved leave no agent behind.
  core.store.durably(() => {
    if (earlier && !kept) core.agents.revoke(earlier.id);
    const token = kept?.token ?? addClientAgent(core, site, id, client.label, earlier);
    const entry = { ...(client.typed && { type: 'stdio' }), ...serverEntry(core.home, token) };
    config.save({ remove, add: { name: kept?.name ?? entryName(site, taken), entry } });
  });
  core.events.changed('clients');
  return stateOf(core, id, site);
}

function removeDeadEntries(core: Core, config: ConfigFile): void {
  config.save({ remove: ownEntries(core, config).flatMap(({ name, agent }) => (agent ? [] : name)) });
}

/** The token is revoked first, so access ends even where the settings cannot be changed. */
export function disconnectClient(core: Core, id: ClientId, site: Connection): ClientState {
  const agent = agentOf(core, id, site);
  if (agent) core.agents.revoke(agent.id);
  core.events.changed('clients');
  removeDeadEntries(core, new ConfigFile(findClient(id)));
  return stateOf(core, id, site);
}

/** After a site is removed or an agent revoked. An entry that cannot be removed opens nothing, so it may stay. */
export function tidyClients(core: Core): void {
  for (const id of CLIENT_IDS) {
    try {
      removeDeadEntries(core, new ConfigFile(findClient(id)));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
    }
  }
  core.events.changed('clients');
}
