import { randomUUID } from 'node:crypto';
import PQueue from 'p-queue';
import { asObject, asText, type Json, type JsonObject, isObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { DriverNotes } from '../../contract/driver.ts';
import type { SendGuard } from '../../contract/operation.ts';
import { redirectProblem, redirectTarget } from '../../http/redirects.ts';
import { type Reply, findJson, readJson, unexpectedReply } from '../../http/reply.ts';
import { LANES, SiteHttp, type SiteRequest } from '../../http/site-http.ts';
import { homeAddress } from '../login/home-address.ts';
import { explainRejection, WRONG_LOGIN } from '../login/login.ts';
import type { WordPressFile } from '../site-file.ts';
import { plainText } from '../text.ts';

export type Query = Record<string, string | number | undefined>;
export type Answer = { status: number; body: Json; headers: Reply['headers'] };
export type Page = { items: JsonObject[]; total: number; pages: number; servedAt: number };

export const MAX_PER_PAGE = 100;
const REJECTION_KEPT_MS = 300_000;
const WRONG_ROUTE_STYLE = new Set(['site_firewall', 'site_not_json', 'site_redirects']);

export function queryText(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
}

export function errorCode({ status, body }: Pick<Answer, 'status' | 'body'>): string | undefined {
  if (status < 400) return undefined;
  return isObject(body) && typeof body.code === 'string' ? body.code : 'unknown';
}

/** `wp_die` words its errors so. A plugin may call it at any point, after a save too. */
export function isPluginExit({ body }: Pick<Answer, 'body'>): boolean {
  return isObject(body) && 'additional_errors' in body;
}

/** The REST server sends this header before it runs a request, so no firewall's page has it. */
function isFromRestServer({ headers }: Reply): boolean {
  return /x-wp-total/i.test(headers['access-control-expose-headers'] ?? '');
}

/** A plugin ended a write with a page, a redirect or nothing at all, perhaps after the save. */
function cutShort(reply: Reply): Answer {
  const message = `A plugin or the theme ended the request (status ${reply.status}). ${plainText(reply.text.slice(0, 20_000), 200)}`;
  return { status: 500, headers: reply.headers, body: { code: 'cut_short', message } };
}

export function hasSiteCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Problem && codes.some((code) => code === error.extra?.site_code);
}

/** A notice that PHP prints early costs the reply its status and headers, so the body's own word counts first. */
function unwrap(reply: Reply, query: Query): Answer {
  const json = readJson(reply);
  const { body = null, headers, code, message, id, data } = asObject(json);
  if (query._envelope && headers) {
    const named = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), asText(value)] as const);
    return { status: Number(asObject(json).status), body, headers: Object.fromEntries(named) };
  }
  const isError = reply.status === 200 && typeof code === 'string' && typeof message === 'string' && id === undefined;
  return { status: isError ? Number(asObject(data).status) || 500 : reply.status, body: json, headers: reply.headers };
}

/** WordPress's core REST API, for one login or for none. */
export class RestApi {
  readonly home: string;
  readonly http: SiteHttp;
  /** For long runs of reads, which must leave lanes free for an agent's own. */
  readonly bulk = new PQueue({ concurrency: LANES.read - 2 });
  readonly #login: { user: string; password: string; header: string } | undefined;
  readonly #notes: DriverNotes | undefined;
  #pretty: boolean;
  #rejection: { problem: Promise<Problem>; at: number } | undefined;
  #clockLagMs = 0;

  constructor(file: Pick<WordPressFile, 'url'> & Partial<WordPressFile>, notes?: DriverNotes) {
    const { user, password, allowPlainHttp } = file;
    const token = Buffer.from(`${user}:${password}`).toString('base64');
    this.home = homeAddress(file.url);
    this.#login = user && password ? { user, password, header: `Basic ${token}` } : undefined;
    this.http = new SiteHttp({ url: this.home, allowPlainHttp, secrets: password ? [password, token] : [] });
    this.#notes = notes;
    this.#pretty = notes?.get('prettyRoutes') === true;
  }

  /** By this machine's clock or the site's, whichever is further on. */
  now(): number {
    return Date.now() + this.#clockLagMs;
  }

