import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../../server/common/problem.ts';
import { openDatabase } from '../../server/sql/index.ts';
import type { DatabaseSettings } from '../../server/sql/settings.ts';
import type { SiteDatabase } from '../../server/sql/site-database.ts';
import type { SqlServer } from '../support/mariadb.ts';

const opened: SiteDatabase[] = [];

export function open(settings: DatabaseSettings) {
  opened.push(openDatabase(settings));
  return opened.at(-1)!;
}

export async function closeDatabases() {
  await Promise.all(opened.splice(0).map((database) => database.close()));
}

export function failureOf(work: Promise<unknown>): Promise<Problem> {
  return work.then(
    (result) => Promise.reject(new Error(`Expected a failure, but got ${JSON.stringify(result)}`)),
    (error) => (error instanceof Problem ? error : Promise.reject(error)),
  );
}

export async function isRunning(server: SqlServer, text: string) {
  const sql = 'SELECT 1 FROM information_schema.PROCESSLIST WHERE INSTR(INFO, ?) AND ID <> CONNECTION_ID()';
  return (await server.query(sql, [text])).length > 0;
}

export async function untilRunning(server: SqlServer, text: string) {
  while (!(await isRunning(server, text))) await sleep(20);
}
