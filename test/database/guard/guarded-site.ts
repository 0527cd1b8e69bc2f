import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { Problem } from '../../../server/common/problem.ts';
import { ForwardedSource } from '../../../server/sql/sources/forwarded-source.ts';
import { openDatabase } from '../../../server/sql/index.ts';
import type { startMariaDb } from '../../support/mariadb.ts';

/** The sample schema behind the all-powerful account, reached directly and as a site's own db_query would reach it. */
export async function startGuardedSite(start: typeof startMariaDb, flavour: string) {
  const server = await start([
    '--secure-file-priv=',
    '--report-password=CANARY_SETTING',
    '--log-bin-trust-function-creators',
  ]);
  await server.query("CREATE DATABASE other; CREATE TABLE other.notes AS SELECT 'CANARY_OTHER' AS note");
  await server.createDatabase('site');
  for (const line of readFileSync(new URL('schema.sql', import.meta.url), 'utf8').split('\n'))
    if (/^\w/.test(line) && (flavour === 'MariaDB' || !line.includes('SEQUENCE'))) await server.query(line);
  writeFileSync(join(server.folder, 'canary.txt'), 'CANARY_FILE');

  const { name, ...login } = server.root('site');
  const database = openDatabase(server.root(name));
  // Nothing but the guard stands before this session.
  const bare = await createConnection({ ...login, database: name, dateStrings: true, jsonStrings: true });
  const sent: string[] = [];
  const forwarded = new ForwardedSource(async (sql) => {
    sent.push(sql);
    if (!/^(SELECT|SHOW|DESCRIBE|DESC|EXPLAIN)\b/i.test(sql) || /;|INTO\s+(OUT|DUMP)FILE/i.test(sql))
      throw new Error(`A site would refuse: ${sql}`);
    const [rows] = await bare
      .query<any[]>(sql)
      .catch((error) => Promise.reject(new Problem('site_refused', error.message)));
    return { rows: JSON.parse(JSON.stringify(rows.slice(0, 500))) };
  }, 'CRM_');

  return {
    server,
    bare,
    sent,
    sources: { direct: database.source, forwarded },
    async close() {
      bare.destroy();
      await database.close();
      await server.close();
    },
  };
}
