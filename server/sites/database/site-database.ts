import type { Duplex } from 'node:stream';
import type { Json } from '../../common/json.ts';
import type { CheckResult } from '../site.ts';

export type SqlParameter = string | number | null | SqlParameter[];

/** A site's MySQL or MariaDB database. It connects on first use, and again by itself after a drop. */
export interface SiteDatabase {
  /** For Paneldesk's own fixed statements, never an agent's. `?` takes a value and `??` a name. */
  select(sql: string, parameters?: SqlParameter[]): Promise<Record<string, Json>[]>;
  execute(sql: string, parameters?: SqlParameter[]): Promise<{ affectedRows: number; insertId: number }>;
  /** A TCP stream opened by the SSH host. Absent where the database is reached directly. */
  openStream?(host: string, port: number): Promise<Duplex>;
  check(): Promise<CheckResult[]>;
  close(): Promise<void>;
}
