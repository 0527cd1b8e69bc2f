import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function scratchFolder(label = 'test') {
  // The temporary folder is behind a link on macOS, and may have a shortened name on Windows.
  const path = mkdtempSync(join(realpathSync.native(tmpdir()), `paneldesk-${label}-`));
  return { path, remove: () => rmSync(path, { recursive: true, force: true, maxRetries: 5 }) };
}

/** Answers the port, once the server listens on it. */
export async function listenOnLoopback(server: Server, port = 0) {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

export async function freePort() {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), 'close');
  return port;
}
