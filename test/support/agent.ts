import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

/** The official MCP client. `call` gives a tool's data, of all its pages, and throws its error; `fail` gives the error that it expects. */
export async function connectAgent(mcp: string, token: string, run?: string) {
  const client = new Client({ name: 'paneldesk-tests', version: '1' });
  const headers = { Authorization: `Bearer ${token}`, ...(run && { 'Paneldesk-Run': run }) };
  await client.connect(new StreamableHTTPClientTransport(new URL(mcp), { requestInit: { headers } }));
  return { client, token, ...callsOf(client) };
}

/** Puts a long result together again from its pages, as a program would by the manual. */
export function joinPages(pages: any[]) {
  const { long_result, continued, ...whole } = structuredClone(pages[0]);
  let json = '';
  for (const { path, from, of, ...part } of pages.flatMap((page) => page.continued)) {
    const [holder, name] = [
      path.slice(0, -1).reduce((value: any, key: string) => (value[key] ??= []), whole),
      path.at(-1),
    ];
    if ('whole' in part) holder[name] = part.whole;
    else if ('items' in part) (holder[name] ??= []).push(...part.items);
    else if ('text_part' in part) holder[name] = (holder[name] ?? '') + part.text_part;
    else if ((json = json.slice(0, from) + part.json_part).length === of) holder[name] = JSON.parse(json);
  }
  return whole;
}

export function callsOf(client: Client) {
  async function readOn(first: any) {
    const { result, pages: count } = first.long_result;
    const pages = [first];
    while (pages.length < count) {
      const { content } = await client.callTool({ name: 'read_more', arguments: { result, page: pages.length + 1 } });
      pages.push(JSON.parse((content as any)[0].text));
    }
    return joinPages(pages);
  }
  async function attempt(name: string, args: Record<string, unknown> = {}) {
    const result = await client.callTool({ name, arguments: args });
    const text = (result.content as any)[0].text as string;
    const data = JSON.parse(text);
    return { isError: result.isError === true, data: data.long_result ? await readOn(data) : data, text };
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
