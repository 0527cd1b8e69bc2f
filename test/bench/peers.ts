import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Account, cachedFolder } from '../support/mariadb.ts';
import { stdioClient } from './wire.ts';

export const PEERS = ['mcp-remote@0.18.3', 'mcp-wordpress@3.3.35', '@bytebase/dbhub@2.1.0'];

export type Settings = 'defaults' | 'tuned';

function installed() {
  return cachedFolder(`peers-${PEERS.join('-').replaceAll(/[^\w.]+/g, '-')}`, async (folder) => {
    console.error(`  Installing ${PEERS.join(', ')} from npm.`);
    const flags = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'];
    execFileSync('npm', ['install', ...flags, ...PEERS], { stdio: ['ignore', 2, 2] });
  });
}

/** A peer sees only a scratch folder and the addresses that it is given. None of these reports or updates unasked. */
async function startPeer(folder: string, script: string, args: string[], env: Record<string, string> = {}) {
  const entry = join(await installed(), 'node_modules', script);
  return stdioClient({ command: process.execPath, args: [entry, ...args], env: { HOME: folder, ...env }, cwd: folder });
}

export function mcpRemote(folder: string, settings: Settings, url: string, token: string) {
  const tuning = settings === 'tuned' ? ['--no-oauth', '--transport', 'http-only', '--silent'] : [];
  const args = [url, '--header', 'Authorization: Bearer ${TOKEN}', ...tuning];
  return startPeer(folder, 'mcp-remote/dist/proxy.js', args, { TOKEN: token });
}

export function mcpWordPress(
  folder: string,
  settings: Settings,
  site: { url: string; user: string; password: string },
) {
  return startPeer(folder, 'mcp-wordpress/bin/mcp-wordpress.js', [], {
    WORDPRESS_SITE_URL: site.url,
    WORDPRESS_USERNAME: site.user,
    WORDPRESS_APP_PASSWORD: site.password,
    // Its documented switches for a site on this machine, and the folder that it may upload from.
    ALLOW_INSECURE_HTTP: 'true',
    ALLOW_PRIVATE_URLS: 'true',
    MCP_UPLOAD_BASE_DIR: folder,
    // As a desktop extension it starts without first trying the site.
    ...(settings === 'tuned' && { RATE_LIMIT: '6000000', NODE_ENV: 'dxt', LOG_LEVEL: 'error' }),
  });
}

export function dbHub(folder: string, settings: Settings, { user, password, host, port, name }: Account) {
  const file = join(folder, `dbhub-${settings}.toml`);
  const source = `[[sources]]\nid = "site"\ndsn = "mariadb://${user}:${password}@${host}:${port}/${name}"\n`;
  const cap = '[[tools]]\nname = "execute_sql"\nsource = "site"\nmax_rows = 500\n';
  writeFileSync(file, settings === 'tuned' ? source + cap : source);
  return startPeer(folder, '@bytebase/dbhub/dist/index.js', ['--transport', 'stdio', '--config', file]);
}
