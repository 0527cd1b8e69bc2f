import type { QueryFilters } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Topic } from '../../server/common/events.ts';
import { problemOf } from '../i18n/problem-text.ts';
import { client, queryClient } from './client.ts';
import { secret } from './secret.ts';

export type ServerState = 'connecting' | 'connected' | 'gone' | 'refused';

const RETRY_MS = 1500;
const LONGEST_RELOAD_MS = 1000;
/** Keeps a flood of changes, such as a bulk import, from reloading the screens without a break. */
const BREATHER_MS = 150;

/** The routers, or single procedures, whose answers a topic dates. */
const DATED_BY: Record<Topic, string[]> = {
  writes: ['overview', 'putBack', 'review', 'history.rows', 'history.row', 'imports.get', 'agents', 'sites.list'],
  sites: ['overview', 'sites', 'siteState.sync', 'review', 'clients'],
  agents: ['agents', 'clients'],
  activity: ['activity.list', 'activity.tools', 'agents', 'clients'],
  inbox: ['overview', 'inbox'],
  settings: ['settings'],
  clients: ['clients'],
  imports: ['imports.list', 'imports.get', 'imports.files', 'imports.order', 'imports.notes'],
  mirror: ['content.status', 'siteState.sync', 'library.coverage'],
  pages: ['pages', 'overview'],
  media: ['library.search', 'library.count', 'library.coverage'],
};

/** Ends with answers that were asked for after this call. */
export async function reloadQueries(filters: QueryFilters): Promise<void> {
  // Invalidating does not restart a first load, whose answer may be from before the change.
  const firstLoads = queryClient
    .getQueryCache()
    .findAll({ ...filters, fetchStatus: 'fetching' })
    .filter(({ state }) => state.data === undefined);
  await queryClient.invalidateQueries(filters);
  await queryClient.invalidateQueries({ predicate: (query) => firstLoads.includes(query) }, { cancelRefetch: false });
}

export function reload(topics: Topic[]): Promise<void> {
  const routers = new Set(topics.flatMap((topic) => DATED_BY[topic]));
  return reloadQueries({
    predicate: ({ queryKey: [path] }) => Array.isArray(path) && (routers.has(path[0]) || routers.has(path.join('.'))),
  });
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function follow(signal: AbortSignal, report: (state: ServerState) => void): Promise<void> {
  let revision: number | undefined;
  while (!signal.aborted) {
    try {
      const next = await client.events.next.query({ revision }, { signal });
      report('connected');
      revision = next.revision;
      // A reload cancels the one before it, so each is given time to finish.
      await Promise.race([reload(next.topics), pause(LONGEST_RELOAD_MS)]);
      await pause(BREATHER_MS);
    } catch (error) {
      if (signal.aborted) return;
      if (problemOf(error).code === 'not_signed_in') return report('refused');
      report('gone');
      // A restarted server counts its revisions from nothing.
      revision = undefined;
      void queryClient.invalidateQueries({ refetchType: 'none' });
      await pause(RETRY_MS);
    }
  }
}

/** Keeps every query on the page up to date, and tells whether the server can be used. */
export function useLiveUpdates(): ServerState {
  const [state, setState] = useState<ServerState>(secret ? 'connecting' : 'refused');
  useEffect(() => {
    const stop = new AbortController();
    if (secret) void follow(stop.signal, setState);
    return () => stop.abort();
  }, []);
  return state;
}
