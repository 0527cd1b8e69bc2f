import type { Agent } from '../agents/agent.ts';
import { freeName } from '../common/text.ts';
import type { Core } from '../core.ts';
import type { Connection } from '../sites/registry/connection.ts';

/** Answers the new token. An agent that replaces another is allowed no more than that one was. */
export function addClientAgent(core: Core, site: Connection, client: string, label: string, replaces?: Agent): string {
  const taken = new Set(core.agents.list().flatMap((agent) => (agent.revokedAt ? [] : agent.name.toLowerCase())));
  const name = freeName(
    (suffix) => `${label}${suffix} (${site.name})`,
    ' ',
    (each) => taken.has(each.toLowerCase()),
  );
  const { mode, allowedTools, sql } = replaces ?? {};
  return core.agents.add({ name, siteId: site.id, client, mode, allowedTools, sql }).token;
}
