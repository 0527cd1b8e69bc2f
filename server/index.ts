// The package's in-process API. Its types are all declared here, so that using it needs no other package's types.
import { z } from 'zod';
import type { Json, JsonObject } from './common/json.ts';
import { Problem } from './common/problem.ts';
import type { Core } from './core.ts';
import { problemOf } from './host/api-client.ts';
import { openHost } from './host/host.ts';
import { asData, opaqueWriteTool } from './tools/site-tools.ts';
import { defineTool } from './tools/tool.ts';

export type Result<Data = Record<string, unknown>> =
  | { ok: true; data: Data; images?: { mimeType: string; base64: string }[] }
  | { ok: false; error: string; code: string; extra: Record<string, unknown> | null };

export interface OwnTool<Input = Record<string, unknown>> {
  name: string;
  description: string;
  /** JSON Schema of its arguments, which are checked against it. */
  inputSchema?: Record<string, unknown>;
  /** A write is simulated in a dry run, queued for approval and kept from read-only agents. `run` is called when it is applied. */
  write?: boolean;
  /** Gives JSON data. The message of whatever it throws goes to the agent. */
  run(input: Input, site: { name: string; url: string }): unknown;
}

export interface NewAgent {
  name: string;
  site: string;
  mode?: 'approve_writes' | 'auto' | 'read_only';
  allowedTools?: string[];
  sql?: boolean;
}

export interface Paneldesk {
  /** The page on which a person reviews writes. The address holds the API's secret. */
  ui: string;
  /** The MCP endpoint, which also offers the tools added here. */
  mcp: string;
  /** The demo agent's token, with `demo`. */
  token?: string;
  /** Takes what a site file holds. */
  addSite(file: Record<string, unknown>): Promise<Result<{ name: string; url: string }>>;
  addAgent(agent: NewAgent): Promise<Result<{ token: string }>>;
  addTool<Input = Record<string, unknown>>(tool: OwnTool<Input>): void;
  listTools(token: string): Result<{ name: string; description: string; inputSchema: Record<string, unknown> }[]>;
  /** Calls a tool as the agent with this token, under the same rules as over MCP. `run` names the run. */
  call<Data = Record<string, unknown>>(
    token: string,
    tool: string,
    input?: Record<string, unknown>,
    options?: { run?: string },
  ): Promise<Result<Data>>;
  close(): Promise<void>;
}

function failure({ error, code, extra }: ReturnType<typeof problemOf>): Result<never> {
  return { ok: false, error, code, extra: extra ?? null };
}

function resultOf<Data>(work: Promise<Data>): Promise<Result<Data>> {
  return work.then(
    (data) => ({ ok: true, data }),
    (error: unknown) => failure(problemOf(error)),
  );
}

function addTool(core: Core, tool: OwnTool<unknown>): void {
  const { name, description } = tool;
  const inputSchema = { type: 'object', ...tool.inputSchema } as JsonObject;
  const input = z.fromJSONSchema(inputSchema) as z.ZodType<JsonObject>;
  const run = async (given: JsonObject, site: { name: string; url: string }): Promise<Json> => {
    try {
      return ((await tool.run(given, { name: site.name, url: site.url })) ?? {}) as Json;
    } catch (error) {
      throw new Problem('tool_failed', error instanceof Error ? error.message : String(error));
    }
  };
  const declaration = { name, description, inputSchema };
  if (tool.write) {
    core.toolbox.add(opaqueWriteTool(declaration, input, true));
    core.writes.localCalls.set(name, run);
  } else {
    core.toolbox.add(
      defineTool({
        ...declaration,
        input,
        effect: 'read',
        run: async (given, call) => asData(await run(given, call.connection)),
      }),
    );
  }
}

/** Runs Paneldesk in this process, as the owner of its data folder. `port: 0` picks a free port. */
export async function openPaneldesk(
  options: { home?: string; port?: number; demo?: boolean } = {},
): Promise<Paneldesk> {
  const host = await openHost({ ...options, role: 'foreground' });
  const { core, api, ui, mcp, token } = host;
  if (!core) {
    await host.close();
    throw new Problem(
      'already_running',
      `Paneldesk is already running on ${host.home}. Quit it, or name another data folder.`,
    );
  }
  const badToken = failure({
    code: 'bad_token',
    error: 'The token is unknown, revoked or expired. Make one with addAgent.',
  });
  return {
    ui,
    mcp,
    token,
    addSite: (file) => resultOf(api.sites.add.mutate({ file })),
    addAgent: (agent) => resultOf(api.agents.add.mutate(agent)),
    addTool: (tool) => addTool(core, tool),
    listTools(agentToken) {
      const agent = core.agents.authenticate(agentToken);
      return agent ? { ok: true, data: core.toolbox.list(agent) } : badToken;
    },
    async call(agentToken, tool, input, { run } = {}) {
      const agent = core.agents.authenticate(agentToken);
      if (!agent) return badToken;
      const result = await core.toolbox.call(agent, tool, input, { address: 'in process', runName: run });
      return result.ok ? (result as Result<never>) : failure(result);
    },
    close: () => host.close(),
  };
}
