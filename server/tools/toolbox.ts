import { z } from 'zod';
import type { CallOutcome } from '../agents/activity.ts';
import { type Agent, allowsTool } from '../agents/agent.ts';
import { runNameOf } from '../agents/runs.ts';
import { refuseDeepNesting } from '../common/input/bounded-json.ts';
import { isObject, type JsonObject } from '../common/json.ts';
import { Problem, type ProblemData, toProblem } from '../common/problem.ts';
import { nearest } from '../common/input/suggest.ts';
import { SECOND } from '../common/time.ts';
import { invalidInput } from '../common/input/validate.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { CallLimits } from './calls/call-limits.ts';
import { CORE_TOOLS } from './catalogue.ts';
import { flag } from './inputs.ts';
import { type ListedTool, listingOf } from './listing.ts';
import type { ShownValues } from './long-results/long-results.ts';
import type { Services } from './services.ts';
import { siteTool } from './site-tools.ts';
import { Illustrated, Quoting, type Tool, type ToolCall, type ToolImage, writes } from './tool.ts';
import { WriteCalls, type WriteRequest } from './calls/write-calls.ts';

/** Clients give up after a minute. Work is told to wrap up at this limit, and is cut off a tenth later. */
const REPLY_LIMIT = 48 * SECOND;

/** WIZZO's SEO tools and products, which a tool of the same name here would hide. */
const SITE_PREFIX = /^(seo|kama|poosh|seok)_/;

export type ToolResult = { ok: true; data: object; images?: ToolImage[] } | ({ ok: false } & ProblemData);

export interface CallOrigin {
  /** Where the call came from, for the log. */
  address: string;
  runName?: string;
  /** Aborts when the caller cancels the call, or goes away. */
  cancelled?: AbortSignal;
  /** A chat, unlike a program in this process, takes a long result in pages. */
  isChat?: boolean;
}

/** The code of a result for a tool that does not exist for this agent. */
export const NO_SUCH_TOOL = 'no_such_tool';

const commonArguments = z.object({
  __dry_run: flag.nullish(),
  __tool_call_id: z.union([z.string().max(500), z.number().transform(String)]).nullish(),
  __reason: z.string().nullish(),
});

function outcomeOf(result: ToolResult): CallOutcome {
  if (!result.ok) return result.code === NO_SUCH_TOOL ? 'refused' : 'error';
  return 'dry_run' in result.data ? 'dry_run' : 'queued_for_approval' in result.data ? 'queued' : 'ok';
}

/** Every tool call goes through here: permission, validation, limits, the wording of errors and the log. */
export class Toolbox {
  readonly #services: Services;
  readonly #replyLimit: number;
  readonly #writeCalls: WriteCalls;
  readonly #limits = new CallLimits();
  readonly #own = new Map(CORE_TOOLS.map((tool) => [tool.name, tool]));
  readonly #siteTools = new WeakMap<Connection, { capabilities: unknown; preferences: unknown; tools: Tool[] }>();

  constructor(services: Services, replyLimit = REPLY_LIMIT) {
    this.#services = services;
    this.#replyLimit = replyLimit;
    this.#writeCalls = new WriteCalls(services);
  }

  add(tool: Tool): void {
    if (!/^[\w-]{1,64}$/.test(tool.name) || this.#own.has(tool.name) || SITE_PREFIX.test(tool.name)) {
      throw new Problem(
        'tool_name_taken',
        `"${tool.name}" is reserved, taken or not a valid name. Use letters, digits and _, and pick another.`,
      );
    }
    this.#own.set(tool.name, tool);
  }

