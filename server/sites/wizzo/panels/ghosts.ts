import type { Problem } from '../../../common/problem.ts';
import { quoteName } from '../../../sql/quoting.ts';
import type { SiteDatabase } from '../../../sql/site-database.ts';
import type { DriverNotes } from '../../contract/driver.ts';
import { wasNotRun } from '../../http/failures.ts';
import { redirectTarget } from '../../http/redirects.ts';
import type { Reply } from '../../http/reply.ts';
import { wrongGuess } from '../guesses.ts';
import { holdsText, ID, type Table } from '../sql/site-sql.ts';
import type { PanelHttp, PanelRequest } from './panel-http.ts';

const NOTE = 'ghost_rows';

/** `after` is the table's highest id before we asked. `blank` is the condition under which nobody has filled a row in. */
type Intent = { key: string; table: string; after: number; blank: string; id?: number };

export interface Ghost {
  id: number;
  page: string;
  /** It is about to become a real record. */
  keep(): void;
  remove(): Promise<void>;
  /** For a save that may have gone through. */
  removeIfBlank(): Promise<void>;
}

/** The empty rows that a create-then-edit panel makes when its insert page is opened. */
export class Ghosts {
  readonly #database: SiteDatabase;
  readonly #notes: DriverNotes;
  readonly #http: PanelHttp;
  readonly #inUse = new Set<string>();

  constructor(database: SiteDatabase, notes: DriverNotes, http: PanelHttp) {
    this.#database = database;
    this.#notes = notes;
    this.#http = http;
  }

  /** Opens a page that may make a row in this table. */
  async open(table: Table, request: PanelRequest): Promise<{ reply: Reply; ghost?: Ghost }> {
    const [top] = await this.#database.select(`SELECT MAX(${ID}) AS id FROM ${quoteName(table.name)}`);
    // An enum is never empty, and says nothing of whether a person has typed.
    const blank = table.columns
      .filter((column) => holdsText(column) && !column.type.startsWith('enum'))
      .map(({ name, hasDefault }) => {
        const column = quoteName(name);
        return `COALESCE(${column}, '') IN ('', '[]'${hasDefault ? `, DEFAULT(${column})` : ''})`;
      })
      .join(' AND ');
    const intent: Intent = { key: crypto.randomUUID(), table: table.name, after: Number(top?.id ?? 0), blank };
    this.#inUse.add(intent.key);
    this.#note(intent);
    try {
      const reply = await this.#http.send({ ...request, effect: 'write' });
      const made = this.#http.recordAt(request.address, redirectTarget(reply));
      if (!made) {
        this.#forget(intent);
        return { reply };
      }
      return { reply, ghost: await this.#adopt({ ...intent, id: made.id }, made.page) };
    } catch (error) {
      if (wasNotRun(error)) this.#forget(intent);
      this.#inUse.delete(intent.key);
      throw error;
    }
  }

  /** After a crash or a broken link. A row that someone has filled in since is theirs. */
  async removeLeftovers(): Promise<void> {
    for (const intent of this.#noted().filter(({ key }) => !this.#inUse.has(key))) {
      const table = quoteName(intent.table);
      // Where the answer never came, the row is known to be ours only if it is the one new row.
      const newer = await this.#database.select(`SELECT ${ID} AS id FROM ${table} WHERE ${ID} > ? LIMIT 2`, [
        intent.after,
      ]);
      const id = intent.id ?? (newer.length === 1 ? Number(newer[0]?.id) : undefined);
      if (id !== undefined && id > intent.after && intent.blank) {
        await this.#database.execute(`DELETE FROM ${table} WHERE ${ID} = ${id} AND ${intent.blank}`);
      }
      this.#forget(intent);
    }
  }

  async #adopt(intent: Intent & { id: number }, page: string): Promise<Ghost> {
    const { id, table, after } = intent;
    this.#note(intent);
    const row = `${quoteName(table)} WHERE ${ID} = ${id}`;
    if (id <= after || (await this.#database.select(`SELECT 1 FROM ${row}`)).length === 0) {
      this.#forget(intent);
      throw notNew(table, id, after);
    }
    return {
      id,
      page,
      keep: () => this.#forget(intent),
      removeIfBlank: () => {
        this.#note(intent);
        return this.removeLeftovers();
      },
      remove: async () => {
        this.#note(intent);
        this.#inUse.delete(intent.key);
        await this.#database.execute(`DELETE FROM ${row}`);
        this.#forget(intent);
      },
    };
  }

  #noted(): Intent[] {
    return (this.#notes.get(NOTE) as Intent[] | undefined) ?? [];
  }

  #note(intent: Intent): void {
    this.#notes.set(NOTE, [...this.#noted().filter(({ key }) => key !== intent.key), intent]);
  }

  #forget(intent: Intent): void {
    const rest = this.#noted().filter(({ key }) => key !== intent.key);
    this.#notes.set(NOTE, rest.length > 0 ? rest : undefined);
    this.#inUse.delete(intent.key);
  }
}

function notNew(table: string, id: number, after: number): Problem {
  const detail =
    id <= after
      ? `the insert page led to record ${id}, which was there before`
      : `the new record ${id} is not in ${table}`;
  return wrongGuess('record_table', detail);
}
