import type { Duplex } from 'node:stream';
import type { CheckResult } from '../common/checklist.ts';
import type { Json } from '../common/json.ts';
import type { SqlSource } from './sources/sql-source.ts';

export type SqlParameter = string | number | null | SqlParameter[];

/** A site's MySQL or MariaDB database. It connects on first use, and again by itself after a drop. */
export interface SiteDatabase {
  /** For Paneldesk's own fixed statements, never an agent's. `?` takes a value and `??` a name. */
  select(sql: string, parameters?: SqlParameter[]): Promise<Record<string, Json>[]>;
  /** Never sent twice. After `database_link_lost` or `database_timeout` it may or may not have run. */
  execute(sql: string, parameters?: SqlParameter[]): Promise<{ affectedRows: number; insertId: number }>;
  /** Read-only connections of their own, for the SQL guard. */
  readonly source: SqlSource;
  /** A TCP stream opened by the SSH host. Absent where the database is reached directly. */
  openStream?(host: string, port: number): Promise<Duplex>;
  check(): Promise<CheckResult[]>;
  close(): Promise<void>;
}
