import { MutationCache, QueryClient } from '@tanstack/react-query';
import { createTRPCClient, httpLink } from '@trpc/client';
import type { inferRouterInputs, inferRouterOutputs } from '@trpc/server';
import { createTRPCOptionsProxy } from '@trpc/tanstack-react-query';
import type { ApiRouter } from '../../server/api/router.ts';
import { notifyProblem } from '../components/notify.tsx';
import { secret } from './secret.ts';

export type Inputs = inferRouterInputs<ApiRouter>;
export type Outputs = inferRouterOutputs<ApiRouter>;

export const queryClient = new QueryClient({
  // The server is on this machine, so requests must not pause when the browser finds no network.
  defaultOptions: {
    queries: { networkMode: 'always', retry: false, refetchOnWindowFocus: false },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({
    onError(error, _variables, _result, mutation) {
      if (!mutation.meta?.showsOwnError) notifyProblem(error);
    },
  }),
});

/** For a call outside a component. */
export const client = createTRPCClient<ApiRouter>({
  links: [
    httpLink({
      url: '/api',
      // A selection of thousands does not fit in an address.
      methodOverride: 'POST',
      headers: { Authorization: `Bearer ${secret}` },
    }),
  ],
});

/** `useQuery(api.sites.list.queryOptions())`, `useMutation(api.sites.add.mutationOptions())`. */
export const api = createTRPCOptionsProxy<ApiRouter>({ client, queryClient });
