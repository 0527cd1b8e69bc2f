import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot, version } from '../common/layout.ts';
import type { Core } from '../core.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { addClientAgent } from './client-agent.ts';
import { assertInstalled, entryName } from './server-entry.ts';

/** The built bridge, also when the server runs from source: Claude Desktop's own Node runs one plain file. */
const BRIDGE = join(packageRoot, 'dist/bridge.mjs');
const ICON = join(packageRoot, 'build/icon.png');

function manifestFor(name: string, site: Connection, home: string, token: string): object {
  return {
    manifest_version: '0.3',
    name,
    display_name: `Paneldesk: ${site.name}`,
    version,
    description: `Work on ${site.name} through the Paneldesk app on this computer.`,
    author: { name: 'Paneldesk' },
    icon: 'icon.png',
    server: {
      type: 'node',
      entry_point: 'bridge.mjs',
      mcp_config: {
        command: 'node',
        args: ['${__dirname}/bridge.mjs'],
        env: { PANELDESK_HOME: home, PANELDESK_TOKEN: token },
      },
    },
    tools_generated: true,
    compatibility: { runtimes: { node: '>=20.16.0' } },
  };
}

/** A Claude Desktop extension for one site. Each has its own agent, so making another breaks none that is installed. */
export async function makeBundle(core: Core, site: Connection): Promise<{ fileName: string; base64: string }> {
  assertInstalled(process.execPath);
  const { zipSync } = await import('fflate');
  const files = { 'bridge.mjs': readFileSync(BRIDGE), 'icon.png': readFileSync(ICON) };
  // Claude Desktop replaces an extension of the same name, which must happen only for the same site.
  const name = `${entryName(site)}-${site.id}`;
  const token = addClientAgent(core, site, 'bundle', 'Claude Desktop extension');
  const manifest = Buffer.from(JSON.stringify(manifestFor(name, site, core.home, token), null, 2));
  const bytes = zipSync({ 'manifest.json': manifest, ...files });
  return { fileName: `${entryName(site)}.mcpb`, base64: Buffer.from(bytes).toString('base64') };
}
