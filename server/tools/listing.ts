import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import { type Tool, writes } from './tool.ts';

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: JsonObject & { type: 'object' };
  annotations: { readOnlyHint: boolean; destructiveHint: boolean };
}

/** Bounds that are there against abuse tell a model nothing, and every chat pays for the list's bytes. */
const UNLISTED_KEYWORDS = ['additionalProperties', 'propertyNames', 'pattern', 'minLength', 'minItems'];
const LARGEST_LISTED_BOUND = 10_000;

function trim(schema: Record<string, unknown>): void {
  for (const keyword of UNLISTED_KEYWORDS) delete schema[keyword];
  for (const bound of ['minimum', 'maximum'])
    if (Math.abs(Number(schema[bound])) > LARGEST_LISTED_BOUND) delete schema[bound];
  if (schema.maxLength === 100 || schema.maxLength === 200) delete schema.maxLength;
}

function inputSchemaOf(tool: Tool): JsonObject {
  if (tool.inputSchema) return tool.inputSchema;
  return z.toJSONSchema(tool.input, {
    io: 'input',
    unrepresentable: 'any',
    override: ({ jsonSchema }) => trim(jsonSchema),
  }) as JsonObject;
}

const listings = new WeakMap<Tool, ListedTool>();

export function listingOf(tool: Tool): ListedTool {
  const known = listings.get(tool);
  if (known) return known;
  // Some clients drop a tool whose schema declares its dialect.
  const { $schema, properties, ...schema } = inputSchemaOf(tool);
  const common = writes(tool) ? { __reason: { type: 'string' }, __dry_run: { type: 'boolean' } } : {};
  const listing: ListedTool = {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...schema, type: 'object', properties: { ...(properties as JsonObject | undefined), ...common } },
    annotations: { readOnlyHint: tool.effect === 'read', destructiveHint: tool.effect === 'change' },
  };
  listings.set(tool, listing);
  return listing;
}
