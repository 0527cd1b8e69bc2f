import { isRefusal, Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import { tablePrefix } from '../sources/catalogue.ts';
import { MAX_LOOKUPS, MAX_REFERENCES } from '../limits.ts';
import { quoteName } from '../quoting.ts';
import type { Relation, SqlSource } from '../sources/sql-source.ts';
import { accessTo, closed, foldName, type Choice, type TableAccess } from './access.ts';
import { onlyComputes, refuseEffects } from './effects.ts';
import { ACTS_ON_SERVER, mayBeBuiltIn } from './functions.ts';
import { admitCatalogue, isCatalogue } from './information-schema.ts';
import { isName, refusal, tokenize, type Token } from './lexer.ts';
import { type JudgedRelation, withCustomerData } from './orders.ts';
import { outline, type Outline, type Reference } from './outline.ts';
import { narrowTable, renameTable } from './rewrite.ts';

const SYSTEM_SCHEMA = /^(mysql|sys|performance_schema|information_schema)$/i;
const HOW_TO_OPEN = "An admin can open it in Paneldesk, among the site's closed tables.";
const WHY_CLOSED: Partial<Record<NonNullable<TableAccess['reason']>, string>> = {
  credentials: ', since it holds credentials',
  customers: ", since it holds a shop's orders or customers",
};

/** One piece of SQL: the agent's own, or the definition of something that it uses. */
type Piece = { tokens: Token[]; shape: Outline; names: Set<string>; isStored: boolean };

/** Follows one statement to every table, view and function that it reaches, as they are defined just now. */
export class Inspection {
  /** Names that lacked the site's prefix, and the tables that were read for them. */
  readonly corrected = new Map<string, string>();
  runsStoredCode = false;
  readonly #source: SqlSource;
  readonly #choices: Choice[];
  readonly #relations = new Map<string, Promise<JudgedRelation | undefined>>();
  readonly #followed = new Set<string>();
  readonly #functions = new Map<string, ReturnType<SqlSource['storedFunction']>>();

  constructor(source: SqlSource, choices: Choice[]) {
    this.#source = source;
    this.#choices = choices;
  }

  /** Throws unless the SQL is harmless. The agent's own tokens may be rewritten to make it so. */
  async admit(tokens: Token[], origin: 'agent' | 'view' | 'function' = 'agent'): Promise<Outline> {
    refuseEffects(tokens, { inFunction: origin === 'function' });
    const shape = outline(tokens);
    if (shape.tables.length + shape.calls.length > MAX_REFERENCES)
      throw refusal(
        `The statement names tables and functions over ${MAX_REFERENCES} times. Split it.`,
        'sql_too_large',
      );
    const names = new Set(tokens.filter(isName).map(({ value }) => foldName(value)));
    const piece = { tokens, shape, names, isStored: origin !== 'agent' };
    if (piece.isStored && tokens.some(({ kind }) => kind === 'variable')) this.runsStoredCode = true;
    await Promise.all(shape.tables.filter(({ schema }) => !schema).map(async ({ name }) => this.#relation(name)));
    for (const table of shape.tables) await this.#admitTable(table, piece);
    for (const call of shape.calls) await this.#admitCall(call, piece);
    return shape;
  }

  async requireOwnSchema(schema: string | undefined): Promise<void> {
    const name = schema ?? (this.#source.forwarded ? '' : await this.#source.databaseName());
    if (SYSTEM_SCHEMA.test(name) || (schema !== undefined && schema !== (await this.#source.databaseName())))
      throw refusal(`Only the site's own database can be read, and "${name}" is another.`, 'sql_closed');
  }

  /** Finds a table by its name, or else by that name after the site's prefix. */
  async resolve({ schema, name }: Pick<Reference, 'schema' | 'name'>): Promise<JudgedRelation> {
    await this.requireOwnSchema(schema);
    const exact = await this.#relation(this.corrected.get(name) ?? name);
    if (exact) return exact;
    const tables = await this.#source.tables();
    const prefixed = `${this.#source.statedPrefix() ?? tablePrefix(tables)}${name}`;
    const relation = tables.has(prefixed) ? await this.#relation(prefixed) : undefined;
    if (!relation) throw unknownName('table', name, [...tables.keys()]);
    this.corrected.set(name, relation.name);
    return relation;
  }

  async admitView({ name, definition }: Relation): Promise<void> {
    await this.#follow('view', name, () => {
      if (definition === undefined) throw refusal('Its definition cannot be read on this connection.');
      return this.admit(tokenize(definition), 'view');
    });
  }

  #lookUp<Found>(known: Map<string, Promise<Found>>, name: string, find: () => Promise<Found>): Promise<Found> {
    if (known.has(name)) return known.get(name)!;
    if (this.#relations.size + this.#functions.size >= MAX_LOOKUPS)
      throw refusal(`The statement uses over ${MAX_LOOKUPS} tables, views and functions. Split it.`, 'sql_too_large');
    return known.set(name, find()).get(name)!;
  }

  #relation(name: string): Promise<JudgedRelation | undefined> {
    return this.#lookUp(this.#relations, name, async () => {
      const relation = await this.#source.relation(name);
      return relation && withCustomerData(this.#source, relation);
    });
  }

  /**
   * A real table is judged even where a CTE should hide it, so that no quirk of scoping matters. So is the one with
   * the prefix, which a site may read in its place when it retries a query that failed.
   */
  async #realTable(name: string): Promise<JudgedRelation | undefined> {
    const exact = await this.#relation(name);
    return (
      exact ?? (this.#source.forwarded ? this.#relation(`${this.#source.statedPrefix() ?? ''}${name}`) : undefined)
    );
  }

  async #follow(kind: 'view' | 'function', name: string, admit: () => Promise<unknown>): Promise<void> {
    if (this.#followed.has(`${kind} ${name}`)) return;
    this.#followed.add(`${kind} ${name}`);
    try {
      await admit();
    } catch (error) {
      if (!isRefusal(error)) throw error;
      throw new Problem(
        'sql_closed',
        `The ${kind} ${name} is closed, because of what it does. ${error.message}`,
        error.extra,
      );
    }
  }

  async #admitTable(table: Outline['tables'][number], piece: Piece): Promise<void> {
    if (isCatalogue(table)) return admitCatalogue(table.name.toUpperCase(), piece.names, piece.shape.expandsColumns);
    await this.requireOwnSchema(table.schema);
    const { cte } = table;
    // MySQL tells the letter cases of a CTE's name apart, and MariaDB does not. What is judged is the name that is sent.
    const sent = cte && !piece.isStored && !(await this.#relation(table.name)) ? cte : table.name;
    if (sent !== table.name) renameTable(piece.tokens, table, sent);
    const relation = cte || piece.isStored ? await this.#realTable(sent) : await this.resolve(table);
    if (!relation) {
      if (cte) return;
      throw refusal(`It reads ${table.name}, which cannot be found.`);
    }

    const { name } = relation;
    const access = accessTo(relation, this.#choices);
    const open = access.columns.filter((column) => !column.closed).map((column) => column.name);
    const shut = access.columns.filter((column) => column.closed).map((column) => column.name);
    const advice = cte ? 'Give the CTE another name.' : HOW_TO_OPEN;
    if (access.closed || open.length === 0)
      throw closed(`The table ${name} is closed${WHY_CLOSED[access.reason ?? 'admin'] ?? ''}. ${advice}`, name);
    if (relation.kind === 'view') await this.admitView(relation);

    // _rowid is another name for a numeric primary key.
    const named = shut.find((column) => piece.names.has(foldName(column)) || piece.names.has('_ROWID'));
    const mustNarrow = shut.length > 0 && piece.shape.expandsColumns;
    const reached = named ?? (mustNarrow && (piece.isStored || cte) ? shut[0] : undefined);
    if (reached) throw closed(`The column ${reached} of ${name} is closed. Leave it out. ${advice}`, name, reached);
    if (mustNarrow) narrowTable(piece.tokens, table, name, open);
    else if (!cte && this.corrected.has(table.name)) renameTable(piece.tokens, table, name);
  }

  async #admitCall({ schema, name, key, first }: Outline['calls'][number], piece: Piece): Promise<void> {
    await this.requireOwnSchema(schema);
    const stored = await this.#lookUp(this.#functions, name, () => this.#source.storedFunction(name));
    if (!stored && !mayBeBuiltIn(key))
      throw refusal(
        `The function ${name}() is unknown or not allowed. Functions that wait, lock, touch files or keep state are closed, and a built-in one takes no backticks.`,
      );
    if (!stored) return;
    this.runsStoredCode = true;
    // Without its database's name, the call would go to a built-in or loadable function that is called the same.
    if (schema === undefined && !mayBeBuiltIn(key)) {
      if (ACTS_ON_SERVER.test(name)) throw refusal(`The function ${name}() is not allowed.`);
      piece.tokens[first]!.text = `${quoteName(await this.#source.databaseName())}.${quoteName(name)}`;
    }
    await this.#follow('function', name, () => {
      if (stored.body === undefined) throw refusal('Its definition cannot be read on this connection.');
      const body = tokenize(stored.body);
      if (!onlyComputes(body)) throw refusal('It does more than compute a value.');
      return this.admit(body, 'function');
    });
  }
}