  /** Paneldesk's own, whether or not this site can do them, and the site's. */
  known(connection: Connection): Tool[] {
    const { capabilities, preferences } = connection;
    let cached = this.#siteTools.get(connection);
    if (!cached || cached.capabilities !== capabilities || cached.preferences !== preferences) {
      cached = {
        capabilities,
        preferences,
        tools: (capabilities?.tools ?? []).map((tool) => siteTool(connection, tool)),
      };
      this.#siteTools.set(connection, cached);
    }
    return [...this.#own.values(), ...cached.tools.filter((tool) => !this.#own.has(tool.name))];
  }

  /** From the cache, so also while the site is down. */
  list(agent: Agent): ListedTool[] {
    const connection = this.#services.sites.get(agent.siteId);
    connection.keepCapabilitiesFresh();
    return this.known(connection)
      .filter((tool) => this.#refusal(agent, connection, tool) === undefined && !tool.hidden?.(connection))
      .map(listingOf);
  }

  async call(agent: Agent, name: string, given: unknown, origin: CallOrigin): Promise<ToolResult> {
    const started = performance.now();
    let input: unknown;
    let result: ToolResult;
    let writeId: number | undefined;
    let shown: ShownValues | undefined;
    const onWrite = (id: number): void => void (writeId = id);
    try {
      refuseDeepNesting(given);
      input = given;
      const data = await this.#inTime(agent, (due) =>
        this.#dispatch(agent, name, given ?? {}, origin, { due, onWrite }),
      );
      if (data instanceof Quoting) shown = data.shown;
      const images = data instanceof Illustrated ? data.images : undefined;
      result = { ok: true, data: data instanceof Illustrated || data instanceof Quoting ? data.data : data };
      if (images) result.images = images;
    } catch (error) {
      if (!(error instanceof Problem)) this.#services.log.fault(`calling ${name.slice(0, 100)}`, error);
      result = { ok: false, ...toProblem(error).toJSON() };
    }
    try {
      const details = {
        outcome: outcomeOf(result),
        error: result.ok ? undefined : result.error,
        code: result.ok ? undefined : result.code,
        milliseconds: performance.now() - started,
      };
      this.#services.activity.record({
        agentId: agent.id,
        tool: name,
        input,
        address: origin.address,
        writeId,
        ...details,
      });
    } catch (error) {
      // The call has run, so its result must reach the agent even when the log cannot take it.
      this.#services.log.fault('logging a call', error);
    }
    return origin.isChat ? this.#firstPage(agent, origin, result, shown) : result;
  }

  #firstPage(agent: Agent, { runName }: CallOrigin, result: ToolResult, shown?: ShownValues): ToolResult {
    const { longResults } = this.#services;
    const reader = { agentId: agent.id, name: runNameOf(runName) };
    if (result.ok) return { ...result, data: longResults.firstPage(reader, result.data, shown) };
    const { ok, ...problem } = result;
    return { ok, ...longResults.problem(reader, problem) };
  }

  #refusal(agent: Agent, connection: Connection, tool: Tool): string | undefined {
    if (!allowsTool(agent, tool.name))
      return 'is not allowed for this agent. The admin can allow it under AI apps in Paneldesk';
    if (tool.needsSql && !agent.sql) return 'needs the SQL grant. The admin can give it under AI apps in Paneldesk';
    if (writes(tool) && agent.mode === 'read_only')
      return 'writes, and this agent is read-only. The admin can change that under AI apps in Paneldesk';
    return tool.available?.(connection) === false
      ? 'is not available on this site. Use a tool from tools/list'
      : undefined;
  }

  async #inTime(agent: Agent, work: (signal: AbortSignal) => Promise<object>): Promise<object> {
    const release = this.#limits.admit(agent.id);
    const due = new AbortController();
    const overdue = Promise.withResolvers<never>();
    let timer = setTimeout(() => {
      due.abort();
      const problem = new Problem(
        'too_slow',
        'The site did not answer in time, and nothing was written. Try again, or ask for less at once.',
      );
      timer = setTimeout(() => overdue.reject(problem), this.#replyLimit / 10);
    }, this.#replyLimit);
    try {
      return await Promise.race([work(due.signal), overdue.promise]);
    } finally {
      clearTimeout(timer);
      release();
    }
  }

  async #dispatch(
    agent: Agent,
    name: string,
    given: unknown,
    { runName, cancelled }: CallOrigin,
    { due, onWrite }: Pick<WriteRequest, 'due' | 'onWrite'>,
  ): Promise<object> {
    const services = this.#services;
    const connection = services.sites.get(agent.siteId);
    const tool = this.#own.get(name) ?? this.known(connection).find((known) => known.name === name);
    const refusal = tool && this.#refusal(agent, connection, tool);
    if (refusal) throw new Problem(NO_SUCH_TOOL, `${name} ${refusal}.`);
    if (!tool) {
      const guess = nearest(
        name,
        this.list(agent).map((listed) => listed.name),
      );
      throw new Problem(
        NO_SUCH_TOOL,
        `There is no tool "${name.slice(0, 100)}". ${guess ? `Did you mean ${guess}?` : 'Use one from tools/list.'}`,
      );
    }
    if (!isObject(given)) throw new Problem('invalid_input', 'The arguments must be a JSON object.');

    const { __dry_run, __tool_call_id, __reason, ...rest } = given;
    const common = commonArguments.safeParse({ __dry_run, __tool_call_id, __reason });
    if (!common.success) throw invalidInput(common.error, `The input of ${name}`);
    // Many clients send null for what they leave out. For `value`, and for a site's own tools, null is a value.
    const own: JsonObject = tool.inputSchema
      ? rest
      : Object.fromEntries(Object.entries(rest).filter(([key, value]) => value !== null || key === 'value'));
    const parsed = tool.input.safeParse(own);
    if (!parsed.success)
      throw invalidInput(
        parsed.error,
        `The input of ${name}`,
        Object.keys(listingOf(tool).inputSchema.properties ?? {}),
      );

    const dryRun = common.data.__dry_run ?? false;
    const run = services.runs.enter(agent.id, runName);
    const call: ToolCall = {
      services,
      connection,
      agent,
      run,
      dryRun,
      access: dryRun || agent.mode === 'read_only' ? 'read' : 'write',
      signal: cancelled ? AbortSignal.any([due, cancelled]) : due,
    };
    if (writes(tool)) {
      services.longResults.refuseCopiedPart(run, own);
      const [callId, reason] = [
        common.data.__tool_call_id || undefined,
        common.data.__reason?.trim().slice(0, 1000).toWellFormed() || undefined,
      ];
      return this.#writeCalls.run(
        { tool, input: parsed.data, arguments: own, callId, reason, due, cancelled, onWrite },
        call,
      );
    }
    const data = await tool.run(parsed.data, call);
    return dryRun && tool.effect === 'note' ? { dry_run: true, ...data } : data;
  }
}
