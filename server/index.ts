// The package's in-process API. Its types are all declared here, so that using it needs no other package's types.
import { z } from 'zod';
import type { Agent } from './agents/agent.ts';
import type { Json, JsonObject } from './common/json.ts';
import { Problem } from './common/problem.ts';
import { invalidInput } from './common/input/validate.ts';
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
  /** Calls a tool as the agent with this token, under the same rules as over MCP. `run` names the run; after `signal` aborts, what has not left is not sent. */
  call<Data = Record<string, unknown>>(
    token: string,
    tool: string,
    input?: Record<string, unknown>,
    options?: { run?: string; signal?: AbortSignal },
  ): Promise<Result<Data>>;
  close(): Promise<void>;
}

function failure({ error, code, extra }: ReturnType<typeof problemOf>): Result<never> {
  return { ok: false, error, code, extra: extra ?? null };
}

async function resultOf<Data>(work: () => Promise<Data>): Promise<Result<Data>> {
  try {
    return { ok: true, data: await work() };
  } catch (error) {
    return failure(problemOf(error));
  }
}

/** What the same value would be over MCP, except that a number which JSON would turn into null is refused. */
function asJson(value: unknown): Json {
  const text = JSON.stringify(value ?? {}, (key, item: unknown) => {
    if (typeof item !== 'bigint' && (typeof item !== 'number' || Number.isFinite(item))) return item;
    throw new Problem('invalid_input', `"${key}" is a number that JSON cannot hold (${item}). Give it as text.`);
  });
  return JSON.parse(text) as Json;
}

/** Callers in plain JavaScript have no compiler to tell them, and a misspelt limit must not be read as no limit. */
function requireShape(shape: Record<string, z.ZodType>, given: unknown, what: string): void {
  const { error } = z.strictObject(shape).safeParse(given);
  if (error) throw invalidInput(error, what, Object.keys(shape));
}

const any = z.unknown().optional();
const AGENT_SHAPE = { name: any, site: any, mode: any, allowedTools: any, sql: any } satisfies Record<
  keyof NewAgent,
  unknown
>;
const TOOL_SHAPE = {
  name: z.string(),
  description: z.string(),
  inputSchema: any,
  write: z.boolean().optional(),
  run: z.function(),
} satisfies Record<keyof OwnTool, unknown>;

function addTool(core: Core, tool: OwnTool<unknown>): void {
  requireShape(TOOL_SHAPE, tool, 'The tool');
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
  let isOpen = true;
  void host.closed.then(() => (isOpen = false));
  const requireOpen = (): void => {
    if (!isOpen) throw new Problem('not_running', 'This Paneldesk has been closed. Open it again with openPaneldesk.');
  };
  const agentWith = (agentToken: unknown): Agent => {
    requireOpen();
    const agent = typeof agentToken === 'string' && core.agents.authenticate(agentToken);
    if (agent) return agent;
    throw new Problem('bad_token', 'The token is unknown, revoked or expired. Make one with addAgent.');
  };
  return {
    ui,
    mcp,
    token,
    addSite: (file) =>
      resultOf(() => {
        requireOpen();
        return api.sites.add.mutate({ file });
      }),
    addAgent: (agent) =>
      resultOf(() => {
        requireOpen();
        requireShape(AGENT_SHAPE, agent, 'The agent');
        return api.agents.add.mutate(agent);
      }),
    addTool: (tool) => addTool(core, tool),
    listTools(agentToken) {
      try {
        return { ok: true, data: core.toolbox.list(agentWith(agentToken)) };
      } catch (error) {
        return failure(problemOf(error));
      }
    },
    async call(agentToken, tool = '', input, { run, signal } = {}) {
      const origin = { address: 'in process', runName: run, cancelled: signal };
      const called = await resultOf(() => core.toolbox.call(agentWith(agentToken), tool, asJson(input), origin));
      if (!called.ok) return called;
      return called.data.ok ? (called.data as Result<never>) : failure(called.data);
    },
    close() {
      isOpen = false;
      return host.close();
    },
  };
}
