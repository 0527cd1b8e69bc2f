import { SiteUnavailable } from '../problem.ts';
import { isThisMachine } from './this-machine.ts';
import { MINUTE } from '../time.ts';
import { type ProxySettings, readSystemSettings } from './system-proxy.ts';

export const PROXY_VARIABLES = ['https_proxy', 'http_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);

/** Answers as a proxy script does: `PROXY host:port; DIRECT`. */
type ScriptResolver = (address: string) => Promise<string>;

let resolveByScript: ScriptResolver | undefined;
let system: { settings: Promise<ProxySettings | undefined>; at: number } | undefined;

/** The desktop app has Chromium's resolver, which also follows an office's proxy script. */
export function useProxyResolver(resolver: ScriptResolver | undefined): void {
  resolveByScript = resolver;
}

const variable = (name: string): string | undefined =>
  process.env[name] || process.env[name.toUpperCase()] || undefined;

/** `example.com` and `.example.com` both cover the hosts under it. `<local>` is any name without a dot. */
function covers(entry: string, { hostname, host }: URL): boolean {
  const pattern = entry
    .trim()
    .toLowerCase()
    .replace(/^\*?\./, '');
  if (pattern === '<local>') return !hostname.includes('.');
  const expression = new RegExp(String.raw`(^|\.)${RegExp.escape(pattern).replaceAll(String.raw`\*`, '.*')}$`);
  return pattern !== '' && (expression.test(hostname) || expression.test(host));
}

function pickFrom(settings: ProxySettings | undefined, url: URL): string | undefined {
  if (settings?.bypass.some((entry) => covers(entry, url))) return undefined;
  return url.protocol === 'https:' ? settings?.https : settings?.http;
}

async function proxyAddress(url: URL): Promise<string | undefined> {
  const [http, https, bypass] = [
    variable('http_proxy'),
    variable('https_proxy'),
    variable('no_proxy')?.split(/[\s,]+/) ?? [],
  ];
  if (http || https) return pickFrom({ http, https: https ?? http, bypass }, url);
  if (bypass.some((entry) => covers(entry, url))) return undefined;
  if (resolveByScript) {
    const [, kind, server] = /^\s*(PROXY|HTTPS) ([^;\s]+)/.exec(await resolveByScript(url.origin)) ?? [];
    return server && `${kind === 'HTTPS' ? 'https' : 'http'}://${server}`;
  }
  // A laptop comes to the office and leaves it.
  if (!system || Math.abs(Date.now() - system.at) > MINUTE) system = { settings: readSystemSettings(), at: Date.now() };
  return pickFrom(await system.settings, url);
}

/** The environment's proxy, or else the system's. This computer's own addresses never have one. */
export async function proxyFor(url: URL): Promise<URL | undefined> {
  if (isThisMachine(url.hostname) || process.env.PANELDESK_PROXY === 'off') return undefined;
  const address = await proxyAddress(url);
  if (!address) return undefined;
  const proxy = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (proxy && /^https?:$/.test(proxy.protocol)) return proxy;
  // Not quoted, since it may hold a password.
  const message =
    "This computer's proxy is not an http:// or https:// address, so Paneldesk cannot use it. Ask whoever runs your network.";
  throw new SiteUnavailable('proxy_unusable', message);
}
