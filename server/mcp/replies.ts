import type { ServerResponse } from 'node:http';

export const SERVER_ERROR = -32_000;
export const INVALID_REQUEST = -32_600;
export const INTERNAL_ERROR = -32_603;
export const PARSE_ERROR = -32_700;

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  const text = JSON.stringify(body);
  response
    .writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(text) })
    .end(text);
}

export function sendError(response: ServerResponse, status: number, code: number, message: string, id?: unknown): void {
  sendJson(response, status, {
    jsonrpc: '2.0',
    id: typeof id === 'string' || typeof id === 'number' ? id : null,
    error: { code, message },
  });
}
