import type { Request, RequestHandler, Response } from 'express';
import { findAdmin } from '../accounts.ts';
import { callTool, TOOLS } from '../mcp/dispatch.ts';
import type { Caller, Tool } from '../mcp/tool.ts';
import { decodeJson, firstCharacters, isObject, text, type Values } from '../php.ts';
import type { Site } from '../site.ts';

const PROTOCOL_VERSION = '2025-06-18';
const CORS = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Allow-Methods': 'POST, DELETE, OPTIONS',
  'Access-Control-Allow-Headers': 'Authorization, Content-Type, Mcp-Protocol-Version',
};

function fail(response: Response, status: number, code: number, message: string, id: unknown = null): void {
  response.status(status).json({ jsonrpc: '2.0', id, error: { code, message } });
}

/** An empty or invalid list allows everything. */
function allowedTools(json: string): Tool[] {
  const list = decodeJson(json);
  const names = Array.isArray(list) ? list.map((entry) => text(entry).replace(/^[^:]*:/, '')) : [];
  return TOOLS.filter(({ name }) => names.length === 0 || names.includes(name));
}

async function authenticate(site: Site, request: Request): Promise<{ caller: Caller; tools: Tool[] } | undefined> {
  const { db, settings } = site;
  const header = settings.dropsAuthorization ? undefined : request.get('Authorization');
  const token = /^Bearer (.+)$/i.exec(header ?? '')?.[1] ?? text(request.query.key ?? request.query.token);
  const row = await db.first(
    `SELECT t.*, a.approval_mode FROM CRM_adminPanel_mcp_tokens t LEFT JOIN CRM_ai_agents a ON a.id = t.agent_id
     WHERE t.token = ? AND (t.expires_at IS NULL OR t.expires_at >= NOW())`,
    [token],
  );
  const admin = row && (await findAdmin(db, row.admin_id));
  if (!admin) return undefined;
  await db.query('UPDATE CRM_adminPanel_mcp_tokens SET last_used_at = NOW() WHERE id = ?', [row.id]);
  // Behind a proxy, it names its files by the address that it was asked at.
  const scheme = request.get('X-Forwarded-Proto');
  const url = scheme ? `${scheme}://${request.host}` : site.url;
  const needsApproval = row.approval_mode === 'approve_writes';
  return {
    caller: {
      ...site,
      url,
      admin,
      agentId: row.agent_id ?? null,
      runId: row.run_id ?? null,
      needsApproval,
    },
    tools: allowedTools(text(row.allowed_tools)),
  };
}

function describeTool({ name, description, input, required, saysReadOnly }: Tool): Values {
  const properties = Object.fromEntries(
    Object.entries(input).map(([key, type]) => [key, type === 'any' ? {} : { type }]),
  );
  const inputSchema = { type: 'object', properties, required };
  return { name, description, inputSchema, ...(saysReadOnly && { annotations: { readOnlyHint: true } }) };
}

async function toolResult(caller: Caller, tool: Tool, input: Values, ip: string | undefined): Promise<Values> {
  await caller.db.query(
    'INSERT INTO CRM_safe_sql_log (admin_name, sql_query, details, ip, date_created) VALUES (?, ?, ?, ?, NOW())',
    [`mcp:${caller.admin.uname}`, `MCP ${tool.name}`, firstCharacters(JSON.stringify(input), 2000), ip ?? ''],
  );
  const envelope = await callTool(caller, tool, input);
  const bare = envelope.ok ? envelope.data : { error: envelope.error, extra: envelope.extra };
  const shown = caller.settings.resultText === 'envelope' ? envelope : bare;
  return { content: [{ type: 'text', text: JSON.stringify(shown) }], isError: !envelope.ok };
}

export function mcpEndpoint(site: Site): RequestHandler {
  return async (request, response) => {
    if (request.method === 'OPTIONS') return void response.set(CORS).end();
    if (request.method === 'DELETE') return void response.end();
    if (request.method !== 'POST') return fail(response, 405, -32_000, 'Only POST is served; there is no SSE stream');
    const message = decodeJson(text(request.body));
    if (Array.isArray(message)) return fail(response, 400, -32_600, 'Batches are not supported');
    if (!isObject(message)) return fail(response, 400, -32_700, 'Parse error');
    const { id = null, method } = message;
    if (text(method).startsWith('notifications/')) return void response.status(202).end();

    const access = await authenticate(site, request);
    if (!access) return fail(response, 401, -32_000, 'Unauthorized', id);
    const { caller, tools } = access;
    if (!site.settings.mcpProduct && !caller.agentId)
      return fail(response, 403, -32_000, 'The "mcp" product is not active', id);

    const answer = (result: Values): void => void response.json({ jsonrpc: '2.0', id, result });
    switch (method) {
      case 'initialize':
        return answer({
          protocolVersion: PROTOCOL_VERSION,
          capabilities: { tools: {} },
          serverInfo: { name: 'Harbour Post (a stand-in, not WIZZO)', version: '1' },
        });
      case 'ping':
        return answer({});
      case 'tools/list':
        return answer({ tools: tools.map(describeTool) });
      case 'tools/call': {
        const params = isObject(message.params) ? message.params : {};
        const tool = tools.find(({ name }) => name === params.name);
        if (!tool) return fail(response, 200, -32_602, `Unknown or forbidden tool: ${text(params.name)}`, id);
        return answer(await toolResult(caller, tool, isObject(params.arguments) ? params.arguments : {}, request.ip));
      }
      default:
        return fail(response, 200, -32_601, 'Method not found', id);
    }
  };
}
