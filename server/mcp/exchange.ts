import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  classifyInboundRequest,
  createMcpHandler,
  INVALID_REQUEST,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type Server,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from '@modelcontextprotocol/server';
import type { Request, Response } from 'express';
import type { Agent } from '../agents/agent.ts';
import type { JsonObject } from '../common/json.ts';
import type { Core } from '../core.ts';
import { completed, takeArguments } from './loose-messages.ts';
import { protocolServer } from './protocol-server.ts';
import { sendError, sendJson } from './replies.ts';

/** One request in, one reply out. The SDK's HTTP transport does the same through web streams, at twice the cost. */
async function answerOnce(server: Server, message: JSONRPCMessage): Promise<JSONRPCMessage> {
  const reply = Promise.withResolvers<JSONRPCMessage>();
  const done = Promise.resolve();
  const transport: Transport = {
    start: () => done,
    close: () => done,
    send: (sent) => ('method' in sent ? done : Promise.resolve(reply.resolve(sent))),
  };
  await server.connect(transport);
  transport.onmessage?.(message);
  return reply.promise;
}

/** Answers one authenticated message, by the protocol revision that it speaks. */
export async function exchange(
  core: Core,
  agent: Agent,
  request: Request,
  response: Response,
  sent: JsonObject,
  cancelled: AbortSignal,
): Promise<void> {
  const body = completed(sent);
  const input = takeArguments(body);
  const origin = {
    address: request.socket.remoteAddress ?? '',
    runName: request.get('paneldesk-run'),
    cancelled,
    isChat: true,
  };
  const makeServer = (): Server =>
    protocolServer(core, agent, origin, { method: body.method, input, port: request.socket.localPort! });
  const revision = request.get('mcp-protocol-version');
  const route = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: revision,
    mcpMethodHeader: request.get('mcp-method'),
    mcpNameHeader: request.get('mcp-name'),
    body,
  });
  if (route.kind !== 'legacy') {
    // Hand-typed requests carry neither header, and every reply is JSON anyway.
    Object.assign(request.headers, {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    });
    const handler = createMcpHandler(makeServer, { legacy: 'reject' });
    return toNodeHandler(handler)(request, response, body);
  }
  if (!isJSONRPCRequest(body)) return void response.status(202).end();
  if (revision !== undefined && body.method !== 'initialize' && !SUPPORTED_PROTOCOL_VERSIONS.includes(revision)) {
    return sendError(
      response,
      400,
      INVALID_REQUEST,
      `Unsupported protocol version. Use one of ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`,
      body.id,
    );
  }
  sendJson(response, 200, await answerOnce(makeServer(), body));
}
