import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Problem } from '../../common/problem.ts';
import { SECOND } from '../../common/time.ts';
import { networkFailure } from './failures.ts';
import { openPublicUrl, ownHosts, type PublicRequest } from './public-request.ts';
import { SiteHttp } from './site-http.ts';

export type Verdict = 'opens' | 'missing' | 'unclear';

/** `address` is where redirects have led. There is no `body` unless it opened, is of the type wanted and is within the limit. */
export type Visit = { status: number; address: string; headers: IncomingHttpHeaders; type: string; body?: Buffer };

const PATIENCE = 10 * SECOND;
const LONGEST_READ = 30 * SECOND;

/** In the encoding that its header or its own start names. */
export function textOfVisit({ body, headers }: Visit): string {
  const said = `${headers['content-type']} ${body?.toString('latin1', 0, 1024)}`;
  try {
    return new TextDecoder(/charset=["']?([\w-]+)/i.exec(said)?.[1]).decode(body);
  } catch {
    return new TextDecoder().decode(body);
  }
}

/** Asks a site for its pages as anybody would, with no login. */
export class Visitor {
  readonly #home: string;
  readonly #rules: Partial<PublicRequest>;
  #http: SiteHttp | undefined;

  constructor(home: string, rules: Partial<PublicRequest> = {}) {
    this.#home = home;
    this.#rules = rules;
  }

  /** A page, or what a page names, wherever that is. Of private hosts it asks only the site's own and those that are allowed. */
  async read(address: string, maxBytes: number, types: RegExp): Promise<Visit> {
    const { allowedHosts = [], signal } = this.#rules;
    let opened: Awaited<ReturnType<typeof openPublicUrl>> | undefined;
    try {
      const { url, response } = (opened = await openPublicUrl(address, {
        allowedHosts: [...ownHosts(new URL(this.#home)), ...allowedHosts],
        // A page cache serves only those who ask for HTML as browsers do.
        headers: { accept: types.test('text/html') ? 'text/html,*/*;q=0.8' : '*/*' },
        signal: AbortSignal.any([AbortSignal.timeout(LONGEST_READ), ...(signal ? [signal] : [])]),
      }));
      const { statusCode: status = 0, headers } = response;
      const visit = { status, headers, address: url.href, type: headers['content-type']?.split(';')[0]?.trim() ?? '' };
      if (status !== 200 || !types.test(visit.type) || Number(headers['content-length']) > maxBytes) return visit;
      const chunks: Buffer[] = [];
      for await (const chunk of response as AsyncIterable<Buffer>) {
        if ((maxBytes -= chunk.length) < 0) return visit;
        chunks.push(chunk);
      }
      return { ...visit, body: Buffer.concat(chunks) };
    } catch (error) {
      throw error instanceof Problem ? error : networkFailure(error, URL.parse(address)?.host ?? address);
    } finally {
      opened?.response.destroy();
    }
  }

  /** Whether its answers prove anything: the home page opens, and an address that cannot exist does not. */
  async tellsMissingPages(): Promise<boolean> {
    const { pathname } = new URL(`${this.#home}/`);
    const [home, madeUp] = await Promise.all([this.visit(pathname), this.visit(`${pathname}${randomUUID()}/`)]);
    return home === 'opens' && madeUp === 'missing';
  }

  /** `target` is a path with its query; no redirect is followed to another host. Throws where the site does not answer, or asks to be left alone. */
  async visit(target: string): Promise<Verdict> {
    // Some servers have pages only for GET.
    return (await this.#ask('HEAD', target)) === 'opens' ? 'opens' : this.#ask('GET', target);
  }

  async close(): Promise<void> {
    await this.#http?.close();
  }

  async #ask(method: string, target: string): Promise<Verdict> {
    try {
      const url = new URL(this.#home).origin + target;
      this.#http ??= new SiteHttp({ url: this.#home, timeoutMs: PATIENCE });
      const { status } = await this.#http.request({ url, method, effect: 'read', anonymous: true });
      return status < 300 ? 'opens' : status === 404 || status === 410 ? 'missing' : 'unclear';
    } catch (error) {
      if (error instanceof Problem && ['site_moved', 'site_redirects'].includes(error.code)) return 'opens';
      throw error;
    }
  }
}
