/** As PHP's driver gives it: every value a string or null. */
export type Row = Record<string, string | null>;
export type Parameter = string | number | null | undefined;

export type MysqlStorage = { host: string; port: number; user: string; password: string; database: string };
export type Storage = { sqliteFile: string } | { mysql: MysqlStorage };

/** Takes MySQL's dialect, whatever the storage. */
export interface Engine {
  dialect: 'sqlite' | 'mysql';
  execute(sql: string, parameters: (string | null)[]): Promise<{ rows: Row[]; insertId: number }>;
  close(): Promise<void>;
}
