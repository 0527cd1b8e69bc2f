import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Dispatcher } from 'undici';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import { isThisMachine } from '../../common/network/this-machine.ts';
import type { SendGuard } from '../contract/operation.ts';
import { Deadline } from './deadline.ts';
import { type OpenStream, type Progress, createDispatcher } from './dispatcher.ts';
import { networkFailure, notRun } from './failures.ts';
import { type Open, PublicFiles } from './public-files.ts';
import { ReadLanes } from './read-lanes.ts';
import { MAX_REDIRECTS, isMove, redirectProblem, redirectTarget } from './redirects.ts';
import { type Reply, retryAfterMs, unexpectedReply } from './reply.ts';

export const MAX_REPLY_BYTES = 64 * 1024 * 1024;
/** Requests at once; a quick site gets more reads. Uploads have lanes of their own, so that an import holds up no agent. */
export const LANES = { read: 6, write: 5, upload: 5 };
const TIMEOUT_MS = { read: 25_000, write: 45_000, upload: 180_000 };
const MAX_ATTEMPTS = 4;
const FIRST_BACK_OFF_MS = 250;
const MAX_PAUSE_MS = 20_000;

export interface SiteHttpOptions {
  url: string;
  allowPlainHttp?: boolean;
  /** Taken out of whatever a message quotes from the site. */
  secrets?: string[];
  /** Opens the TCP stream, as an SSH host does. */
  openStream?: OpenStream;
  /** Replaces the default time limits. */
  timeoutMs?: number;
}

export interface StreamedBody {
  open(): AsyncIterable<Uint8Array>;
  bytes: number;
  onProgress?: (sentBytes: number) => void;
}

export interface SiteRequest {
  /** At the site's own origin. */
  url: string | URL;
  /** A read may be sent again, whatever its method. A write never is: its check has to be made anew first. */
  effect: 'read' | 'write';
  method?: string;
  headers?: Record<string, string>;
  body?: string | StreamedBody;
  /** Hands a redirect back as the reply, unless it only leads to the same page at another origin. */
  redirects?: 'manual';
  guard?: SendGuard;
  /** Tells a reply that the CMS may have sent after saving, which is handed back whatever its status. */
  cameFromCms?: (reply: Reply) => boolean;
  /** Carries no credentials, so plain HTTP will do. */
  anonymous?: boolean;
  /** For getting a lane, and again for the reply with any retries; for a streamed body, from its last progress. */
  timeoutMs?: number;
}

export function crossesNetworkUnencrypted({ protocol, hostname }: URL): boolean {
  return protocol !== 'https:' && !isThisMachine(hostname);
}

