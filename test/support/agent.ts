import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

/** The official MCP client. `call` gives a tool's data and throws its error; `fail` gives the error that it expects. */
export async function connectAgent(mcp: string, token: string, run?: string) {
  const client = new Client({ name: 'paneldesk-tests', version: '1' });
  const headers = { Authorization: `Bearer ${token}`, ...(run && { 'Paneldesk-Run': run }) };
  await client.connect(new StreamableHTTPClientTransport(new URL(mcp), { requestInit: { headers } }));
  return { client, token, ...callsOf(client) };
}

export function callsOf(client: Client) {
  async function attempt(name: string, args: Record<string, unknown> = {}) {
    const result = await client.callTool({ name, arguments: args });
    const text = (result.content as any)[0].text as string;
    return { isError: result.isError === true, data: JSON.parse(text), text };
  }
  return {
    attempt,
    async call(name: string, args?: Record<string, unknown>): Promise<any> {
      const { isError, data, text } = await attempt(name, args);
      if (isError) throw new Error(`${name} failed: ${text}`);
      return data;
    },
    async fail(name: string, args?: Record<string, unknown>): Promise<any> {
      const { isError, data, text } = await attempt(name, args);
      if (!isError) throw new Error(`${name} should have failed: ${text}`);
      return data;
    },
  };
}
