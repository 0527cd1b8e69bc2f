import type { Dispatcher } from 'undici';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Progress } from './dispatcher.ts';
import { networkFailure } from './failures.ts';
import { MAX_REDIRECTS, redirectTarget } from './redirects.ts';
import type { Reply } from './reply.ts';

type Opened = Pick<Reply, 'status' | 'headers'> & Pick<Dispatcher.ResponseData, 'body'>;

/** Sends one request, and answers once the reply's headers have come. */
export type Open = (
  url: URL,
  options: Omit<Dispatcher.RequestOptions<Progress>, 'path' | 'headers'> & { headers?: Record<string, string> },
) => Promise<Opened>;

/** A site's files, from wherever it says that they are, with no credentials. */
export class PublicFiles {
  readonly #site: URL;
  readonly #open: Open;
  readonly #idleMs: number;

  constructor(site: URL, open: Open, idleMs: number) {
    this.#site = site;
    this.#open = open;
    this.#idleMs = idleMs;
  }

  async download(address: string | URL): Promise<AsyncIterable<Uint8Array>> {
    const { body, host } = await this.#follow('GET', address);
    return withWordedFailure(body, host);
  }

  /** Where the file's server tells. */
  async sizeOf(address: string | URL): Promise<number | undefined> {
    const { body, headers } = await this.#follow('HEAD', address);
    await body.dump();
    return Number(headers['content-length']) || undefined;
  }

  async #follow(method: 'GET' | 'HEAD', address: string | URL): Promise<Opened & { host: string }> {
    const options = { method, headersTimeout: this.#idleMs, bodyTimeout: this.#idleMs, reset: false };
    let url = new URL(address, this.#site);
    for (let hops = 0; ; hops++) {
      const { host } = url;
      const opened = await this.#open(url, { ...options, opaque: { started: false } }).catch((error: unknown) =>
        Promise.reject(networkFailure(error, host)),
      );
      const { status } = opened;
      if (status === 200) return { ...opened, host };
      await opened.body.dump();
      const target = redirectTarget({ ...opened, url });
      if (!target || hops === MAX_REDIRECTS) {
        const message = `${host} did not hand over the file (status ${status}). Check that it opens in a browser.`;
        const Failure = status === 429 || status > 501 ? SiteUnavailable : Problem;
        throw new Failure('download_failed', message, { host, status });
      }
      url = target;
    }
  }
}

async function* withWordedFailure(body: AsyncIterable<Uint8Array>, host: string): AsyncIterable<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    throw networkFailure(error, host);
  }
}
