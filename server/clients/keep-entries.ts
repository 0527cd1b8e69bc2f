import { existsSync, statSync } from 'node:fs';
import { isActive } from '../agents/agent.ts';
import type { FaultLog } from '../common/log.ts';
import { Problem } from '../common/problem.ts';
import { clientState } from './client-state.ts';
import { type ClientParts, connectClient } from './clients.ts';
import { CLIENT_IDS, type ClientId, findClient } from './known-clients.ts';

/** Less than it takes a person to open an app that they have just quit. */
const LOOK_EVERY_MS = 700;

/**
 * An app that was running when its entry was added can write its settings back without it. Until that app has called
 * once, the entry is therefore put back. One that vanishes later may have been removed on purpose, and is only reported.
 * Answers the function that stops this.
 */
export function keepEntries(parts: ClientParts, log: FaultLog): () => void {
  const seen = new Map<ClientId, string>();

  function mend(id: ClientId, siteIds: number[]): void {
    const { file } = findClient(id);
    const { mtimeMs, size } = (existsSync(file) && statSync(file)) || {};
    const version = `${mtimeMs} ${size}`;
    if (seen.get(id) === version) return;
    seen.set(id, version);
    for (const siteId of siteIds)
      if (clientState(parts, id, siteId).status === 'vanished') connectClient(parts, id, parts.sites.get(siteId));
  }

  function look(): void {
    const unheard = parts.agents.list().filter((agent) => isActive(agent) && agent.lastUsedAt === null);
    for (const id of CLIENT_IDS) {
      const siteIds = unheard.flatMap(({ client, siteId }) => (client === id ? siteId : []));
      try {
        if (siteIds.length > 0) mend(id, siteIds);
      } catch (error) {
        // The screen shows the entry as gone, and trying from there tells why it cannot be put back.
        if (error instanceof Problem) parts.events.changed('clients');
        else log.fault('mending a client’s entry', error);
      }
    }
  }

  const timer = setInterval(look, LOOK_EVERY_MS).unref();
  return () => clearInterval(timer);
}
