import { unescape } from 'node:querystring';
import { asText } from '../common/json.ts';
import { Problem, SiteUnavailable } from '../common/problem.ts';
import { MINUTE } from '../common/time.ts';
import type { Panel, SiteRecord } from '../sites/contract/panel.ts';
import { textOfVisit, Visitor } from '../sites/http/visitor.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { readPage } from './drawing/at-rest.ts';
import { attribute, elementsIn, textOf, wordsKey } from './drawing/tree.ts';
import type { PageServices } from './parts.ts';

const MAX_PAGE_BYTES = 4_000_000;
const PATTERN_KEPT_FOR = 10 * MINUTE;
const RECORDS_CONSIDERED = 300;

/** `html` is empty unless the answer is a page that opened. */
export type PageVisit = { status: number; address: string; html: string; isFromCache: boolean };

const patterns = new WeakMap<Connection, Map<string, { pattern?: string; learntAt: number }>>();

/** A site as its visitors know it. */
export class PublicSite {
  readonly connection: Connection;
  readonly visitor: Visitor;
  readonly #services: PageServices;
  readonly #signal: AbortSignal;

  constructor(services: PageServices, siteId: number, signal: AbortSignal) {
    this.#services = services;
    this.#signal = signal;
    this.connection = services.sites.get(siteId);
    this.visitor = new Visitor(this.connection.url, { allowedHosts: services.settings.get().allowedHosts, signal });
  }

  async page(address: string): Promise<PageVisit> {
    const visit = await this.visitor.read(address, MAX_PAGE_BYTES, /html/);
    const said = ['x-cache', 'cf-cache-status', 'x-litespeed-cache', 'x-proxy-cache'].map(
      (name) => visit.headers[name],
    );
    const isFromCache = Number(visit.headers.age) > 0 || /\bhit\b/i.test(said.join());
    return { status: visit.status, address: visit.address, html: textOfVisit(visit), isFromCache };
  }

  /** The newest of a panel's records, once the mirror has caught up. */
  recordsOf({ address: { panel } }: Panel): Promise<SiteRecord[]> {
    return this.#services.mirrors.ask(this.connection.id, { panels: [panel], signal: this.#signal }, async (mirror) => {
      const records: SiteRecord[] = [];
      for await (const record of mirror.records.all(panel)) if (records.push(record) === RECORDS_CONSIDERED) break;
      return records;
    });
  }

  async addressOf(panel: Panel, record: Pick<SiteRecord, 'id' | 'link' | 'values'>): Promise<string | undefined> {
    if (record.link !== undefined || !panel.schema.pageFields) return record.link;
    const known = patterns.get(this.connection) ?? patterns.set(this.connection, new Map()).get(this.connection)!;
    const name = panel.address.panel;
    if (Date.now() - (known.get(name)?.learntAt ?? 0) > PATTERN_KEPT_FOR)
      known.set(name, { pattern: await this.#learnPattern(panel), learntAt: Date.now() });
    const { pattern } = known.get(name)!;
    if (pattern?.includes('{slug}') && !record.values.slug) return undefined;
    return pattern
      ?.replace('{id}', encodeURIComponent(record.id))
      .replace('{slug}', encodeURIComponent(asText(record.values.slug)));
  }

  /** For a CMS that tells no addresses: the form of the home page's links that bear the titles of the panel's records. */
  async #learnPattern(panel: Panel): Promise<string | undefined> {
    const home = await this.page(`${this.connection.url}/`);
    if (home.status >= 500 || home.status === 429) throw pageClosed(home);
    const links = elementsIn(readPage(home.html, home.address), 'a').flatMap((link) => {
      const url = URL.parse(attribute(link, 'href') ?? '', home.address);
      return url?.origin === new URL(home.address).origin ? { url, words: wordsKey(textOf(link)) } : [];
    });
    const records = await this.recordsOf(panel);
    const seen = records.flatMap(({ id, title, values }) => {
      const key = wordsKey(title);
      const name = (part: string): string =>
        part === String(id) ? '{id}' : unescape(part) === values.slug ? '{slug}' : part;
      const forms = links
        .filter(({ words }) => key && words.includes(key))
        .map(({ url }) => url.origin + (url.pathname + url.search).replace(/[^/?=&.]+/g, name));
      return [...new Set(forms)].filter((form) => /\{(id|slug)\}/.test(form));
    });
    const [best = []] = [...Map.groupBy(seen, (form) => form).values()].sort((a, b) => b.length - a.length);
    // One link may bear a record's title and number by chance.
    return best.length >= Math.min(2, records.length) ? best[0] : undefined;
  }
}

export function pageClosed({ address, status }: PageVisit): Problem {
  const { host } = new URL(address);
  const Failure = status === 429 || status > 501 ? SiteUnavailable : Problem;
  return new Failure('download_failed', `${host} did not show the page to a visitor (status ${status}).`, {
    host,
    status,
  });
}
