import { type CallToolResult, INVALID_PARAMS, ProtocolError, Server, type Tool } from '@modelcontextprotocol/server';
import type { Agent } from '../agents/agent.ts';
import { rulesFor } from '../agents/rules.ts';
import { version } from '../common/layout.ts';
import type { Core } from '../core.ts';
import { type CallOrigin, NO_SUCH_TOOL, type ToolResult } from '../tools/toolbox.ts';
import { CARD_URI, readCardResource } from './card/resources.ts';
import { getPrompt, listPrompts } from './prompts/prompts.ts';
import { withReviewUrl } from './review-url.ts';

function instructionsFor(core: Core, agent: Agent): string {
  const { playbook, recent_feedback: feedback } = core.memory.briefing(agent.id);
  return [
    'Start with list_panels.',
    ...rulesFor(agent, core.sites.get(agent.siteId)),
    playbook && `Your playbook:\n${playbook}`,
    feedback && `Recent feedback from reviewers:\n${feedback.join('\n')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** Clients without MCP Apps ignore the card. */
function toolsOf(core: Core, agent: Agent): Tool[] {
  const card = agent.mode === 'approve_writes' && { _meta: { ui: { resourceUri: CARD_URI } } };
  return core.toolbox
    .list(agent)
    .map((tool) => ({ ...tool, ...('__dry_run' in (tool.inputSchema.properties as object) && card) }) as Tool);
}

/** Only text: some clients drop `structuredContent`, and others drop the text beside it. */
function toContent(result: ToolResult, port: number): CallToolResult {
  if (!result.ok) {
    if (result.code === NO_SUCH_TOOL) throw new ProtocolError(INVALID_PARAMS, result.error);
    const text = JSON.stringify({ error: result.error, code: result.code, extra: result.extra ?? null });
    return { isError: true, content: [{ type: 'text', text }] };
  }
  const images = (result.images ?? []).map(({ base64, mimeType }) => ({
    type: 'image' as const,
    data: base64,
    mimeType,
  }));
  return { content: [{ type: 'text', text: JSON.stringify(withReviewUrl(result.data, port)) }, ...images] };
}

/** A server for one request. It is the SDK's low-level one, since the high-level one would strip `__dry_run` and then write. */
export function protocolServer(
  core: Core,
  agent: Agent,
  origin: CallOrigin,
  { method, input, port }: { method: unknown; input: unknown; port: number },
): Server {
  const instructions =
    method === 'initialize' || method === 'server/discover' ? instructionsFor(core, agent) : undefined;
  const server = new Server(
    { name: 'paneldesk', version },
    { capabilities: { tools: {}, prompts: {}, resources: {} }, instructions },
  );
  server.setRequestHandler('tools/list', () => ({ tools: toolsOf(core, agent) }));
  server.setRequestHandler('tools/call', async ({ params }) =>
    toContent(await core.toolbox.call(agent, params.name, input, origin), port),
  );
  server.setRequestHandler('prompts/list', () => ({ prompts: listPrompts(core, agent) }));
  server.setRequestHandler('prompts/get', ({ params }) => getPrompt(core, agent, params.name, params.arguments));
  // None is listed, since a client would offer the card's page as something to attach to a chat.
  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/templates/list', () => ({ resourceTemplates: [] }));
  server.setRequestHandler('resources/read', ({ params }) => readCardResource(core, agent, port, params.uri));
  return server;
}
