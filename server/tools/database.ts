import { z } from 'zod';
import { guardedDatabase, hasSql } from '../sites/registry/site-sql.ts';
import { defineTool } from './tool.ts';

const onDatabase = { effect: 'read', needsSql: true, available: hasSql } as const;

export const databaseTools = [
  defineTool({
    ...onDatabase,
    name: 'db_query',
    description:
      'Runs one read-only MySQL statement: SELECT, SHOW, DESCRIBE or EXPLAIN. Up to 500 rows; long cells are cut.',
    input: z.strictObject({ sql: z.string().trim() }),
    run: ({ sql }, { connection, signal }) => guardedDatabase(connection).query(sql, signal),
  }),
  defineTool({
    ...onDatabase,
    name: 'db_schema',
    description: "Lists the database's tables, or one table's columns, indexes and three sample rows.",
    input: z.strictObject({ table: z.string().trim().max(200).optional() }),
    run({ table }, { connection, signal }) {
      const database = guardedDatabase(connection);
      return table ? database.describeTable(table, signal) : database.listTables();
    },
  }),
];
