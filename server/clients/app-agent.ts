import { type Agent, isActive } from '../agents/agent.ts';
import type { Agents } from '../agents/agents.ts';
import { freeName } from '../common/text.ts';
import type { ClientId } from './known-clients.ts';

/** Stands for `client` in an agent that Claude Desktop reaches through the extension, and not through its settings. */
export const EXTENSION = 'bundle';

export type Route = ClientId | typeof EXTENSION;

export function clientOf(route: string): ClientId {
  return route === EXTENSION ? 'claude-desktop' : (route as ClientId);
}

/** An app has one agent for a site. Where a data folder holds more, the one that is in use comes first. */
export function agentsOfApp(agents: Agents, id: ClientId, siteId: number): Agent[] {
  return agents
    .list()
    .filter((agent) => agent.siteId === siteId && agent.revokedAt === null && clientOf(agent.client ?? '') === id)
    .sort(
      (a, b) => Number(isActive(b)) - Number(isActive(a)) || (b.lastUsedAt ?? 0) - (a.lastUsedAt ?? 0) || b.id - a.id,
    );
}

/** The app's only token from now on. Its agent, with its limits, notes and waiting changes, stays the same. */
export function issueAppToken(agents: Agents, route: Route, label: string, site: { id: number; name: string }): string {
  const [agent, ...spares] = agentsOfApp(agents, clientOf(route), site.id);
  for (const spare of spares) agents.switchOff(spare.id);
  if (agent) return agents.reissue(agent.id, route);
  const taken = new Set(agents.list().flatMap((each) => (each.revokedAt ? [] : each.name.toLowerCase())));
  const name = freeName(
    (suffix) => `${label}${suffix} (${site.name})`,
    ' ',
    (each) => taken.has(each.toLowerCase()),
  );
  return agents.add({ name, siteId: site.id, client: route }).token;
}
