import { asText, isObject, parseJson, type Json, type JsonObject } from '../../../common/json.ts';
import { Problem, SiteUnavailable } from '../../../common/problem.ts';
import { version } from '../../../common/layout.ts';
import { failedWrite, notRun } from '../../http/failures.ts';
import { findJson, type Reply, unexpectedReply } from '../../http/reply.ts';
import type { SiteHttp, SiteRequest, StreamedBody } from '../../http/site-http.ts';
import type { Outcome } from '../../operation.ts';
import type { DriverNotes, SiteTool } from '../../site.ts';
import { BROKEN_OFF, KEYS, wrongGuess } from '../guesses.ts';
import { beforeSending, brokenOff, refusal } from '../outcomes.ts';
import { first, firstText, isOn, listIn } from '../shapes.ts';

const TOOL_LIST_TIMEOUT_MS = 90_000;
/** The site gives its own inner request 60 seconds. */
const WRITE_TIMEOUT_MS = 75_000;
const KEY_IN_ADDRESS = 'key_in_address';
/** JSON-RPC errors that are raised before any tool runs. */
const NOT_DISPATCHED = new Set([-32_700, -32_600, -32_601, -32_602]);
/** Stands in the arguments for text that is streamed into the request. */
export const STREAMED = '\u0000streamed';

const CLOSED: Record<number, { code: string; message(host: string): string }> = {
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

type Sending = Pick<SiteRequest, 'effect' | 'timeoutMs'> & { query?: string; streamed?: StreamedBody };

/** The client of a site's own `/system/mcp`. */
export class ToolClient {
  readonly #http: SiteHttp;
  readonly #endpoint: string;
  readonly #tokens: TokenSource;
  readonly #notes: DriverNotes;
  readonly #TurnedAway: typeof Problem;
  #keyInAddress: boolean | undefined;

  /** `TurnedAway` is what a closed endpoint throws: an outage, unless the connection can do most of its work without it. */
  constructor(http: SiteHttp, root: string, tokens: TokenSource, notes: DriverNotes, TurnedAway = SiteUnavailable) {
    this.#TurnedAway = TurnedAway;
    this.#http = http;
    this.#endpoint = `${root}/system/mcp`;
    this.#tokens = tokens;
    this.#notes = notes;
  }

  async greet(): Promise<void> {
    const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'paneldesk', version } };
    await this.#request('initialize', params, { effect: 'read' });
  }

  /** `nativeOnly` leaves out the product tools, for which the site may have to wait on its gateway. */
  async list(nativeOnly = false): Promise<SiteTool[]> {
    const sending: Sending = { effect: 'read', timeoutMs: TOOL_LIST_TIMEOUT_MS, query: nativeOnly ? 'native=1' : '' };
    const tools = listIn(await this.#request('tools/list', {}, sending), ['tools']);
    if (!tools) throw wrongGuess('tool_result', 'tools/list holds no tools');
    return tools.map((tool) => ({
      name: asText(tool.name),
      description: asText(tool.description),
      inputSchema: isObject(tool.inputSchema) ? tool.inputSchema : { type: 'object' },
      readOnly: first(tool.annotations, ['readOnlyHint']) === true,
    }));
  }

  async read(tool: string, args: JsonObject): Promise<Json> {
    const outcome = this.#readResult(
      await this.#request('tools/call', { name: tool, arguments: args }, { effect: 'read' }),
    );
    if ('problem' in outcome) throw outcome.problem;
    return outcome.data ?? null;
  }

  async write(tool: string, args: JsonObject, streamed?: StreamedBody): Promise<Outcome> {
    try {
      const sending: Sending = { effect: 'write', timeoutMs: WRITE_TIMEOUT_MS, streamed };
      return this.#readResult(await this.#request('tools/call', { name: tool, arguments: args }, sending));
    } catch (error) {
      return failedWrite(error);
    }
  }

  /** The text holds either the data or the whole `{ok, data}` envelope. */
  #readResult(result: Json): Outcome {
    const text = listIn(result, ['content'])
      ?.map((block) => asText(block.text))
      .join('');
    if (text === undefined) throw wrongGuess('tool_result', 'it has no content');
    const answer = parseJson(text) ?? text;
    if (first(result, ['isError']) === true || first(answer, ['ok']) === false) {
      const clean = parseJson(this.#http.redact(text));
      const reason = firstText(clean, KEYS.error) ?? this.#http.redact(text);
      const extra = first(clean, ['extra']) ?? clean;
      const { error: _error, ok: _ok, extra: _extra, ...details } = isObject(extra) ? extra : {};
      const isFinal = 'validation_errors' in details || reason.includes('Call to undefined method');
      return !isFinal && BROKEN_OFF.test(reason) ? brokenOff(reason) : refusal(reason, details);
    }
    const data = isObject(answer) && answer.ok === true && answer.data !== undefined ? answer.data : answer;
    return isOn(first(data, ['queued_for_approval'])) ? { state: 'queued_on_site', data } : { state: 'done', data };
  }

  async #request(method: string, params: JsonObject, sending: Sending): Promise<Json> {
    const message = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const reply = await this.#authenticate(sending.streamed ? withStream(message, sending.streamed) : message, sending);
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
    { effect, timeoutMs, query }: Sending,
    token: string,
    inAddress: boolean,
  ): Promise<Reply> {
    const url = new URL(this.#endpoint);
    url.search = query ?? '';
    if (inAddress) url.searchParams.set('key', token);
    const headers = {
      'content-type': 'application/json',
      accept: 'application/json',
      authorization: `Bearer ${token}`,
    };
    return this.#http.request({ url, effect, timeoutMs, headers, body });
  }
}

function withStream(message: string, streamed: StreamedBody): StreamedBody {
  const mark = JSON.stringify(STREAMED).slice(1, -1);
  const at = message.lastIndexOf(mark);
  const [head, tail] = [Buffer.from(message.slice(0, at)), Buffer.from(message.slice(at + mark.length))];
  return {
    ...streamed,
    bytes: head.length + streamed.bytes + tail.length,
    async *open() {
      yield head;
      yield* streamed.open();
      yield tail;
    },
  };
}
