// Runs in the browser: a chat that shows a card through the official host bridge. `mcp` is the test's real client.
import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

/** What the MCP Apps specification allows a card that asks for nothing. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

const chat = window as any;
chat.opened = [];
chat.showCard = async (html: string, input: any, result: any, hostContext: any) => {
  const frame = document.body.appendChild(document.createElement('iframe'));
  frame.title = 'Card';
  frame.sandbox.add('allow-scripts');
  frame.style.cssText = 'width: 100%; border: 0';
  const abilities = { openLinks: {}, serverTools: {}, serverResources: {} };
  const bridge = (chat.bridge = new AppBridge(null, { name: 'chat', version: '1' }, abilities, { hostContext }));
  bridge.onreadresource = (params) => chat.mcp('readResource', params);
  bridge.oncalltool = (params) => chat.mcp('callTool', params);
  bridge.onopenlink = async ({ url }) => (chat.opened.push(url), {});
  bridge.addEventListener('sizechange', ({ height }) => (frame.style.height = `${height}px`));
  const isReady = new Promise((resolve) => bridge.addEventListener('initialized', resolve));
  await bridge.connect(new PostMessageTransport(frame.contentWindow!, frame.contentWindow!));
  frame.srcdoc = html.replace('<head>', `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`);
  await isReady;
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult(result);
};
