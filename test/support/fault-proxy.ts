import { Agent, type IncomingHttpHeaders, type OutgoingHttpHeaders, createServer, request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { listenOnLoopback } from './scratch.ts';

export type SeenRequest = { method: string; url: string; headers: IncomingHttpHeaders; body: Buffer };
type Answer = { status: number; headers: OutgoingHttpHeaders; body: Buffer | string; cutHalfway?: boolean };

/** Stands between the client and `forward`, which asks the real site. Answering 'cut' resets the connection. */
export type Fault = (
  seen: SeenRequest,
  forward: (changed?: SeenRequest) => Promise<Answer>,
) => Answer | 'cut' | Promise<Answer | 'cut'>;

type Rule = { fault: Fault; when?: (seen: SeenRequest) => boolean; times?: number };

const HOP_HEADERS = ['connection', 'keep-alive', 'transfer-encoding', 'content-length'];
const withoutHeaders = <Headers extends object>(headers: Headers, names: string[]) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name))) as Headers;

const page = (status: number, title: string, headers: OutgoingHttpHeaders = {}): Answer => ({
  status,
  headers: { 'content-type': 'text/html', ...headers },
  body: `<!DOCTYPE html><html><head><title>${title}</title></head><body><h1>${title}</h1></body></html>`,
});

const prefixed =
  (prefix: string): Fault =>
  async (seen, forward) => {
    const answer = await forward({ ...seen, headers: withoutHeaders(seen.headers, ['accept-encoding']) });
    if (!String(answer.headers['content-type']).includes('json')) return answer;
    return { ...answer, body: Buffer.concat([Buffer.from(prefix), Buffer.from(answer.body)]) };
  };

/** "Before" faults never reach the site; "after" faults let it do the work first. */
export const faults = {
  cutBefore: (): Fault => () => 'cut',
  cutAfter: (): Fault => (_seen, forward) => forward().then(() => 'cut' as const),
  resetMidReply: (): Fault => async (_seen, forward) => ({ ...(await forward()), cutHalfway: true }),
  hangBefore: (): Fault => () => new Promise(() => {}),
  tooManyRequests:
    (seconds = 1): Fault =>
    () =>
      page(429, 'Too Many Requests', { 'retry-after': String(seconds) }),
  badGatewayBefore: (): Fault => () => page(502, '502 Bad Gateway'),
  badGatewayAfter: (): Fault => (_seen, forward) => forward().then(() => page(502, '502 Bad Gateway')),
  maintenance: (): Fault => () => page(503, 'Briefly unavailable for scheduled maintenance', { 'retry-after': '600' }),
  firewall: (): Fault => () => page(403, 'Access denied by the website firewall'),
  /** Any page, such as a "coming soon" one with status 200. */
  page:
    (status: number, title: string): Fault =>
    () =>
      page(status, title),
  byteOrderMark: () => prefixed('\uFEFF'),
  phpNotice: () =>
    prefixed('<br />\n<b>Notice</b>:  Undefined index: ["id"] in <b>/srv/www/plugin.php</b> on line <b>7</b><br />\n'),
  dropAuthorization: (): Fault => (seen, forward) =>
    forward({ ...seen, headers: withoutHeaders(seen.headers, ['authorization']) }),
  blockPutAndDelete: (): Fault => (seen, forward) =>
    ['PUT', 'PATCH', 'DELETE'].includes(seen.method) ? page(405, '405 Not Allowed') : forward(),
  /** Keeps every successful GET for ever by its address, whatever the headers ask. */
  cache: (): Fault => {
    const kept = new Map<string, Answer>();
    return async (seen, forward) => {
      if (seen.method !== 'GET') return forward();
      const answer = kept.get(seen.url) ?? (await forward());
      if (answer.status === 200) kept.set(seen.url, answer);
      return answer;
    };
  },
  redirectTo:
    (origin: string, status = 301): Fault =>
    (seen) =>
      page(status, 'Moved', { location: origin + seen.url }),
  /** The site sees a password or token that it does not know. */
  expiredPassword: (): Fault => (seen, forward) => {
    const [scheme, value = ''] = (seen.headers.authorization ?? '').split(' ');
    const user = Buffer.from(value, 'base64').toString().split(':')[0];
    const authorization = scheme === 'Basic' ? `Basic ${btoa(`${user}:expired`)}` : 'Bearer expired';
    const url = seen.url.replace(/([?&](?:key|token)=)[^&]*/, '$1expired');
    return forward({ ...seen, url, headers: { ...seen.headers, authorization } });
  },
};

