import { randomBytes } from 'node:crypto';
import type { FieldOfRecord, Reader, UnreadFields } from '../../agents/unread-fields.ts';
import type { Json, JsonObject } from '../../common/json.ts';
import { Problem, type ProblemData } from '../../common/problem.ts';
import { shorten } from '../../common/text.ts';
import { HOUR } from '../../common/time.ts';
import type { Fields } from '../../sites/contract/panel.ts';
import { paginate } from './pages.ts';

/** Past this, a client moves a result to a file, or cuts it. */
const RESULT_LIMIT = 50_000;
/** Leaves room for a review's link. */
const LONGEST_WHOLE = RESULT_LIMIT - 100;

/** The rest holds the directions. */
const PAGE_ROOM = RESULT_LIMIT - 5000;
const NAMED_PATHS = 10;
const LONGEST_NAMED_PATH = 50;
const LONGEST_ERROR = 200;
/** Longer than an excerpt, or than what two pages of one template share. */
const OPENING = 5000;
const ENDING = 200;
const KEPT_FOR = HOUR;
const KEPT_CHARACTERS = 32_000_000;

/** The exact values of a record that a result holds. */
export type ShownValues = { recordKey: string; values: Fields };

interface LongResult {
  reader: Reader;
  size: number;
  pages: JsonObject[];
  unserved: Set<number>;
  unread: (FieldOfRecord & { json: string })[];
  expiry: NodeJS.Timeout;
}

function pagesOf(data: JsonObject, id: string): JsonObject[] {
  const { head, leftOut, parts } = paginate(data, PAGE_ROOM);
  const named = leftOut.slice(0, NAMED_PATHS).map((path) => path.slice(0, LONGEST_NAMED_PATH).toWellFormed());
  return parts.map((continued, at) => ({
    long_result: {
      result: id,
      page: at + 1,
      pages: parts.length,
      incomplete: at === 0 ? named : undefined,
      note:
        at + 1 < parts.length
          ? `Too long for one answer. What does not fit is under "continued", here and on later pages: call read_more with this result and page ${at + 2}. Never save a part as the whole; edit_text changes a part safely.`
          : 'This is the last page.',
    },
    ...(at === 0 && head),
    continued: continued as Json,
  }));
}

/** Hands out a long result a page at a time, all from one moment's reading, and notes which values are yet to be seen whole. */
export class LongResults {
  readonly #unreadFields: UnreadFields;
  readonly #kept = new Map<string, LongResult>();

  constructor(unreadFields: UnreadFields) {
    this.#unreadFields = unreadFields;
  }

  /** The result itself where it fits. */
  firstPage(reader: Reader, data: object, shown?: ShownValues): object {
    const json = JSON.stringify(data);
    const values = shown
      ? Object.entries(shown.values).map(([field, value]) => ({ recordKey: shown.recordKey, field, value }))
      : [];
    if (values.length > 0) this.#unreadFields.clear(reader, values);
    if (json.length < LONGEST_WHOLE) return data;
    return this.#keep(
      reader,
      json,
      values.map(({ value, ...field }) => ({ ...field, json: JSON.stringify(value) })),
    );
  }

  /** A problem keeps its shape, and where it is too long its `extra` becomes the first page of it all. */
  problem(reader: Reader, problem: ProblemData): ProblemData {
    const json = JSON.stringify({ extra: null, ...problem });
    if (json.length < LONGEST_WHOLE) return problem;
    return { code: problem.code, error: shorten(problem.error, LONGEST_ERROR), extra: this.#keep(reader, json, []) };
  }

  page(agentId: number, id: string, number: number): object {
    const result = this.#kept.get(id);
    if (result?.reader.agentId !== agentId)
      throw new Problem(
        'result_gone',
        'That result is no longer kept. Make the call that gave it again, if it only reads.',
      );
    const page = result.pages[number - 1];
    if (!page) throw new Problem('invalid_input', `That result has ${result.pages.length} pages.`);
    result.expiry.refresh();
    result.unserved.delete(number - 1);
    const json = JSON.stringify(page);
    const { read = [], unread = [] } = Object.groupBy(result.unread, (field) =>
      result.unserved.size === 0 || json.includes(field.json) ? 'read' : 'unread',
    );
    this.#unreadFields.clear(result.reader, read, id);
    result.unread = unread;
    return page;
  }

  /** Refuses a write, to any record, that holds the opening of an unread text without its end: a copy made from a part. */
  refuseCopiedPart(reader: Reader, input: JsonObject): void {
    let given: string | undefined;
    for (const { result, field } of this.#unreadFields.of(reader)) {
      const json = this.#kept.get(result)?.unread.find((each) => each.field === field)?.json ?? '';
      if (json.length <= OPENING) continue;
      given ??= JSON.stringify(input);
      if (!given.includes(json.slice(1, OPENING)) || given.includes(json.slice(-ENDING, -1))) continue;
      throw new Problem(
        'read_in_part',
        `Nothing was saved: this holds only the beginning of "${field}", whose end you have not read. First read every page of the result with read_more.`,
        { field, result },
      );
    }
  }

  #keep(reader: Reader, json: string, values: LongResult['unread']): JsonObject {
    const id = randomBytes(5).toString('hex');
    const pages = pagesOf(JSON.parse(json) as JsonObject, id);
    const first = JSON.stringify(pages[0]);
    const unread = values.filter((value) => !first.includes(value.json));
    this.#unreadFields.add(reader, id, unread);
    this.#makeRoom(json.length);
    const expiry = setTimeout(() => this.#kept.delete(id), KEPT_FOR).unref();
    const unserved = new Set(pages.keys().drop(1));
    this.#kept.set(id, { reader, size: json.length, pages, unserved, unread, expiry });
    return pages[0]!;
  }

  #makeRoom(needed: number): void {
    let total = this.#kept.values().reduce((sum, { size }) => sum + size, needed);
    for (const [id, { size, expiry }] of this.#kept) {
      if (total <= KEPT_CHARACTERS) return;
      clearTimeout(expiry);
      this.#kept.delete(id);
      total -= size;
    }
  }
}
