import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse } from 'jsonc-parser';

export function readSettings(file: string) {
  return parse(readFileSync(file, 'utf8'));
}

/** Starts a server entry as an AI client would, and answers the names of its tools. */
export async function toolsThrough({ command, args, env }: any, userEnv: Record<string, string>) {
  const client = new Client({ name: 'test', version: '1' });
  try {
    await client.connect(new StdioClientTransport({ command, args, env: { ...userEnv, ...env } }));
    return (await client.listTools()).tools.map((tool) => tool.name);
  } finally {
    await client.close();
  }
}
