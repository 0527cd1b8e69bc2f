import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Dispatcher, buildConnector } from 'undici';
import { trustingContext } from '../../common/network/authorities.ts';
import { asUnavailable, toProblem } from '../../common/problem.ts';
import { proxyFor } from '../../common/network/choose-proxy.ts';
import { dialProxy, openTunnel, proxyHeaders } from '../../common/network/through-proxy.ts';
import { isThisMachine } from '../../common/network/this-machine.ts';
import type { SendGuard } from '../contract/operation.ts';

export type OpenStream = (host: string, port: number) => Promise<Duplex>;

/** Passed as a request's `opaque`. Until `started`, not a byte of the request has left this machine. */
export type Progress = { started: boolean; guard?: SendGuard };

const CONNECT_TIMEOUT_MS = 10_000;
/**
 * Under the five seconds after which Apache drops an idle connection. A write sent into a connection that the other
 * side has dropped cannot be told from one that ran, so connections are given up first.
 */
const IDLE_MS = 4000;

const noteStart: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) => {
  const start = handler.onRequestStart?.bind(handler);
  handler.onRequestStart = (controller, context) => {
    start?.(controller, context);
    if (controller.aborted) return;
    const progress = (options as Dispatcher.RequestOptions<Progress>).opaque!;
    try {
      // Only now, since getting a lane and a connection can take many seconds.
      progress.guard?.();
      progress.started = true;
    } catch (error) {
      controller.abort(asUnavailable(toProblem(error)));
    }
  };
  return dispatch(options, handler);
};

function connectThrough(openStream: OpenStream, secure: buildConnector.connector): buildConnector.connector {
  return (options, callback) => {
    const isSecure = options.protocol === 'https:';
    openStream(options.hostname, Number(options.port) || (isSecure ? 443 : 80)).then(
      (stream) => {
        if (isSecure) secure({ ...options, httpSocket: stream as Socket }, callback);
        else callback(null, stream as Socket);
      },
      (error: Error) => callback(error, null),
    );
  };
}

/** A proxy tunnels https, and is itself sent each plain request. */
function connectByProxy(direct: buildConnector.connector): buildConnector.connector {
  return (options, callback) => {
    const through = (proxy: URL): OpenStream =>
      options.protocol === 'https:' ? (host, port) => openTunnel(proxy, host, port) : () => dialProxy(proxy);
    proxyFor(new URL(`${options.protocol}//${options.host}`)).then(
      (proxy) => (proxy ? connectThrough(through(proxy), direct) : direct)(options, callback),
      (error: Error) => callback(error, null),
    );
  };
}

/** A plain request that goes to a proxy names its whole address. */
const addressToProxy: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) => {
  const url = new URL(options.origin!);
  if (url.protocol === 'https:' || isThisMachine(url.hostname)) return dispatch(options, handler);
  const forwarded = (proxy: URL): Dispatcher.DispatchOptions => ({
    ...options,
    path: url.origin + options.path,
    headers: { ...(options.headers as Record<string, string>), ...proxyHeaders(proxy) },
  });
  void proxyFor(url)
    // Connecting meets the same failure, and reports it.
    .catch(() => undefined)
    .then((proxy) => dispatch(proxy ? forwarded(proxy) : options, handler));
  return true;
};

export async function createDispatcher(openStream?: OpenStream): Promise<Dispatcher> {
  const { Agent, buildConnector, interceptors } = await import('undici');
  const settings = { timeout: CONNECT_TIMEOUT_MS, allowH2: false };
  const plain = buildConnector(settings);
  let secure: buildConnector.connector | undefined;
  const direct: buildConnector.connector = (options, callback) => {
    if (options.protocol !== 'https:') return plain(options, callback);
    secure ??= buildConnector({ ...settings, secureContext: trustingContext() });
    return secure(options, callback);
  };
  return new Agent({
    connect: openStream ? connectThrough(openStream, direct) : connectByProxy(direct),
    allowH2: false,
    keepAliveTimeout: IDLE_MS,
    keepAliveMaxTimeout: IDLE_MS,
  }).compose(
    ...(openStream ? [] : [addressToProxy]),
    noteStart,
    interceptors.decompress({ skipErrorResponses: false }),
  );
}
