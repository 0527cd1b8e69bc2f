import { Problem } from '../common/problem.ts';
import type { Core } from '../core.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { agentsOfApp, EXTENSION, issueAppToken } from './app-agent.ts';
import { hasExtensionToken, writeExtensionToken } from './bundle.ts';
import { clientState, type ClientState } from './client-state.ts';
import { ConfigFile } from './config-file.ts';
import { findClient, type ClientId } from './known-clients.ts';
import { ownEntries, removeAllDeadEntries, removeDeadEntries } from './own-entries.ts';
import { assertInstalled, entryName, serverEntry } from './server-entry.ts';

export type ClientParts = Pick<Core, 'home' | 'store' | 'events' | 'agents' | 'sites'>;

/** Connecting again keeps a token that still works, and mends the paths around it. */
export function connectClient(parts: ClientParts, id: ClientId, site: Connection): ClientState {
  const client = findClient(id);
  if (!client.installed) {
    const message = `${client.label} was not found on this computer. Install it and open it once, then try again.`;
    throw new Problem('client_not_installed', message, { client: client.label });
  }
  assertInstalled(process.execPath);
  const config = new ConfigFile(client);
  const entries = ownEntries(parts, config);
  const [own] = agentsOfApp(parts.agents, id, site.id);
  const kept = own && entries.find(({ agent }) => agent?.id === own.id);
  const remove = entries.filter(({ agent }) => !agent || agent.siteId === site.id).map(({ name }) => name);
  const taken = Object.keys(config.entries).filter((name) => !remove.includes(name));

  // One transaction, so that settings that cannot be saved leave no token behind.
  parts.store.durably(() => {
    const token = kept?.token ?? issueAppToken(parts.agents, id, client.label, site);
    const entry = { ...(client.typed && { type: 'stdio' }), ...serverEntry(parts.home, token) };
    config.save({ remove, add: { name: kept?.name ?? entryName(site, taken), entry } });
  });
  parts.events.changed('clients');
  return clientState(parts, id, site.id);
}

/** Lets Claude Desktop in through the extension, in place of an entry: with both, every tool would show twice. */
export function connectExtension(parts: ClientParts, site: Connection): ClientState {
  assertInstalled(process.execPath);
  if (!hasExtensionToken(parts, site.id)) {
    const { label } = findClient('claude-desktop');
    parts.store.durably(() =>
      writeExtensionToken(parts.home, site.id, issueAppToken(parts.agents, EXTENSION, label, site)),
    );
  }
  tidyClients(parts);
  return clientState(parts, 'claude-desktop', site.id);
}

/** The token is ended first, so access ends even where the settings cannot be changed. */
export function disconnectClient(parts: ClientParts, id: ClientId, site: Connection): ClientState {
  for (const agent of agentsOfApp(parts.agents, id, site.id)) parts.agents.switchOff(agent.id);
  parts.events.changed('clients');
  removeDeadEntries(parts, new ConfigFile(findClient(id)));
  return clientState(parts, id, site.id);
}

/** After a token has been ended. */
export function tidyClients(parts: ClientParts): void {
  removeAllDeadEntries(parts);
  parts.events.changed('clients');
}
