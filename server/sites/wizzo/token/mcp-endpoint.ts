import { asText, isObject, type Json, type JsonObject } from '../../../common/json.ts';
import type { ProblemCode } from '../../../common/problem-codes/index.ts';
import { Problem, SiteUnavailable } from '../../../common/problem.ts';
import type { DriverNotes } from '../../contract/driver.ts';
import { notRun } from '../../http/failures.ts';
import { findJson, type Reply, unexpectedReply } from '../../http/reply.ts';
import type { SiteHttp, SiteRequest, StreamedBody } from '../../http/site-http.ts';
import { beforeSending, brokenOff, refusal } from '../outcomes.ts';
import { first } from '../shapes.ts';

const KEY_IN_ADDRESS = 'key_in_address';
/** JSON-RPC errors that are raised before any tool runs. */
const NOT_DISPATCHED = new Set([-32_700, -32_600, -32_601, -32_602]);

const CLOSED: Record<number, { code: ProblemCode; message(host: string): string }> = {
  401: {
    code: 'bad_token',
    message: (host) =>
      `${host} does not accept the token: it is mistyped, expired or revoked. Get a new one from Wizzo Market or the site's developer, and connect the site again.`,
  },
  403: {
    code: 'mcp_product_off',
    message: (host) =>
      `The "mcp" product is switched off on ${host}. Switch it on in Wizzo Market, or ask the site's developer to.`,
  },
  404: {
    code: 'not_wizzo',
    message: (host) => `${host} has no /system/mcp. Check that the address is the home page of a WIZZO site.`,
  },
};

export interface TokenSource {
  get(): Promise<string>;
  /** After the site has turned the token down: whether there is now another to try. */
  revive?(token: string): Promise<boolean>;
}

export type Sending = Pick<SiteRequest, 'effect' | 'timeoutMs' | 'guard'> & {
  query?: string;
  toBody?: (message: string) => StreamedBody;
};

/** Gets a JSON-RPC request into a site's own `/system/mcp`, and explains why it was turned away. */
export class McpEndpoint {
  readonly #http: SiteHttp;
  readonly #url: string;
  readonly #tokens: TokenSource;
  readonly #notes: DriverNotes;
  readonly #TurnedAway: typeof Problem;
  #keyInAddress: boolean | undefined;

  /** `TurnedAway` is what a closed endpoint throws: an outage, unless the connection can do most of its work without it. */
  constructor(http: SiteHttp, root: string, tokens: TokenSource, notes: DriverNotes, TurnedAway = SiteUnavailable) {
    this.#http = http;
    this.#url = `${root}/system/mcp`;
    this.#tokens = tokens;
    this.#notes = notes;
    this.#TurnedAway = TurnedAway;
  }

  redact(text: string): string {
    return this.#http.redact(text);
  }

  async request(method: string, params: JsonObject, sending: Sending): Promise<Json> {
    const message = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const reply = await this.#authenticate(sending.toBody?.(message) ?? message, sending);
    const answer = findJson(reply.text);
    const error = first(answer, ['error']);
    const result = first(answer, ['result']);
    if (result !== undefined) return result;
    const closed = CLOSED[reply.status];
    if (closed && (isObject(error) || reply.status === 404)) {
      const { host } = reply.url;
      throw notRun(new this.#TurnedAway(closed.code, closed.message(host), { host }));
    }
    if (!isObject(error)) throw unexpectedReply(reply);

    const reason = reply.redact(asText(error.message));
    if (error.code === -32_602 && params.name) {
      const tool = asText(params.name);
      const text = `The site has no tool "${tool}" for this token. Ask whoever issued the token to allow it.`;
      throw notRun(new Problem('site_tool_not_allowed', text, { tool }));
    }
    throw NOT_DISPATCHED.has(Number(error.code)) ? notRun(refusal(reason).problem) : brokenOff(reason).problem;
  }

  /** A 401 comes before any tool runs, so a write too may be tried the other way. */
  async #authenticate(body: string | StreamedBody, sending: Sending, mayRevive = true): Promise<Reply> {
    const token = await beforeSending(this.#tokens.get());
    this.#keyInAddress ??= this.#notes.get(KEY_IN_ADDRESS) === true;
    const inAddress = this.#keyInAddress;
    const reply = await this.#post(body, sending, token, inAddress);
    if (reply.status !== 401) return reply;
    if (mayRevive && this.#tokens.revive && (await beforeSending(this.#tokens.revive(token)))) {
      return this.#authenticate(body, sending, false);
    }
    if (inAddress) return reply;

    // Some hosts drop the Authorization header.
    const retried = await this.#post(body, sending, token, true);
    if (retried.status === 200) {
      this.#keyInAddress = true;
      this.#notes.set(KEY_IN_ADDRESS, true);
    }
    return retried;
  }

  #post(
    body: string | StreamedBody,
    { effect, timeoutMs, guard, query }: Sending,
    token: string,
    inAddress: boolean,
  ): Promise<Reply> {
    const url = new URL(this.#url);
    url.search = query ?? '';
    if (inAddress) url.searchParams.set('key', token);
    const headers = {
      'content-type': 'application/json',
      accept: 'application/json',
      authorization: `Bearer ${token}`,
    };
    return this.#http.request({ url, effect, timeoutMs, guard, headers, body });
  }
}
