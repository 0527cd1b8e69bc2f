const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';

/** Past the largest request that the server takes, so that the server is the one to explain its limit. */
const MAX_LINE_LENGTH = 128 * 1024 * 1024;

export interface Message {
  id?: string | number | null;
  method?: unknown;
  params?: { name?: unknown; uri?: unknown; requestId?: unknown; _meta?: Record<string, unknown> };
}

/**
 * Splits text into lines as it arrives; `null` stands for a line over the limit.
 * Not `readline`, which also breaks at U+2028 and U+2029: JSON leaves those unescaped inside an article's text.
 */
export function lineSplitter(onLine: (line: string | null) => void, limit = MAX_LINE_LENGTH): (text: string) => void {
  let pending: string | null = '';
  return (text) => {
    const pieces = text.split('\n');
    for (const [index, piece] of pieces.entries()) {
      pending = pending === null || pending.length + piece.length > limit ? null : pending + piece;
      if (index === pieces.length - 1) return;
      onLine(pending);
      pending = '';
    }
  };
}

function headerValue(text: string): string {
  const plain = /^[!-~]+$/.test(text) && !text.startsWith('=?');
  return plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** What Streamable HTTP wants repeated in headers. Since 2026-07-28 each request names its own protocol version. */
export function protocolHeaders({ method, params }: Message, negotiated: string | undefined): Record<string, string> {
  const version = params?._meta?.[VERSION_KEY];
  if (typeof version !== 'string' || typeof method !== 'string')
    return negotiated && method !== 'initialize' ? { 'mcp-protocol-version': negotiated } : {};
  const name = params?.name ?? params?.uri;
  return {
    'mcp-protocol-version': headerValue(version),
    'mcp-method': headerValue(method),
    ...(typeof name === 'string' && { 'mcp-name': headerValue(name) }),
  };
}
