import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import type { Review } from '../../changes/review-query.ts';
import { versionOf } from '../../changes/standing.ts';
import { readPlans } from '../read-plans.ts';
import type { Summary } from './summary.ts';

const startWorker = (): Worker => new Worker(new URL('./summary.worker.ts', import.meta.url), { type: 'module' });

/** By change. After a correction, only that one is read again. */
export function useSummaries(index: Review['index']): { query: UseQueryResult<Map<number, Summary>>; done: number } {
  const [known] = useState(() => new Map<string, Summary>());
  const [done, setDone] = useState(0);
  const query = useQuery({
    queryKey: ['summaries', index.map(versionOf).toSorted().join()],
    async queryFn({ signal }) {
      const unread = index.filter((entry) => !known.has(versionOf(entry)));
      let at = 0;
      for await (const summary of readPlans<Summary>(unread, startWorker, signal)) {
        known.set(versionOf(unread[at++]!), summary);
        setDone(known.size);
      }
      return new Map(index.map((entry) => [entry.id, known.get(versionOf(entry))!]));
    },
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
  return { query, done };
}
