import { asText, isObject, parseJson, type Json, type JsonObject } from '../../../common/json.ts';
import { version } from '../../../common/layout.ts';
import type { Outcome, SendGuard } from '../../contract/operation.ts';
import type { SiteTool } from '../../contract/site.ts';
import { failedWrite, type Failure } from '../../http/failures.ts';
import type { StreamedBody } from '../../http/site-http.ts';
import { KEYS, wrongGuess, INNER_REQUEST } from '../guesses.ts';
import { brokenOff, refusal, crashed, lateRefusal } from '../outcomes.ts';
import { first, firstText, isOn, listIn } from '../shapes.ts';
import type { McpEndpoint, Sending } from './mcp-endpoint.ts';

const TOOL_LIST_TIMEOUT_MS = 90_000;
/** The site gives its own inner request 60 seconds. */
const WRITE_TIMEOUT_MS = 75_000;
/** What WIZZO adds to an error of its own checks, which come before the save. */
const FAULTS_OF_INPUT = ['validation_errors', 'required_but_empty', 'unknown_fields', 'available_actions'];
/** Stands in the arguments for text that is streamed into the request. */
export const STREAMED = '\u0000streamed';

/** The tools of a site's own `/system/mcp`. */
export class ToolClient {
  readonly #endpoint: McpEndpoint;

  constructor(endpoint: McpEndpoint) {
    this.#endpoint = endpoint;
  }

  async greet(): Promise<void> {
    const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'paneldesk', version } };
    await this.#endpoint.request('initialize', params, { effect: 'read' });
  }

  /** `nativeOnly` leaves out the product tools, for which the site may have to wait on its gateway. */
  async list(nativeOnly = false): Promise<SiteTool[]> {
    const sending: Sending = { effect: 'read', timeoutMs: TOOL_LIST_TIMEOUT_MS, query: nativeOnly ? 'native=1' : '' };
    const tools = listIn(await this.#endpoint.request('tools/list', {}, sending), ['tools']);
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
      await this.#endpoint.request('tools/call', { name: tool, arguments: args }, { effect: 'read' }),
    );
    if ('problem' in outcome) throw outcome.problem;
    return outcome.data ?? null;
  }

  async write(tool: string, args: JsonObject, guard?: SendGuard, streamed?: StreamedBody): Promise<Outcome> {
    try {
      const toBody = streamed && ((message: string): StreamedBody => withStream(message, streamed));
      const sending: Sending = { effect: 'write', timeoutMs: WRITE_TIMEOUT_MS, guard, toBody };
      return this.#readResult(await this.#endpoint.request('tools/call', { name: tool, arguments: args }, sending));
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
      const clean = parseJson(this.#endpoint.redact(text));
      const reason = firstText(clean, KEYS.error) ?? this.#endpoint.redact(text);
      const extra = first(clean, ['extra']) ?? clean;
      const { error: _error, ok: _ok, extra: _extra, ...details } = isObject(extra) ? extra : {};
      return toolFailure(reason, details);
    }
    const data = isObject(answer) && answer.ok === true && answer.data !== undefined ? answer.data : answer;
    return isOn(first(data, ['queued_for_approval'])) ? { state: 'queued_on_site', data } : { state: 'done', data };
  }
}

function toolFailure(reason: string, details: JsonObject): Failure {
  if (FAULTS_OF_INPUT.some((key) => key in details) || INNER_REQUEST.turnedAway.test(reason))
    return refusal(reason, details);
  // The missing method may be the page itself, or something that a hook called after the save.
  if (reason.includes('Call to undefined method')) return lateRefusal(reason, details);
  if (INNER_REQUEST.mayStillRun.test(reason)) return brokenOff(reason);
  return INNER_REQUEST.crashed.test(reason) ? crashed(reason) : lateRefusal(reason, details);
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
