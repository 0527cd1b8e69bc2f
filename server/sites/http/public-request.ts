import ipaddr from 'ipaddr.js';
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { get as getHttp, type IncomingMessage } from 'node:http';
import { get as getHttps } from 'node:https';
import { isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { trustingContext } from '../../common/network/authorities.ts';
import { Problem } from '../../common/problem.ts';
import { proxyFor } from '../../common/network/choose-proxy.ts';
import { openTunnel } from '../../common/network/through-proxy.ts';
import { MAX_REDIRECTS } from './redirects.ts';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

export type PublicRequest = {
  /** Names or addresses, with or without a port, that may be private. */
  allowedHosts: string[];
  method?: 'GET' | 'HEAD';
  signal?: AbortSignal;
  /** How long the other side may stay silent. */
  idleMs?: number;
  headers?: Record<string, string>;
  resolve?: (host: string) => Promise<LookupAddress[]>;
};

export function isPublicAddress(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
}

/** A site's own host may be private, but not on another port. */
export function ownHosts({ hostname, port }: URL): string[] {
  return (port ? [port] : [80, 443]).map((one) => `${hostname}:${one}`);
}

export function isAllowed(url: URL, allowedHosts: string[]): boolean {
  const withPort = `${url.hostname}:${url.port || (url.protocol === 'https:' ? 443 : 80)}`;
  return allowedHosts.some((host) => [url.hostname, withPort].includes(host.trim().toLowerCase()));
}

function parse(address: string, base?: URL): URL {
  const url = URL.parse(address, base);
  if (url && /^https?:$/.test(url.protocol) && !url.username && !url.password) return url;
  throw new Problem('bad_url', 'The url must start with http:// or https://, and hold no user name or password.');
}

/** The addresses that a connection to the URL may use. It refuses before any connection is made. */
async function vettedAddresses(url: URL, options: PublicRequest): Promise<LookupAddress[]> {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const resolve = options.resolve ?? ((name: string) => lookup(name, { all: true }));
  const addresses = isIP(host) ? [{ address: host, family: isIP(host) }] : await resolve(host);
  if (isAllowed(url, options.allowedHosts) || addresses.every(({ address }) => isPublicAddress(address))) {
    return addresses;
  }
  throw new Problem(
    'url_not_public',
    `${url.host} is on this computer or a private network, so nothing was fetched. Use a public address, or ask the admin to allow that host in the settings of Paneldesk.`,
    { host: url.host },
  );
}

/** The proxy is told the address that was checked, and not the name, which it might resolve to another. */
async function socketByProxy(url: URL, addresses: LookupAddress[]): Promise<Socket | undefined> {
  const proxy = await proxyFor(url);
  const { address } = addresses.find(({ family }) => family === 4) ?? addresses[0]!;
  const isSecure = url.protocol === 'https:';
  const socket = proxy && (await openTunnel(proxy, address, Number(url.port) || (isSecure ? 443 : 80)));
  if (!socket || !isSecure) return socket;
  const host = url.hostname.replaceAll(/[[\]]/g, '');
  return connectSecurely({ socket, host, servername: isIP(host) ? undefined : host, secureContext: trustingContext() });
}

/** One request, with no login and no redirect followed. Throws as {@link openPublicUrl} does. */
export async function requestPublicUrl(address: URL, options: PublicRequest): Promise<IncomingMessage> {
  const url = parse(address.href);
  const addresses = await vettedAddresses(url, options);
  // The connection gets the very addresses that were checked, so a second DNS answer cannot differ.
  const pinned: LookupFunction = (_host, { all }, answer) =>
    all ? answer(null, addresses) : answer(null, addresses[0]?.address ?? '', addresses[0]?.family);
  const socket = await socketByProxy(url, addresses);
  const route = socket
    ? { createConnection: () => socket, defaultPort: url.protocol === 'https:' ? 443 : 80 }
    : { agent: false, lookup: pinned };
  const settings = {
    ...route,
    method: options.method,
    signal: options.signal,
    timeout: options.idleMs,
    headers: { 'user-agent': 'Paneldesk', ...options.headers },
  };
  return new Promise((resolve, reject) => {
    const isSecure = url.protocol === 'https:';
    const trust = isSecure && { secureContext: trustingContext() };
    const sent = (isSecure ? getHttps : getHttp)(url, { ...settings, ...trust }, resolve).on('error', reject);
    const giveUp = (): void => void sent.destroy(Object.assign(new Error('No answer'), { code: 'ETIMEDOUT' }));
    if (options.idleMs) sent.setTimeout(options.idleMs, giveUp);
  });
}

/**
 * Asks for an address with no login, and follows its redirects, each under the same rules. The caller destroys the response.
 * Throws a `Problem` for an address that the rules refuse, and the network's own error otherwise.
 */
export async function openPublicUrl(
  address: string,
  options: PublicRequest,
): Promise<{ url: URL; response: IncomingMessage }> {
  let url = parse(address);
  for (let redirects = 0; ; redirects++) {
    const response = await requestPublicUrl(url, options);
    const { statusCode = 0, headers } = response;
    if (statusCode < 300 || statusCode >= 400 || !headers.location || redirects === MAX_REDIRECTS)
      return { url, response };
    response.destroy();
    url = parse(headers.location, url);
  }
}
