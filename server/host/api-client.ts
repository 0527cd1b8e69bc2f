import { createTRPCClient, httpLink, isTRPCClientError, type TRPCClient } from '@trpc/client';
import type { ApiRouter } from '../api/router.ts';
import { toProblem, type ProblemData } from '../common/problem.ts';
import { readBody, type OwnerLink } from './link.ts';

export type Api = TRPCClient<ApiRouter>;

export function apiClient(link: OwnerLink, channel: 'app' | 'cli'): Api {
  return createTRPCClient<ApiRouter>({
    links: [
      httpLink({
        url: '/api',
        async fetch(path, init) {
          const reply = await link.send({
            method: init?.method ?? 'GET',
            path: path as string,
            body: init?.body as string | undefined,
            headers: ({ secret }) => ({
              authorization: `Bearer ${secret}`,
              'content-type': 'application/json',
              'paneldesk-channel': channel,
            }),
          });
          const body = await readBody(reply);
          return { ok: reply.statusCode === 200, json: async () => JSON.parse(body.toString()) as unknown };
        },
      }),
    ],
  });
}

/** What went wrong, whether in the owner, on the way to it or here. */
export function problemOf(error: unknown): ProblemData {
  if (!isTRPCClientError<ApiRouter>(error)) return toProblem(error).toJSON();
  return error.data?.problem ?? toProblem(error.cause ?? error).toJSON();
}
