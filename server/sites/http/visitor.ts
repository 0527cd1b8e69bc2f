import { randomUUID } from 'node:crypto';
import { Problem } from '../../common/problem.ts';
import { SECOND } from '../../common/time.ts';
import { SiteHttp } from './site-http.ts';

export type Verdict = 'opens' | 'missing' | 'unclear';

const PATIENCE = 10 * SECOND;

/** Asks a site for its pages as anybody would, with no login. It never follows a redirect to another host. */
export class Visitor {
  readonly #home: string;
  readonly #http: SiteHttp;

  constructor(home: string) {
    this.#home = home;
    this.#http = new SiteHttp({ url: home, timeoutMs: PATIENCE });
  }

  /** Whether its answers prove anything: the home page opens, and an address that cannot exist does not. */
  async tellsMissingPages(): Promise<boolean> {
    const { pathname } = new URL(`${this.#home}/`);
    const [home, madeUp] = await Promise.all([this.visit(pathname), this.visit(`${pathname}${randomUUID()}/`)]);
    return home === 'opens' && madeUp === 'missing';
  }

  /** `target` is a path with its query. Throws where the site does not answer, or asks to be left alone. */
  async visit(target: string): Promise<Verdict> {
    // Some servers have pages only for GET.
    return (await this.#ask('HEAD', target)) === 'opens' ? 'opens' : this.#ask('GET', target);
  }

  close(): Promise<void> {
    return this.#http.close();
  }

  async #ask(method: string, target: string): Promise<Verdict> {
    try {
      const url = new URL(this.#home).origin + target;
      const { status } = await this.#http.request({ url, method, effect: 'read', anonymous: true });
      return status < 300 ? 'opens' : status === 404 || status === 410 ? 'missing' : 'unclear';
    } catch (error) {
      if (error instanceof Problem && ['site_moved', 'site_redirects'].includes(error.code)) return 'opens';
      throw error;
    }
  }
}
