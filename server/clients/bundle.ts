import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { packageRoot, version } from '../common/layout.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { DataFolder } from './own-entries.ts';
import { entryName } from './server-entry.ts';

/** The built bridge, also when the server runs from source: Claude Desktop's own Node runs one plain file. */
const BRIDGE = join(packageRoot, 'dist/bridge.mjs');
const ICON = join(packageRoot, 'build/icon.png');

/** The token stays in the data folder, so that an installed extension follows the switch, and its file is no secret. */
function tokenFile(home: string, siteId: number): string {
  return join(home, 'extensions', `${siteId}.token`);
}

export function hasExtensionToken({ home, agents }: DataFolder, siteId: number): boolean {
  const file = tokenFile(home, siteId);
  return existsSync(file) && agents.holding(readFileSync(file, 'utf8')) !== undefined;
}

export function writeExtensionToken(home: string, siteId: number, token: string): void {
  const file = tokenFile(home, siteId);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, token, { mode: 0o600 });
}

function manifestFor(name: string, site: Connection, home: string): object {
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
        env: { PANELDESK_HOME: home, PANELDESK_TOKEN_FILE: tokenFile(home, site.id) },
      },
    },
    tools_generated: true,
    prompts_generated: true,
    compatibility: { runtimes: { node: '>=20.16.0' } },
  };
}

/** A Claude Desktop extension for one site. */
export async function makeBundle(home: string, site: Connection): Promise<{ fileName: string; base64: string }> {
  const { zipSync } = await import('fflate');
  const files = { 'bridge.mjs': readFileSync(BRIDGE), 'icon.png': readFileSync(ICON) };
  // Claude Desktop replaces an extension of the same name, which must happen only for the same site.
  const name = `${entryName(site)}-${site.id}`;
  const manifest = Buffer.from(JSON.stringify(manifestFor(name, site, home), null, 2));
  const bytes = zipSync({ 'manifest.json': manifest, ...files });
  return { fileName: `${entryName(site)}.mcpb`, base64: Buffer.from(bytes).toString('base64') };
}
