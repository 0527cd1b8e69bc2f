import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { addToken, EDITOR_ID, type TokenOptions } from '../../demo/accounts.ts';
import { Database } from '../../demo/database/database.ts';
import type { Parameter, Storage } from '../../demo/database/engine.ts';
import { startStandIn, type StandIn } from '../../demo/index.ts';
import { decideApproval } from '../../demo/mcp/dispatch.ts';
import type { Settings } from '../../demo/settings.ts';
import { startMariaDb, type SqlServer } from './mariadb.ts';
import { freePort, scratchFolder } from './scratch.ts';

export { PHONE } from '../../demo/content/stories.ts';

export type TestStandIn = Awaited<ReturnType<typeof startTestStandIn>>;

let databases = 0;

/** On SQLite, or with `mariadb` on a MariaDB of its own (`true`) or in a new database of the one given. */
export async function startTestStandIn({
  mariadb,
  ...chosen
}: Partial<Settings> & { mariadb?: boolean | SqlServer } = {}) {
  const folder = scratchFolder('stand-in');
  const server = mariadb === true ? await startMariaDb() : mariadb || undefined;
  const account = await server?.createDatabase(`news_${++databases}`);
  let storage: Storage = { sqliteFile: join(folder.path, 'site.db') };
  if (account) {
    const { name, ...login } = account;
    storage = { mysql: { ...login, database: name } };
  }

  const port = await freePort();
  let running: StandIn | undefined = await startStandIn({ port, storage, ...chosen });
  const { url, tokens, adminId } = running;
  let { settings } = running;
  const db = await Database.open(storage);

  async function stop() {
    await running?.close();
    running = undefined;
    // Clients in this process need a moment to see that their idle connections were closed.
    await sleep(20);
  }

  return {
    url,
    tokens,
    adminId,
    /** An admin whose group may open only `articles` and `media`. */
    editorId: EDITOR_ID,
    /** Changes take effect at once. */
    get settings() {
      return settings;
    },
    mariadb: server,
    /** The MariaDB account, as a site file's `database`. */
    database: account,
    /** MySQL's dialect on either storage, also while the site is stopped. Values come back as strings. */
    sql: (text: string, parameters: Parameter[] = []) => db.query(text, parameters),
    /** A stored row, such as `row('articles', 1)`. */
    row: (table: string, id: Parameter) => db.find(`CRM_${table}`, id),
    addToken: (options?: TokenOptions) => addToken(db, options),
    /** Decides a write that waits in the site's own queue. */
    decide: (id: number, approve: boolean, reason?: string) =>
      decideApproval({ url, db, settings }, id, approve, reason),
    tokenFile: (token = tokens.full, name = 'news') => ({ name, kind: 'wizzo' as const, url, token }),
    panelsFile(id = adminId, name = 'news') {
      if (!account) throw new Error('A connection by panels needs the stand-in on MariaDB.');
      return { name, kind: 'wizzo' as const, url, admin: { id, path: '/admin/' }, database: account };
    },
    /** Takes the web server down and leaves the database up. */
    stop,
    /** Brings it back on the same port. */
    async start() {
      running ??= await startStandIn({ port, storage, ...settings });
      settings = running.settings;
    },
    async close() {
      await stop();
      await db.close();
      if (mariadb === true) await server?.close();
      folder.remove();
    },
  };
}
