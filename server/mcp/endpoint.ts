import express, { type ErrorRequestHandler, type Request, type RequestHandler, type Router } from 'express';
import type { Agent } from '../agents/agent.ts';
import { asObject, isObject } from '../common/json.ts';
import { Problem, toProblem } from '../common/problem.ts';
import type { Core } from '../core.ts';
import { exchange } from './exchange.ts';
import { OpenCalls } from './open-calls.ts';
import { INTERNAL_ERROR, INVALID_REQUEST, PARSE_ERROR, sendError, SERVER_ERROR } from './replies.ts';
import { RequestBodies } from './request-bodies.ts';

/** The HTTP status and the JSON-RPC code of each problem that turns a request away. */
const REFUSALS: Record<string, [status: number, code: number]> = {
  not_authenticated: [401, SERVER_ERROR],
  not_json: [400, PARSE_ERROR],
  too_deep: [400, INVALID_REQUEST],
  too_many_values: [413, INVALID_REQUEST],
  request_too_large: [413, INVALID_REQUEST],
  too_much_at_once: [429, SERVER_ERROR],
};

function tokenOf(request: Request): string | undefined {
  const bearer = /^Bearer\s+(\S+)\s*$/i.exec(request.get('authorization') ?? '')?.[1];
  const token = bearer ?? (request.query.key || request.query.token);
  return typeof token === 'string' ? token : undefined;
}

function senderOf(core: Core, request: Request): Agent {
  const token = tokenOf(request);
  const agent = token === undefined ? undefined : core.agents.authenticate(token);
  if (agent) return agent;
  throw new Problem(
    'not_authenticated',
    token === undefined
      ? 'No token was sent. Send it as "Authorization: Bearer <token>".'
      : 'The token is unknown, revoked or expired, or its app was switched off. See AI apps in Paneldesk, then restart this app.',
  );
}

const otherMethods: RequestHandler = (request, response) => {
  response.setHeader('allow', 'POST, DELETE, OPTIONS');
  if (request.method === 'DELETE' || request.method === 'OPTIONS') response.status(200).end();
  else sendError(response, 405, SERVER_ERROR, 'Send each message with POST. This server opens no event stream.');
};

export function mcpEndpoint(core: Core): Router {
  const bodies = new RequestBodies();
  const calls = new OpenCalls();
  const post: RequestHandler = async (request, response) => {
    const body = (request.body = await bodies.read(request, response, () => senderOf(core, request).id));
    if (Array.isArray(body))
      return sendError(response, 400, INVALID_REQUEST, 'Batches are not supported. Send one message a request.');
    if (!isObject(body))
      return sendError(response, 400, PARSE_ERROR, 'The body must be one JSON-RPC message, as a JSON object.');
    const canceller = body.method === 'notifications/cancelled' && core.agents.authenticate(tokenOf(request) ?? '');
    if (canceller) calls.cancel(canceller.id, request, asObject(body.params).requestId);
    if (typeof body.method === 'string' && body.method.startsWith('notifications/'))
      return void response.status(202).end();
    const agent = senderOf(core, request);
    // As a notification it would be accepted and never run.
    if (typeof body.method === 'string' && body.id === undefined)
      return sendError(
        response,
        400,
        INVALID_REQUEST,
        'The request has no "id", so it was not run. Add one, such as 1.',
      );
    return exchange(core, agent, request, response, body, calls.open(agent.id, request, response, body.id));
  };

  const failure: ErrorRequestHandler = (error: unknown, request, response, _next) => {
    const { code, message } = toProblem(error);
    const refusal = REFUSALS[code];
    if (!refusal) core.log.fault('serving MCP', error);
    if (code === 'not_authenticated') response.setHeader('www-authenticate', 'Bearer');
    const id = isObject(request.body) ? request.body.id : undefined;
    if (!response.headersSent) sendError(response, ...(refusal ?? [500, INTERNAL_ERROR]), message, id);
  };

  return express.Router().post('/', post).all('/', otherMethods).use(failure);
}
