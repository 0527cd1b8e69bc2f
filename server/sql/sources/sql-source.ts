import type { Json } from '../../common/json.ts';
import type { Token } from '../guard/lexer.ts';
import type { Outline } from '../guard/outline.ts';

export type Row = Record<string, Json>;

export interface Column {
  name: string;
  /** In lower case, without a length: `varchar`. */
  type: string;
  generated: boolean;
}

export interface Relation {
  name: string;
  /** A `linked` table is a window on other tables, files or servers. */
  kind: 'table' | 'view' | 'linked';
  columns: Column[];
  /** A view's SELECT, where it can be read. */
  definition?: string;
}

export type TableKinds = Map<string, Relation['kind']>;

export interface RowSink {
  /** Answers false once it wants no more. */
  add(row: Row): boolean;
  /** The source stopped before the last row. */
  cutShort(): void;
}

/** Where an agent's SQL runs. Nothing about the schema is cached: the guard judges what is there now. */
export interface SqlSource {
  /** The site runs the statements, on a session that Paneldesk cannot make read-only, time or reset. */
  readonly forwarded: boolean;
  databaseName(): Promise<string>;
  /** The prefix, where the site or its settings state one. */
  statedPrefix(): string | undefined;
  tables(): Promise<TableKinds>;
  /** Every table and view, without definitions. */
  relations(): Promise<Relation[]>;
  relation(name: string): Promise<Relation | undefined>;
  /** `body` is absent where it cannot be read reliably. */
  storedFunction(name: string): Promise<{ body?: string } | undefined>;
  /** For the guard's own fixed questions, which have small answers. */
  select(sql: string): Promise<Row[]>;
  /** Takes only what the guard has passed. */
  run(statement: VettedStatement, sink: RowSink, signal?: AbortSignal): Promise<void>;
}

export interface VettedStatement extends Pick<Outline, 'sourceCount' | 'looseJoins' | 'selectDepth' | 'recursions'> {
  tokens: Token[];
  /** A SELECT, rather than SHOW, DESCRIBE or EXPLAIN. */
  isQuery: boolean;
  /** It may set a variable, so its connection must not be used again. */
  leavesState: boolean;
}
