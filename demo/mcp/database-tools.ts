import type { Database } from '../database/database.ts';
import type { Row } from '../database/engine.ts';
import { firstCharacters, messageOf, text, type Values } from '../php.ts';
import { ToolError, type Caller, type Tool } from './tool.ts';

const ROW_LIMIT = 500;
const CELL_CHARACTERS = 400;
const PAYLOAD_BYTES = 20 * 1024;

function requireAccess({ admin, agentId }: Caller): void {
  if (admin.perms !== '-1' && !agentId)
    throw new ToolError('No permission: only a super admin or an agent may read the database');
}

function cutCells(row: Row): Row {
  return Object.fromEntries(
    Object.entries(row).map(([name, value]) => {
      const start = value && firstCharacters(value, CELL_CHARACTERS);
      return [name, start === value ? value : `${start}…`];
    }),
  );
}

function cutRows(all: Row[]): Values {
  const rows = [];
  let bytes = 1;
  for (const row of all.slice(0, ROW_LIMIT).map(cutCells)) {
    bytes += Buffer.byteLength(JSON.stringify(row)) + 1;
    if (bytes > PAYLOAD_BYTES) break;
    rows.push(row);
  }
  return { rows, row_count: rows.length, ...(rows.length < all.length && { truncated: true }) };
}

async function tableNames(db: Database): Promise<string[]> {
  return (await db.query('SHOW TABLES')).map((row) => text(Object.values(row)[0]));
}

const dbQuery: Tool = {
  name: 'db_query',
  description: 'Runs one SELECT, SHOW, DESCRIBE, DESC or EXPLAIN.',
  input: { sql: 'string' },
  required: ['sql'],
  async run(caller, input) {
    requireAccess(caller);
    const sql = text(input.sql).trim();
    if (!/^(SELECT|SHOW|DESCRIBE|DESC|EXPLAIN)\b/i.test(sql))
      throw new ToolError('Only SELECT, SHOW, DESCRIBE, DESC and EXPLAIN are allowed');
    if (sql.includes(';')) throw new ToolError('A semicolon is not allowed');
    if (/\bINTO\s+(OUTFILE|DUMPFILE)\b/i.test(sql)) throw new ToolError('INTO OUTFILE and DUMPFILE are not allowed');
    try {
      return cutRows(await caller.db.query(sql));
    } catch (error) {
      if (!/^Table '.*\.(?!CRM_)\w+' doesn't exist/.test(messageOf(error))) throw error;
      const names = await tableNames(caller.db);
      const corrected = sql.replace(/(?<=\b(?:FROM|JOIN|DESCRIBE|DESC)\s{1,20}`?)\w+/gi, (name) =>
        names.includes(`CRM_${name}`) ? `CRM_${name}` : name,
      );
      return { ...cutRows(await caller.db.query(corrected)), note: 'auto-corrected' };
    }
  },
};

const dbSchema: Tool = {
  name: 'db_schema',
  description: "Lists the tables, or one table's columns, indexes and three sample rows.",
  input: { table: 'string' },
  async run(caller, input) {
    requireAccess(caller);
    const { db } = caller;
    const tables = await tableNames(db);
    const asked = text(input.table);
    if (!asked) return { tables };
    const table = tables.find((name) => name === asked || name === `CRM_${asked}`);
    if (!table) throw new ToolError(`Table ${asked} doesn't exist`);
    return {
      table,
      columns: await db.query(`SHOW COLUMNS FROM \`${table}\``),
      indexes: await db.query(`SHOW INDEX FROM \`${table}\``),
      sample_rows: (await db.query(`SELECT * FROM \`${table}\` LIMIT 3`)).map(cutCells),
    };
  },
};

export const DATABASE_TOOLS = [dbQuery, dbSchema];
