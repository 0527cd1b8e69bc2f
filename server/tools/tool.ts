import type { z } from 'zod';
import type { Caller } from '../agents/agent.ts';
import type { JsonObject } from '../common/json.ts';
import type { Access } from '../sites/contract/site.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { Change } from '../writes/model/change.ts';
import type { Planner } from '../writes/plan/planner.ts';
import type { ShownValues } from './long-results/long-results.ts';
import type { Services } from './services.ts';

export interface ToolCall extends Caller {
  services: Services;
  connection: Connection;
  dryRun: boolean;
  /** Only `read` in a dry run and for a read-only agent, which must leave no trace on the site. */
  access: Access;
  /** Aborts when the reply is due, or nobody waits for it any more. */
  signal: AbortSignal;
}

export type ToolImage = { mimeType: string; base64: string };

/** A result that also shows pictures. */
export class Illustrated {
  readonly data: object;
  readonly images: ToolImage[];

  constructor(data: object, images: ToolImage[]) {
    this.data = data;
    this.images = images;
  }
}

/** A result that holds a record's exact values, which a later save may be built on. */
export class Quoting {
  readonly data: object;
  readonly shown: ShownValues;

  constructor(data: object, shown: ShownValues) {
    this.data = data;
    this.shown = shown;
  }
}

interface Declaration<Input> {
  name: string;
  /** Short: every tool's description and input together must stay under 14 KB. */
  description: string;
  input: z.ZodType<Input>;
  /** Listed in place of `input`, for a tool that the site validates. */
  inputSchema?: JsonObject;
  /** Needs the agent's grant to use SQL. */
  needsSql?: boolean;
  /** Answers from the cache, so that the tool list does too. */
  available?(connection: Connection): boolean;
  /** Left out of the list, but still answered, with the reason why it cannot work here. */
  hidden?(connection: Connection): boolean;
}

export interface ReadTool<Input = unknown> extends Declaration<Input> {
  /** A `note` changes only Paneldesk's own data. It is never queued, and honours `dryRun` itself. */
  effect: 'read' | 'note';
  run(input: Input, call: ToolCall): object | Promise<object>;
}

export interface WriteTool<Input = unknown> extends Declaration<Input> {
  /** `add` only makes new things; `change` may overwrite or remove. */
  effect: 'add' | 'change';
  /** Adds changes to the planner, and may run more than once. What it returns joins every answer. */
  plan(input: Input, planner: Planner, call: ToolCall): Promise<JsonObject | void>;
  /** The tool's own data once it has run. The pipeline adds whatever went wrong or was not stored as asked. */
  answer(changes: Change[], input: Input, planned: JsonObject): JsonObject;
}

export type Tool<Input = unknown> = ReadTool<Input> | WriteTool<Input>;

export function writes(tool: Tool): tool is WriteTool {
  return tool.effect === 'add' || tool.effect === 'change';
}

export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool as Tool;
}