  async get(route: string, query: Query = {}): Promise<JsonObject> {
    return asObject((await this.#read(route, query)).body);
  }

  /** One reply, which may hold fewer, more or other rows than were asked for: read lists with `readList`. */
  async page(route: string, query: Query): Promise<Page> {
    const { body, headers } = await this.#read(route, query);
    const lostTotals = query.per_page !== undefined && headers['x-wp-total'] === undefined;
    if (lostTotals && !query._envelope) return this.page(route, { ...query, _envelope: 1 });
    // A plugin that filters a list can leave gaps in its keys, which PHP then writes as an object.
    const items = Object.values(body ?? []).filter(isObject);
    return {
      items,
      total: Number(headers['x-wp-total'] ?? items.length),
      pages: Number(headers['x-wp-totalpages'] ?? 1),
      servedAt: Date.parse(headers.date ?? '') || this.now(),
    };
  }

  /** Always a POST, since many hosts block PUT and DELETE: `_method` in the query stands in for them. */
  write(route: string, query: Query, content: Pick<SiteRequest, 'body' | 'headers' | 'guard'>): Promise<Answer> {
    return this.#ask(this.#pretty, route, query, { effect: 'write', method: 'POST', ...content });
  }

  writeJson(route: string, query: Query, body: JsonObject, guard?: SendGuard): Promise<Answer> {
    return this.write(route, query, {
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json' },
      guard,
    });
  }

  async throwIfLoggedOut(answer: Pick<Answer, 'status' | 'body'>): Promise<void> {
    // Asked for drafts by someone whom it does not know, WordPress wraps its 401 in a 400 about that parameter.
    const details = answer.status === 400 ? Object.values(asObject(asObject(asObject(answer.body).data).details)) : [];
    const statuses = [answer.status, ...details.map((detail) => asObject(asObject(detail).data).status)];
    if (!this.#login || !(statuses.includes(401) || WRONG_LOGIN.test(errorCode(answer) ?? ''))) return;
    // Looked into only now and then: repeated failed logins get an address banned.
    if (!this.#rejection || performance.now() - this.#rejection.at > REJECTION_KEPT_MS) {
      const problem = explainRejection(this.http, this.home, this.#login, answer.status, errorCode(answer));
      this.#rejection = { problem, at: performance.now() };
    }
    throw await this.#rejection.problem;
  }

  unreadable(): Problem {
    const { host } = new URL(this.home);
    return new Problem('site_error', `${host} answered without the record. Tell whoever maintains the site.`, { host });
  }

  /** Words an error that WordPress answered with. */
  refusal(answer: Pick<Answer, 'status' | 'body'>): Problem {
    const body = asObject(answer.body);
    const worded = (text: Json | undefined): string => this.http.redact(plainText(text, 400));
    const params = Object.entries(asObject(asObject(body.data).params));
    const detail = [body.message, ...params.map(([, reason]) => reason)].map(worded).join(' ');
    const invalid = params.length > 0 && Object.fromEntries(params.map(([name, reason]) => [name, worded(reason)]));
    const extra = { detail, site_code: errorCode(answer), validation_errors: invalid || undefined };
    if (answer.status === 403 && !isPluginExit(answer)) {
      const message = `WordPress does not let this user do that: ${detail} Ask the site's administrator for the right.`;
      return new Problem('not_permitted', message, extra);
    }
    if (answer.status >= 500 || isPluginExit(answer))
      return new Problem('site_error', `WordPress failed: ${detail}`, extra);
    return new Problem(invalid ? 'validation_failed' : 'site_refused_request', `WordPress said no: ${detail}`, extra);
  }

  async #read(route: string, query: Query): Promise<Answer> {
    // No cache has seen this address, whichever headers it ignores.
    const ask = (pretty: boolean): Promise<Answer> =>
      this.#ask(pretty, route, { ...query, _fresh: randomUUID().slice(0, 13) }, { effect: 'read' });
    const pretty = this.#pretty;
    const answer = await ask(pretty).catch(async (error: unknown) => {
      if (!(error instanceof Problem && WRONG_ROUTE_STYLE.has(error.code))) throw error;
      // Plain permalinks have only ?rest_route=, and some firewalls allow only /wp-json/.
      const other = await ask(!pretty).catch(() => Promise.reject(error));
      this.#pretty = !pretty;
      this.#notes?.set('prettyRoutes', !pretty);
      return other;
    });
    if (answer.status >= 400) throw this.refusal(answer);
    return answer;
  }

  async #ask(pretty: boolean, route: string, query: Query, request: Omit<SiteRequest, 'url'>): Promise<Answer> {
    const login = this.#login;
    const reply = await this.http.request({
      ...request,
      url: `${this.home}${pretty ? `/wp-json${route}?` : `/?rest_route=${route}&`}${queryText(query)}`,
      anonymous: !login,
      // A write could not follow a redirect, so an address that needs one must fail at the first read.
      redirects: 'manual',
      cameFromCms: (one) =>
        request.effect === 'write' && isFromRestServer(one) && isPluginExit({ body: findJson(one.text) ?? null }),
      headers: {
        accept: 'application/json',
        'cache-control': 'no-cache',
        ...(login && { authorization: login.header }),
        ...request.headers,
      },
    });
    const mayHaveSaved = request.effect === 'write' && isFromRestServer(reply);
    if (mayHaveSaved && typeof findJson(reply.text) !== 'object') return cutShort(reply);
    const target = redirectTarget(reply);
    if (target) throw redirectProblem(reply, target, new URL(this.home));
    const answer = unwrap(reply, query);
    if (mayHaveSaved && errorCode(answer) === 'unknown') return cutShort(reply);
    // A security plugin's ban comes before the REST server has started.
    const isBan = reply.status === 403 && isPluginExit(answer) && !isFromRestServer(reply);
    // Firewalls and gateways answer in JSON too, but not in the shape of WordPress's errors.
    if (isBan || errorCode(answer) === 'unknown' || typeof answer.body !== 'object') throw unexpectedReply(reply);
    this.#clockLagMs = Math.max(0, Date.parse(reply.headers.date ?? '') - Date.now() || 0);
    if (!(mayHaveSaved && isPluginExit(answer))) await this.throwIfLoggedOut(answer);
    return answer;
  }
}
