import express, { type ErrorRequestHandler, type Request, type RequestHandler, type Router } from 'express';
import { isObject } from '../common/json.ts';
import { toProblem } from '../common/problem.ts';
import type { Core } from '../core.ts';
import { exchange } from './exchange.ts';
import { sendError } from './replies.ts';

/** Room for a photo sent as base64. */
export const MAX_REQUEST_MEGABYTES = 48;

const SERVER_ERROR = -32_000;
const INVALID_REQUEST = -32_600;
const INTERNAL_ERROR = -32_603;
const PARSE_ERROR = -32_700;

function tokenOf(request: Request): string | undefined {
  const bearer = /^Bearer\s+(\S+)\s*$/i.exec(request.get('authorization') ?? '')?.[1];
  const token = bearer ?? request.query.key ?? request.query.token;
  return typeof token === 'string' ? token : undefined;
}

const otherMethods: RequestHandler = (request, response) => {
  response.setHeader('allow', 'POST, DELETE, OPTIONS');
  if (request.method === 'DELETE' || request.method === 'OPTIONS') response.status(200).end();
  else sendError(response, 405, SERVER_ERROR, 'Send each message with POST. This server opens no event stream.');
};

export function mcpEndpoint(core: Core): Router {
  const post: RequestHandler = async (request, response) => {
    const body: unknown = request.body;
    if (Array.isArray(body))
      return sendError(response, 400, INVALID_REQUEST, 'Batches are not supported. Send one message a request.');
    if (!isObject(body))
      return sendError(response, 400, PARSE_ERROR, 'The body must be one JSON-RPC message, as a JSON object.');
    if (typeof body.method === 'string' && body.method.startsWith('notifications/'))
      return void response.status(202).end();
    const token = tokenOf(request);
    const agent = token === undefined ? undefined : core.agents.authenticate(token);
    if (agent) return exchange(core, agent, request, response, body);
    const cause =
      token === undefined
        ? 'No token was sent. Send it as "Authorization: Bearer <token>"'
        : 'The token is unknown, revoked or expired. Make a new one under Agents in Paneldesk';
    sendError(response, 401, SERVER_ERROR, `${cause}.`, body.id);
  };

  const failure: ErrorRequestHandler = (error: { status?: number }, _request, response, _next) => {
    if (error.status === 413) {
      return sendError(
        response,
        413,
        INVALID_REQUEST,
        `A request may be ${MAX_REQUEST_MEGABYTES} MB at most. Import large files by path or url.`,
      );
    }
    if (error.status) return sendError(response, 400, PARSE_ERROR, 'The body is not valid JSON in UTF-8.');
    core.log.fault('serving MCP', error);
    if (!response.headersSent) sendError(response, 500, INTERNAL_ERROR, toProblem(error).message);
  };

  const readBody = express.json({
    strict: false,
    limit: `${MAX_REQUEST_MEGABYTES}mb`,
    type: () => true,
    inflate: false,
    verify(_request, _response, bytes) {
      if (bytes.length === 0) throw new SyntaxError('Express would read an empty body as {}.');
    },
  });
  return express.Router().post('/', readBody, post).all('/', otherMethods).use(failure);
}
