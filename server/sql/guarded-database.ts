import type { JsonObject } from '../common/json.ts';
import { isRefusal, Problem } from '../common/problem.ts';
import { unknownName } from '../common/input/suggest.ts';
import { AnswerBuilder, type Answer } from './answer.ts';
import { cellText, tablePrefix } from './sources/catalogue.ts';
import { accessTo, type Choice, type TableAccess } from './guard/access.ts';
import { Inspection } from './guard/inspection.ts';
import { withCustomerData } from './guard/orders.ts';
import { vet } from './guard/vet.ts';
import { MAX_ROWS } from './limits.ts';
import { quoteName } from './quoting.ts';
import type { Row, SqlSource } from './sources/sql-source.ts';

const SAMPLE_ROWS = 3;
const SAMPLE_BYTES = 8000;
const CORRECTED = 'auto-corrected';
const MAX_CORRECTIONS_SHOWN = 3;

function orRefusal<Result>(work: Promise<Result>): Promise<Result | Problem> {
  return work.catch((error: unknown) => {
    if (error instanceof Problem && error.code === 'sql_closed') return error;
    throw error;
  });
}

function describeIndexes(parts: Row[]): JsonObject[] {
  return [...Map.groupBy(parts, (part) => cellText(part.Key_name))].map(([name, columns]) => ({
    name,
    columns: columns.map((part) => part.Column_name ?? part.Expression ?? null),
    unique: Number(columns[0]?.Non_unique) === 0 || undefined,
    fulltext: columns[0]?.Index_type === 'FULLTEXT' || undefined,
  }));
}

/** A database as agents may see it. */
export class GuardedDatabase {
  readonly #source: SqlSource;
  readonly #choices: Choice[];

  constructor(source: SqlSource, choices: Choice[]) {
    this.#source = source;
    this.#choices = choices;
  }

  async query(
    sql: string,
    signal?: AbortSignal,
    maxBytes?: number,
  ): Promise<Answer & { note?: string; tables?: string[] }> {
    const { statement, screen = (row) => row, corrected } = await vet(sql, this.#source, this.#choices);
    const builder = new AnswerBuilder(maxBytes);
    const add = (row: Row): boolean => {
      const shown = screen(row);
      return !shown || builder.add(shown);
    };
    await this.#source.run(statement, { add, cutShort: () => builder.cutShort() }, signal);
    if (corrected.size === 0) return builder.answer();
    return { ...builder.answer(), note: CORRECTED, tables: [...corrected.values()].slice(0, MAX_CORRECTIONS_SHOWN) };
  }

  async listTables(): Promise<JsonObject> {
    const tables = await this.#source.tables();
    const names = [...tables.keys()];
    return {
      prefix: this.#source.statedPrefix() ?? tablePrefix(tables),
      tables: names.slice(0, MAX_ROWS),
      truncated:
        names.length > MAX_ROWS
          ? `${MAX_ROWS} of ${names.length} tables. Find others with SHOW TABLES LIKE.`
          : undefined,
    };
  }

  async describeTable(typed: string, signal?: AbortSignal): Promise<JsonObject> {
    const relation = await new Inspection(this.#source, this.#choices).resolve({ name: typed });
    const table = quoteName(relation.name);
    const [columns, indexes, samples] = await Promise.all([
      this.query(`SHOW COLUMNS FROM ${table}`, signal),
      this.query(`SHOW INDEX FROM ${table}`, signal),
      orRefusal(this.query(`SELECT * FROM ${table} LIMIT ${SAMPLE_ROWS}`, signal, SAMPLE_BYTES)),
    ]);
    const closed = new Set(
      accessTo(relation, this.#choices).columns.flatMap(({ name, closed }) => (closed ? name : [])),
    );
    return {
      table: relation.name,
      note: relation.name === typed ? undefined : CORRECTED,
      columns: columns.rows.map((column) => ({
        name: column.Field,
        type: column.Type,
        nullable: column.Null === 'YES' || undefined,
        ...(closed.has(cellText(column.Field)) ? { closed: true } : { default: column.Default ?? undefined }),
        extra: column.Extra || undefined,
      })),
      indexes: describeIndexes(indexes.rows),
      ...(samples instanceof Problem
        ? { closed: samples.message, truncated: columns.truncated }
        : { sample_rows: samples.rows, truncated: columns.truncated ?? samples.truncated }),
    };
  }

  async access(): Promise<TableAccess[]> {
    const tables: TableAccess[] = [];
    for (const relation of await this.#source.relations())
      tables.push(accessTo(await withCustomerData(this.#source, relation), this.#choices));
    for (const view of tables.filter(({ kind }) => kind === 'view')) {
      const inspection = new Inspection(this.#source, this.#choices);
      try {
        await inspection.admitView(await inspection.resolve(view));
      } catch (error) {
        // A view that is broken, as many are after a move to another host, cannot be read either.
        if (!isRefusal(error)) throw error;
        Object.assign(view, { closed: true, reason: 'reads_closed' });
      }
    }
    return tables;
  }

  /** The names must exist, or a slip would leave open what was meant to be closed. */
  async confirm({ table, column, closed }: Choice): Promise<Choice> {
    const { name, columns } = await new Inspection(this.#source, this.#choices).resolve({ name: table });
    const names = columns.map((known) => known.name);
    if (column !== undefined && !names.includes(column)) throw unknownName('column', column, names, ` in ${name}`);
    return { table: name, column, closed };
  }
}
