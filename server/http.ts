import express, { type RequestHandler } from 'express';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { authorisationsOf, authorisedEndpoint } from './api/sites/authorised.ts';
import { apiEndpoint } from './api/endpoint.ts';
import { reviewLinkEndpoint } from './api/writes/review-link.ts';
import { rendererFolder as builtRenderer } from './common/layout.ts';
import { atMost } from './common/pacing/time-limit.ts';
import type { Core } from './core.ts';
import { mcpEndpoint } from './mcp/endpoint.ts';
import { sendError, SERVER_ERROR } from './mcp/replies.ts';

export interface ListenOptions {
  /** 0 picks a free one. */
  port: number;
  /** Opens the API. No agent's token does. */
  secret: string;
  rendererFolder?: string;
  /** Sees each local request before the routes do. */
  first?: RequestHandler;
}

export interface Listener {
  port: number;
  server: Server;
  close(): Promise<void>;
}

const LONGEST_REVOKING_MS = 5000;
const LOCAL_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const PAGE_HEADERS = {
  'content-security-policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; frame-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

/** Turns away web pages, also those on another local port and those that point their own name at this machine. */
const onlyLocal: RequestHandler = (request, response, next) => {
  const { host = '', origin } = request.headers;
  if (LOCAL_HOST.test(host) && (origin === undefined || origin === `http://${host}`)) return next();
  sendError(
    response,
    403,
    SERVER_ERROR,
    'Paneldesk answers only programs on this computer, at 127.0.0.1, and no web page.',
  );
};

/** Serves the two doors and the screens on this machine's loopback address. */
export async function listen(
  core: Core,
  { port, secret, rendererFolder = builtRenderer, first }: ListenOptions,
): Promise<Listener> {
  const app = express().disable('x-powered-by').disable('etag').set('env', 'production');
  app.use(onlyLocal, first ?? []);
  app.use('/system/mcp', mcpEndpoint(core));
  app.use('/api', apiEndpoint(core, secret));
  app.use(authorisedEndpoint(core, PAGE_HEADERS));
  app.use(reviewLinkEndpoint(core.home));
  app.use(express.static(rendererFolder, { setHeaders: (response) => response.set(PAGE_HEADERS) }));
  app.use((_request, response) =>
    sendError(response, 404, SERVER_ERROR, 'Nothing is at this address. MCP is at /system/mcp.'),
  );

  // Longer than clients keep theirs, so that a call is never sent on a connection that is closing.
  const server = createServer({ keepAliveTimeout: 620_000 }, app).listen(port, '127.0.0.1');
  await once(server, 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    server,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([closed, atMost(LONGEST_REVOKING_MS, authorisationsOf(core).abandonAll())]);
    },
  };
}