/** The HTTP client of one site. Failures are worded `Problem`s; `failedWrite` turns one into a write's outcome. */
export class SiteHttp {
  readonly files: PublicFiles;
  readonly #options: SiteHttpOptions;
  readonly #site: URL;
  readonly #lanes = {
    read: new ReadLanes(LANES.read),
    write: new PQueue({ concurrency: LANES.write }),
    upload: new PQueue({ concurrency: LANES.upload }),
  };
  #dispatcher: Promise<Dispatcher> | undefined;
  #pause: { until: number; reply: Reply } | undefined;

  constructor(options: SiteHttpOptions) {
    this.#options = options;
    this.#site = new URL(options.url);
    const open: Open = (...request) => this.#lanes.read.queue.add(() => this.#open(...request));
    this.files = new PublicFiles(this.#site, open, options.timeoutMs ?? TIMEOUT_MS.read);
  }

  /** Answers a reply of any status but 429, 502 to 504 and redirects, which are thrown. */
  async request(request: SiteRequest): Promise<Reply> {
    const url = new URL(request.url, this.#site);
    if (url.origin !== this.#site.origin) throw new Error(`A request for ${this.#site.host} named ${url.host}`);
    if (!request.anonymous) this.#refusePlainHttp();
    const lane = typeof request.body === 'object' ? 'upload' : request.effect;
    const limit = request.timeoutMs ?? this.#options.timeoutMs ?? TIMEOUT_MS[lane];
    const deadline = new Deadline(limit);
    const progress = { started: false, guard: request.guard };
    try {
      const send = (): Promise<Reply> => {
        // A request that gets its lane late must not be cut off at once: for a write, that would leave it in doubt.
        deadline.extend();
        return this.#persist(request, url, deadline, progress);
      };
      return await this.#lanes[lane].add(send, { signal: deadline.signal });
    } catch (error) {
      const problem = networkFailure(error, url.host);
      throw progress.started ? problem : notRun(problem);
    } finally {
      deadline.clear();
    }
  }

  async close(): Promise<void> {
    const dispatcher = this.#dispatcher;
    this.#dispatcher = undefined;
    await (await dispatcher)?.destroy();
  }

  readonly redact = (text: string): string =>
    (this.#options.secrets ?? [])
      .filter(Boolean)
      .flatMap((secret) => [secret, encodeURIComponent(secret)])
      .reduce((clean, secret) => clean.replaceAll(secret, '[secret]'), text);

  #refusePlainHttp(): void {
    const { host } = this.#site;
    if (this.#options.allowPlainHttp || !crossesNetworkUnencrypted(this.#site)) return;
    const message = `The address of ${host} starts with http://, so the password would travel unencrypted. Connect the site with https:// instead.`;
    throw notRun(new SiteUnavailable('plain_http', message, { host }));
  }

  async #persist(request: SiteRequest, first: URL, deadline: Deadline, progress: Progress): Promise<Reply> {
    const isRead = request.effect === 'read';
    let url = first;
    for (let attempt = 1, hops = 0; ;) {
      await this.#waitOutPause(request, deadline);
      const sentAt = performance.now();
      let reply: Reply;
      try {
        reply = await this.#exchange(request, url, deadline, progress);
      } catch (error) {
        const wasCut = progress.started && !(error instanceof Problem) && !deadline.signal.aborted;
        if (isRead && wasCut && ++attempt < MAX_ATTEMPTS) continue;
        throw error;
      }

      const target = redirectTarget(reply);
      if (target) {
        if (request.redirects === 'manual' && !isMove(url, target)) return reply;
        const mayFollow = isRead && request.body === undefined && target.origin === url.origin;
        if (!mayFollow || hops++ === MAX_REDIRECTS) throw redirectProblem(reply, target, this.#site);
        url = target;
        continue;
      }
      if (![429, 502, 503, 504].includes(reply.status) || request.cameFromCms?.(reply)) return reply;
      this.#lanes.read.noteRefusal(sentAt);

      const asked = retryAfterMs(reply);
      // A bare 503 may come from a proxy that gave up on PHP halfway.
      const turnedAway = reply.status === 429 || (reply.status === 503 && asked !== undefined);
      const wait = asked ?? FIRST_BACK_OFF_MS * 2 ** (attempt - 1);
      const hasTime = wait <= MAX_PAUSE_MS && wait < deadline.remainingMs();
      if (turnedAway && hasTime)
        this.#pause = { until: Math.max(this.#pause?.until ?? 0, performance.now() + wait), reply };
      if (!isRead || !hasTime || ++attempt > (turnedAway ? MAX_ATTEMPTS : 2)) throw unexpectedReply(reply);
      if (!turnedAway) await sleep(wait, undefined, { signal: deadline.signal });
    }
  }

  /** A write that rests on a check does not wait here, where that check would only age. */
  async #waitOutPause({ guard }: SiteRequest, deadline: Deadline): Promise<void> {
    const wait = (this.#pause?.until ?? 0) - performance.now();
    if (!this.#pause || wait <= 0) return;
    if (guard) throw unexpectedReply(this.#pause.reply);
    await sleep(wait, undefined, { signal: deadline.signal });
  }

  async #exchange(request: SiteRequest, url: URL, deadline: Deadline, progress: Progress): Promise<Reply> {
    const { body: sent, effect } = request;
    const isStreamed = typeof sent === 'object';
    const { status, headers, body } = await this.#open(url, {
      method: request.method ?? (sent === undefined ? 'GET' : 'POST'),
      headers: {
        'accept-encoding': 'gzip, br',
        ...(isStreamed && { 'content-length': String(sent.bytes) }),
        ...request.headers,
      },
      body: isStreamed ? Readable.from(withProgress(sent, deadline), { objectMode: false }) : sent,
      idempotent: effect === 'read',
      signal: deadline.signal,
      opaque: progress,
    });
    const chunks: Buffer[] = [];
    let bytes = 0;
    for await (const chunk of body as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > MAX_REPLY_BYTES) throw replyTooLarge(url.host);
      chunks.push(chunk);
    }
    const text = new TextDecoder().decode(Buffer.concat(chunks));
    return { status, headers, text, url, effect, redact: this.redact };
  }

  async #open(...[url, options]: Parameters<Open>): ReturnType<Open> {
    const dispatcher = await (this.#dispatcher ??= createDispatcher(this.#options.openStream));
    const { statusCode, headers, body } = await dispatcher.request({
      ...options,
      origin: url.origin,
      path: url.pathname + url.search,
      headers: { 'user-agent': 'Paneldesk', ...options.headers },
    });
    const joined = Object.entries(headers).map(([name, value]) => [name, [value].flat().join(', ')] as const);
    return { status: statusCode, headers: Object.fromEntries(joined), body };
  }
}

function replyTooLarge(host: string): Problem {
  const megabytes = MAX_REPLY_BYTES / 1024 / 1024;
  const message = `The answer from ${host} is larger than ${megabytes} MB. Ask for fewer records at a time.`;
  return new Problem('reply_too_large', message, { host, megabytes });
}

async function* withProgress(body: StreamedBody, deadline: Deadline): AsyncIterable<Uint8Array> {
  let sentBytes = 0;
  for await (const chunk of body.open()) {
    yield chunk;
    deadline.extend();
    sentBytes += chunk.length;
    body.onProgress?.(sentBytes);
  }
}
