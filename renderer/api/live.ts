import { useEffect, useState } from 'react';
import type { Topic } from '../../server/common/events.ts';
import { client, queryClient, SecretRefused } from './client.ts';
import { secret } from './secret.ts';

export type ServerState = 'connected' | 'gone' | 'refused';

const RETRY_MS = 1500;
/** Keeps a flood of changes, such as a bulk import, from reloading the screens without a break. */
const BREATHER_MS = 150;

/** The routers whose answers a topic dates. */
const DATED_BY: Record<Topic, string[]> = {
  writes: ['overview', 'approvals', 'history'],
  sites: ['overview', 'sites', 'approvals', 'clients'],
  agents: ['agents', 'clients'],
  activity: ['activity', 'agents', 'clients'],
  inbox: ['overview', 'inbox'],
  settings: ['settings'],
  clients: ['clients'],
  imports: ['imports'],
  media: ['media'],
};

function reload(topics: Topic[]): void {
  const routers = new Set(topics.flatMap((topic) => DATED_BY[topic]));
  void queryClient.invalidateQueries({
    predicate: ({ queryKey: [path] }) => Array.isArray(path) && routers.has(path[0]),
  });
}

function pause(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

async function follow(signal: AbortSignal, report: (state: ServerState) => void): Promise<void> {
  let revision: number | undefined;
  while (!signal.aborted) {
    try {
      if (revision === undefined) {
        await client.settings.get.query(undefined, { signal });
        report('connected');
      }
      const next = await client.events.next.query({ revision: revision ?? 0 }, { signal });
      revision = next.revision;
      reload(next.topics);
      await pause(BREATHER_MS);
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof Error && error.cause instanceof SecretRefused) return report('refused');
      report('gone');
      // A restarted server counts its revisions from nothing.
      revision = undefined;
      await pause(RETRY_MS);
      void queryClient.invalidateQueries();
    }
  }
}

/** Keeps every query on the page up to date, and tells whether the server can be used. */
export function useLiveUpdates(): ServerState {
  const [state, setState] = useState<ServerState>(secret ? 'connected' : 'refused');
  useEffect(() => {
    const stop = new AbortController();
    if (secret) void follow(stop.signal, setState);
    return () => stop.abort();
  }, []);
  return state;
}