/** A misbehaving proxy on loopback, in front of the site at `target`. `url` keeps the target's path. */
export async function startFaultProxy(target: string, options: { delayMs?: number } = {}) {
  const site = new URL(target);
  // It drops an idle connection before the site does, or a request could meet the closing and be cut by no fault of a test.
  const agent = new Agent({ keepAlive: true, timeout: 2000 });
  let rules: Rule[] = [];
  let inFlight = 0;

  const ask = (seen: SeenRequest) =>
    new Promise<Answer>((resolve, reject) => {
      const headers = {
        ...withoutHeaders(seen.headers, HOP_HEADERS),
        'content-length': seen.body.length,
        'x-forwarded-proto': 'http',
      };
      const sent = request(site.origin, { method: seen.method, path: seen.url, headers, agent }, (reply) => {
        buffer(reply).then((body) => resolve({ status: reply.statusCode!, headers: reply.headers, body }), reject);
      });
      // With `end(body)`, Node would re-encode a file name in Content-Disposition.
      sent.on('error', reject).write(seen.body);
      sent.end();
    });

  const pass = async (seen: SeenRequest, [rule, ...later]: Rule[]): Promise<Answer | 'cut'> => {
    if (!rule) return ask(seen);
    if (rule.times === 0 || rule.when?.(seen) === false) return pass(seen, later);
    if (rule.times) rule.times--;
    return rule.fault(seen, async (changed = seen) => {
      const answer = await pass(changed, later);
      if (answer === 'cut') throw new Error('cut');
      return answer;
    });
  };

  const server = createServer((incoming, outgoing) => {
    proxy.mostAtOnce = Math.max(proxy.mostAtOnce, ++inFlight);
    outgoing.once('close', () => inFlight--);
    const serve = async () => {
      const { method = 'GET', url = '/', headers } = incoming;
      const seen = { method, url, headers, body: await buffer(incoming) };
      proxy.requests.push({ ...seen, body: Buffer.from(seen.body.subarray(0, proxy.keptBodyBytes)) });
      if (proxy.delayMs) await sleep(proxy.delayMs);
      const answer = await pass(seen, rules);
      if (answer === 'cut') throw new Error('cut');
      const body = Buffer.from(answer.body);
      const kept = withoutHeaders(answer.headers, HOP_HEADERS);
      outgoing.writeHead(answer.status, { ...kept, 'content-length': body.length });
      if (answer.cutHalfway) outgoing.write(body.subarray(0, body.length >> 1), () => incoming.socket.destroy());
      else outgoing.end(body);
    };
    serve().catch(() => incoming.socket.resetAndDestroy());
  });
  const port = await listenOnLoopback(server);

  const proxy = {
    url: `http://127.0.0.1:${port}${site.pathname.replace(/\/$/, '')}`,
    /** Added to every request, as a round trip. */
    delayMs: options.delayMs ?? 0,
    /** Everything that arrived, forwarded or not, with the first `keptBodyBytes` of each body. */
    requests: [] as SeenRequest[],
    keptBodyBytes: 16_384,
    mostAtOnce: 0,
    /** Faults stack: the first one added stands nearest to the client. */
    inject(fault: Fault, only: Omit<Rule, 'fault'> = {}) {
      rules.push({ fault, ...only });
    },
    /** Holds the next matching request before or after the site has seen it, until it is released or cut. */
    hold(moment: 'before' | 'after', when?: Rule['when']) {
      const arrival = Promise.withResolvers<SeenRequest>();
      const verdict = Promise.withResolvers<'go' | 'cut'>();
      const fault: Fault = async (seen, forward) => {
        const answer = moment === 'after' ? await forward() : undefined;
        arrival.resolve(seen);
        return (await verdict.promise) === 'cut' ? 'cut' : (answer ?? forward());
      };
      proxy.inject(fault, { when, times: 1 });
      return { reached: arrival.promise, release: () => verdict.resolve('go'), cut: () => verdict.resolve('cut') };
    },
    /** Removes every fault and forgets the requests. */
    reset() {
      rules = [];
      proxy.requests.length = 0;
      proxy.mostAtOnce = 0;
    },
    /** Refuses connections until `start`. */
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      agent.destroy();
      await closed;
    },
    async start() {
      await listenOnLoopback(server, port);
    },
  };
  return proxy;
}

export type FaultProxy = Awaited<ReturnType<typeof startFaultProxy>>;
