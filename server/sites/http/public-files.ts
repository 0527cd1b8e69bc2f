import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Progress } from './dispatcher.ts';
import { networkFailure } from './failures.ts';
import { isAllowed, ownHosts, requestPublicUrl } from './public-request.ts';
import { MAX_REDIRECTS, redirectTarget } from './redirects.ts';
import type { Reply } from './reply.ts';

type Opened = Pick<Reply, 'status' | 'headers'> & Pick<Dispatcher.ResponseData, 'body'>;
type Answer = Pick<Reply, 'status' | 'headers'> & { body: Readable; discard(): unknown };
type Method = 'GET' | 'HEAD';

/** Sends one request, and answers once the reply's headers have come. */
export type Open = (
  url: URL,
  options: Omit<Dispatcher.RequestOptions<Progress>, 'path' | 'headers'> & { headers?: Record<string, string> },
) => Promise<Opened>;

/** A site's files, with no credentials, from its own host, a public address or one of the `allowedHosts`. */
export class PublicFiles {
  readonly #site: URL;
  readonly #open: Open;
  readonly #idleMs: number;

  constructor(site: URL, open: Open, idleMs: number) {
    this.#site = site;
    this.#open = open;
    this.#idleMs = idleMs;
  }

  async download(address: string | URL, allowedHosts: string[]): Promise<AsyncIterable<Uint8Array>> {
    const { body, host } = await this.#follow('GET', address, allowedHosts);
    return withWordedFailure(body, host);
  }

  /** Where the file's server tells. */
  async sizeOf(address: string | URL, allowedHosts: string[]): Promise<number | undefined> {
    const answer = await this.#follow('HEAD', address, allowedHosts);
    await answer.discard();
    return Number(answer.headers['content-length']) || undefined;
  }

  async #follow(method: Method, address: string | URL, allowedHosts: string[]): Promise<Answer & { host: string }> {
    let url = new URL(address, this.#site);
    for (let hops = 0; ; hops++) {
      const { host } = url;
      const asking = isAllowed(url, ownHosts(this.#site))
        ? this.#askSite(method, url)
        : this.#askElsewhere(method, url, allowedHosts);
      const answer = await asking.catch((error: unknown) => Promise.reject(networkFailure(error, host)));
      const { status } = answer;
      if (status === 200) return { ...answer, host };
      await answer.discard();
      const target = redirectTarget({ ...answer, url });
      if (!target || hops === MAX_REDIRECTS) {
        const message = `${host} did not hand over the file (status ${status}). Check that it opens in a browser.`;
        const Failure = status === 429 || status > 501 ? SiteUnavailable : Problem;
        throw new Failure('download_failed', message, { host, status });
      }
      url = target;
    }
  }

  /** By the site's own connections, which may run through SSH. */
  async #askSite(method: Method, url: URL): Promise<Answer> {
    const limits = { headersTimeout: this.#idleMs, bodyTimeout: this.#idleMs };
    const opened = await this.#open(url, { method, ...limits, reset: false, opaque: { started: false } });
    return { ...opened, discard: () => opened.body.dump() };
  }

  async #askElsewhere(method: Method, url: URL, allowedHosts: string[]): Promise<Answer> {
    const response = await requestPublicUrl(url, { method, allowedHosts, idleMs: this.#idleMs });
    const { location, 'content-length': length, 'content-encoding': encoding } = response.headers;
    // An object store sends a file that was stored compressed as it is, whatever was asked for.
    const decoder = encoding === 'br' ? createBrotliDecompress : /gzip|deflate/.test(encoding ?? '') && createUnzip;
    return {
      status: response.statusCode ?? 0,
      headers: { location, 'content-length': decoder ? undefined : length },
      body: decoder && method === 'GET' ? pipeline(response, decoder(), () => {}) : response,
      discard: () => response.destroy(),
    };
  }
}

async function* withWordedFailure(body: AsyncIterable<Uint8Array>, host: string): AsyncIterable<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    throw networkFailure(error, host);
  }
}
