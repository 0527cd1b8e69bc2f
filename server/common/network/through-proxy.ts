import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { connect, type Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { connect as connectSecurely } from 'node:tls';
import { trustingContext } from './authorities.ts';
import { SiteUnavailable } from '../problem.ts';

const TIME_LIMIT_MS = 10_000;

export function proxyHeaders({ username, password }: URL): Record<string, string> {
  if (!username) return {};
  return { 'proxy-authorization': `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}` };
}

export function proxyWantsLogin(): SiteUnavailable {
  return new SiteUnavailable(
    'proxy_login',
    "Your network's proxy asks for a login. Ask whoever runs the network to let Paneldesk through, or to set HTTPS_PROXY to http://user:password@proxy:port.",
  );
}

function unreachable({ host: proxy }: URL): SiteUnavailable {
  const message = `This computer is set to use the proxy ${proxy}, which does not answer. Connect to your office's network or VPN, or turn the proxy off.`;
  return new SiteUnavailable('proxy_unreachable', message, { proxy });
}

export async function dialProxy(proxy: URL): Promise<Socket> {
  const isSecure = proxy.protocol === 'https:';
  const place = { host: proxy.hostname.replaceAll(/[[\]]/g, ''), port: Number(proxy.port) || (isSecure ? 443 : 80) };
  const socket = isSecure ? connectSecurely({ ...place, secureContext: trustingContext() }) : connect(place);
  try {
    await once(socket, isSecure ? 'secureConnect' : 'connect', { signal: AbortSignal.timeout(TIME_LIMIT_MS) });
    return socket.setNoDelay();
  } catch {
    socket.destroy();
    throw unreachable(proxy);
  }
}

/** A stream to `host`, inside which TLS runs from end to end. */
export async function openTunnel(proxy: URL, host: string, port: number): Promise<Socket> {
  const socket = await dialProxy(proxy);
  const path = `${/^[^[].*:|^:/.test(host) ? `[${host}]` : host}:${port}`;
  const headers = { host: path, ...proxyHeaders(proxy) };
  const asking = request({ method: 'CONNECT', path, headers, createConnection: () => socket }).end();
  const [answer] = (await once(asking, 'connect', { signal: AbortSignal.timeout(TIME_LIMIT_MS) }).catch(() => [])) as [
    IncomingMessage?,
  ];
  if (answer?.statusCode === 200) return socket;
  asking.on('error', () => undefined);
  socket.destroy();
  if (!answer) throw unreachable(proxy);
  if (answer.statusCode === 407) throw proxyWantsLogin();
  throw new SiteUnavailable(
    'proxy_refused',
    `The proxy ${proxy.host} did not connect Paneldesk to ${host} (status ${answer.statusCode}). Check the address and that the site is up, then ask whoever runs your network.`,
    { proxy: proxy.host, host, status: answer.statusCode },
  );
}
