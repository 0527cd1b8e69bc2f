export function post(url: string, token: string, message: unknown) {
  const headers = { Authorization: `Bearer ${token}` };
  return fetch(url, { method: 'POST', headers, body: JSON.stringify(message) });
}

/** A tool's data, or the JSON-RPC error. */
export async function callTool(site: { url: string }, token: string, name: string, input: object = {}) {
  const message = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
  const { result, error } = await (await post(`${site.url}/system/mcp`, token, message)).json();
  return error ?? JSON.parse(result.content[0].text);
}
