import { isObject, type Json, type JsonObject } from '../common/json.ts';
import { Problem } from '../common/problem.ts';
import type { SiteTool } from '../sites/contract/site.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { jsonObject } from './inputs.ts';
import { defineTool, type Tool, type ToolCall } from './tool.ts';

export function asData(result: Json | undefined): JsonObject {
  return isObject(result) ? result : { result };
}

/** A tool that Paneldesk knows nothing about. As a write it is queued whole, and run on approval. */
export function opaqueWriteTool(
  declaration: Pick<Tool, 'name' | 'description' | 'inputSchema'>,
  input: Tool<JsonObject>['input'],
  local: boolean,
): Tool {
  return defineTool({
    ...declaration,
    input,
    effect: 'change',
    plan: (given, planner) => Promise.resolve(void planner.call(declaration.name, given, { local })),
    answer: ([change]) => asData(change?.result.data),
  });
}

/** The site's word, or the admin's. */
export function isReadOnly(connection: Connection, tool: SiteTool): boolean {
  const marked = connection.preferences.readOnlyTools;
  return tool.readOnly || (Array.isArray(marked) && marked.includes(tool.name));
}

/** The site judges the values. A missing one can be seen here, before a person is asked to approve the call. */
export function withRequired({ required }: JsonObject): Tool<JsonObject>['input'] {
  return jsonObject.superRefine((input, context) => {
    for (const name of Array.isArray(required) ? required : []) {
      if (typeof name === 'string' && !(name in input))
        context.addIssue({ code: 'custom', path: [name], message: 'is required' });
    }
  });
}

export async function readFromSite(call: ToolCall, name: string, input: JsonObject): Promise<JsonObject> {
  call.services.writes.views(call.connection, call).ids.refuseIn(input, "a site tool's arguments");
  const data = await call.connection.callTool(name, input);
  if (data === undefined) throw new Problem('unknown_tool', `The site no longer offers ${name}.`);
  return asData(data);
}

export function siteTool(connection: Connection, tool: SiteTool): Tool {
  const { name, description, inputSchema } = tool;
  if (!isReadOnly(connection, tool))
    return opaqueWriteTool({ name, description, inputSchema }, withRequired(inputSchema), false);
  return defineTool({
    name,
    description,
    inputSchema,
    input: jsonObject,
    effect: 'read',
    run: (input, call) => readFromSite(call, name, input),
  });
}
