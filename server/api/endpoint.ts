import { createExpressMiddleware } from '@trpc/server/adapters/express';
import express, { type RequestHandler, type Router } from 'express';
import { Problem } from '../common/problem.ts';
import { isSameSecret } from '../common/secret-text.ts';
import type { Core } from '../core.ts';
import { receiveDroppedFile } from './media/imports.ts';
import { apiRouter } from './router.ts';
import { type ApiContext, problemOf } from './trpc.ts';

const MAX_BODY_BYTES = 48 * 1024 * 1024;

function onlyWith(secret: string): RequestHandler {
  return (request, response, next) => {
    response.set({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    if (isSameSecret(request.get('authorization'), `Bearer ${secret}`)) return next();
    const problem = new Problem(
      'not_signed_in',
      'This page has lost its link to Paneldesk. Open Paneldesk again.',
    ).toJSON();
    response.status(401).json({
      error: { message: problem.error, code: -32_001, data: { code: 'UNAUTHORIZED', httpStatus: 401, problem } },
    });
  };
}

/** The person's door: behind the screens and the command line, and closed to agents' tokens. */
export function apiEndpoint(core: Core, secret: string): Router {
  return express
    .Router()
    .use(onlyWith(secret))
    .put('/dropped/:drop', receiveDroppedFile(core))
    .use(
      createExpressMiddleware({
        router: apiRouter,
        allowMethodOverride: true,
        maxBodySize: MAX_BODY_BYTES,
        createContext: ({ req }): ApiContext => ({
          core,
          channel: req.get('paneldesk-channel') === 'cli' ? 'cli' : 'app',
        }),
        onError({ error, path }) {
          if (problemOf(error).code === 'internal') core.log.fault(`serving ${path}`, error.cause ?? error);
        },
      }),
    );
}
