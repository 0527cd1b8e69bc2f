import { useQuery } from '@tanstack/react-query';
import type { ComponentType, ReactNode } from 'react';
import { Loading, ProblemAlert } from '../components/states.tsx';
import { SERVER_GONE } from '../i18n/problem-text.ts';

let screensDeclared = 0;

/** In place of React's own, which holds a suspended screen back for 300 ms however soon its code arrives. */
export function lazy(load: () => Promise<{ default: ComponentType }>): ComponentType {
  const queryKey = ['screen', screensDeclared++];
  return function LazyScreen(): ReactNode {
    const query = useQuery({
      queryKey,
      queryFn: load,
      staleTime: 'static',
      gcTime: Infinity,
      structuralSharing: false,
    });
    // The whole page is loaded again, since after an upgrade the code has another address.
    if (query.error) return <ProblemAlert error={SERVER_GONE} onRetry={() => location.reload()} />;
    return query.data ? <query.data.default /> : <Loading />;
  };
}
