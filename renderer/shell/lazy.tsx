import { useQuery } from '@tanstack/react-query';
import type { ComponentType, ReactNode } from 'react';
import { Loaded } from '../components/states.tsx';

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
    return <Loaded query={query}>{({ default: View }) => <View />}</Loaded>;
  };
}
