import type { Events } from '../common/events.ts';
import type { Store } from '../store/store.ts';
import { addTextSearch, searchTerm } from './text-search.ts';

export const CALL_OUTCOMES = ['ok', 'queued', 'dry_run', 'error', 'refused'] as const;

export type CallOutcome = (typeof CALL_OUTCOMES)[number];

export interface LoggedCall {
  id: number;
  at: number;
  agent: string;
  site: string;
  tool: string;
  outcome: CallOutcome;
  error: string | null;
  /** The problem's code, by which a screen words the error. */
  code: string | null;
  milliseconds: number;
  address: string;
  arguments: string;
  siteId: number;
  writeId: number | null;
}

/** `panel` and `recordId` are whatever the agent sent. */
export type CallSubject = Pick<LoggedCall, 'id' | 'writeId' | 'siteId'> & { panel: unknown; recordId: unknown };

export interface ActivityFilter {
  agentId?: number;
  tool?: string;
  outcome?: CallOutcome;
  /** Found anywhere in the arguments, or in the titles and reasons of what the call was about. */
  text?: string;
}

type NewCall = Pick<LoggedCall, 'tool' | 'outcome' | 'milliseconds' | 'address'> & {
  agentId: number;
  input: unknown;
  error?: string;
  code?: string;
  /** The write that the call made, or answered again. */
  writeId?: number;
};

const LOGGED_CHARACTERS = 2000;
const SECRET_NAME = /pass(word|wd|phrase)|secret|token|api_?key|authorization/i;
const TOKEN_OR_URL_SECRET =
  /\b[\da-f]{64}\b|(?<=[?&](?:key|token|password|signature|sig)=)[^&\s"\\]+|(?<=:\/\/)[^/\s"@]+(?=@)/gi;
/** A search that no index answers looks this many calls back for each page, so that it cannot hold up the server. */
const SEARCH_WINDOW = 10_000;

function withoutSecrets(text: string): string {
  // A secret that straddles the cut must be whole when it is looked for.
  return text
    .slice(0, LOGGED_CHARACTERS + 200)
    .replace(TOKEN_OR_URL_SECRET, '[hidden]')
    .slice(0, LOGGED_CHARACTERS);
}

function describeInput(input: unknown): string {
  const text = JSON.stringify(input ?? {}, function (this: { field?: unknown }, key, value: unknown) {
    const name = key === 'value' && typeof this.field === 'string' ? this.field : key;
    if (SECRET_NAME.test(name)) return '[hidden]';
    return typeof value === 'string' ? value.slice(0, 2 * LOGGED_CHARACTERS) : value;
  });
  return withoutSecrets(text);
}

/** The log of tool calls. */
export class Activity {
  readonly #store: Store;
  readonly #events: Events;

  constructor(store: Store, events: Events) {
    this.#store = store;
    this.#events = events;
    addTextSearch(store);
  }

  record(call: NewCall): void {
    this.#store.run(
      'INSERT INTO calls VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      Date.now(),
      call.agentId,
      call.tool.slice(0, 200),
      call.outcome,
      call.error === undefined ? null : withoutSecrets(call.error),
      call.code ?? null,
      Math.round(call.milliseconds * 100) / 100,
      call.address,
      describeInput(call.input),
      call.writeId ?? null,
    );
    this.#events.changed('activity');
  }

  /** What the calls on a page of a search were about, for a caller who knows the titles of writes and records. */
  subjects(cursor?: number): CallSubject[] {
    const before = cursor ?? this.#range().last + 1;
    return this.#store.all<CallSubject>(
      `SELECT c.id, write_id AS writeId, site_id AS siteId,
         iif(json_valid(arguments), arguments ->> 'panel') AS panel, iif(json_valid(arguments), arguments ->> 'id') AS recordId
       FROM calls c CROSS JOIN agents a ON a.id = agent_id WHERE c.id >= ? AND c.id < ?`,
      before - SEARCH_WINDOW,
      before,
    );
  }

  /**
   * Newest first. Go on from `next` until it is absent; a page of a search may be short or empty.
   * `titled` are the calls whose subjects hold the filter's text.
   */
  list(
    filter: ActivityFilter,
    limit: number,
    cursor?: number,
    titled: number[] = [],
  ): { calls: LoggedCall[]; next?: number } {
    const range = this.#range();
    const before = cursor ?? range.last + 1;
    const isIndexed = !filter.text && [filter.agentId, filter.tool, filter.outcome].filter(Boolean).length < 2;
    const from = isIndexed ? 0 : before - SEARCH_WINDOW;
    const conditions = Object.entries({
      'agent_id = @agentId': filter.agentId,
      'tool = @tool': filter.tool,
      'outcome = @outcome': filter.outcome,
      '(c.id IN (SELECT value FROM json_each(@titled)) OR finds(arguments, @term))': filter.text,
      'c.id >= @from AND c.id < @before': true,
    }).flatMap(([sql, isAsked]) => (isAsked ? sql : []));
    const calls = this.#store.all<LoggedCall>(
      `SELECT c.id, at, a.name AS agent, s.name AS site, s.id AS siteId, tool, outcome, error, code, milliseconds, address,
         arguments, write_id AS writeId
       FROM calls c CROSS JOIN agents a ON a.id = agent_id CROSS JOIN sites s ON s.id = a.site_id
       WHERE ${conditions.join(' AND ')} ORDER BY c.id DESC LIMIT @limit`,
      { ...filter, titled: JSON.stringify(titled), term: searchTerm(filter.text ?? ''), from, before, limit },
    );
    if (calls.length === limit) return { calls, next: calls.at(-1)?.id };
    return { calls, next: from > range.first ? from : undefined };
  }

  #range(): { first: number; last: number } {
    return this.#store.get<{ first: number; last: number }>(
      'SELECT coalesce((SELECT min(id) FROM calls), 0) AS first, coalesce((SELECT max(id) FROM calls), 0) AS last',
    )!;
  }
}
