import { createPool, type ResultSetHeader } from 'mysql2/promise';
import type { Engine, MysqlStorage, Row } from './engine.ts';

export function openMysql(storage: MysqlStorage): Engine {
  // A pool of one keeps statements in order and still reconnects after the server restarts.
  const pool = createPool({
    ...storage,
    connectionLimit: 1,
    charset: 'utf8mb4',
    typeCast: (field) => field.string('utf8'),
  });
  return {
    dialect: 'mysql',
    async execute(sql, parameters) {
      const [result] = await pool.query(sql, parameters);
      return Array.isArray(result)
        ? { rows: result as Row[], insertId: 0 }
        : { rows: [], insertId: (result as ResultSetHeader).insertId };
    },
    close: () => pool.end(),
  };
}
