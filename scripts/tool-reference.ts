// Writes docs/reference/tools.md from the tools' declarations. A test fails when the page is out of date.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../server/common/json.ts';
import { CORE_TOOLS } from '../server/tools/catalogue.ts';
import { listingOf } from '../server/tools/listing.ts';
import type { Tool } from '../server/tools/tool.ts';
import { root } from './run.ts';

export const referenceFile = join(root, 'docs/reference/tools.md');

const EFFECTS: Record<Tool['effect'], string> = {
  read: 'Reads.',
  note: 'Never queued.',
  add: 'Writes, adding only.',
  change: 'Writes.',
};

const INTRODUCTION = `# Tools

Generated from the tools' declarations by \`node scripts/tool-reference.ts\`. Required inputs are bold.

An agent sees only the tools that it may call and that its site can do, and beside them the site's own tools. A result is one
block of JSON: the tool's data, or \`{error, code, extra}\`. [How writes work](writes.md) explains what a write answers.

Over MCP a result stays under 50,000 characters. A longer one has \`long_result: {result, page, pages, incomplete}\`, and what was left
out follows under \`continued\`, there and on the pages that \`read_more\` gives for an hour. Each entry has a \`path\`, and the \`whole\` value
or, with \`from\` and \`of\`, some \`items\`, a \`text_part\` or a \`json_part\`. A field that was not read to its end cannot be saved whole (\`read_in_part\`).

| Every tool also takes | For |
| --- | --- |
| \`__reason\` | A line that tells the reviewer why |
| \`__dry_run\` | Answers what would change, and changes nothing |
| \`__tool_call_id\` | A repeat of the same id in the same run gets the first result |
`;

function describeType(schema: JsonObject): string {
  if (Array.isArray(schema.enum)) return schema.enum.map((value) => `\`${value as string}\``).join(', ');
  if (Array.isArray(schema.anyOf)) return schema.anyOf.map((option) => describeType(option as JsonObject)).join(' or ');
  if (schema.properties) return `\`{${Object.keys(schema.properties).join(', ')}}\``;
  const most = (schema.maxItems ?? schema.maxLength ?? schema.maximum) as number | undefined;
  const type = schema.items
    ? `list of ${describeType(schema.items as JsonObject)}`
    : [schema.type ?? 'any'].flat().map(String).join(' or ');
  return most === undefined ? type : `${type} (${most} at most)`;
}

function describeTool(tool: Tool): string {
  const { properties, required = [] } = listingOf(tool).inputSchema as {
    properties?: Record<string, JsonObject>;
    required?: string[];
  };
  const inputs = Object.entries(properties ?? {})
    .filter(([name]) => !name.startsWith('__'))
    .map(
      ([name, schema]) => `- ${required.includes(name) ? `**\`${name}\`**` : `\`${name}\``}: ${describeType(schema)}`,
    );
  const grant = tool.needsSql ? ' Needs the SQL grant.' : '';
  return `## ${tool.name}\n\n${tool.description} *${EFFECTS[tool.effect]}${grant}*\n\n${inputs.join('\n')}\n`;
}

export function toolReference(): string {
  return [INTRODUCTION, ...CORE_TOOLS.map(describeTool)].join('\n');
}

if (import.meta.main) writeFileSync(referenceFile, toolReference());
