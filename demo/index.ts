import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { addToken, ADMIN_ID } from './accounts.ts';
import { seedContent } from './content/seed.ts';
import { Database } from './database/database.ts';
import type { Storage } from './database/engine.ts';
import { createTables } from './database/tables.ts';
import { TOOLS } from './mcp/dispatch.ts';
import { text } from './php.ts';
import { DEFAULT_SETTINGS, type Settings } from './settings.ts';
import type { Site } from './site.ts';
import { adminEndpoint } from './web/admin-endpoint.ts';
import { mcpEndpoint } from './web/mcp-endpoint.ts';
import { publicPages } from './web/public-pages.ts';

/** As PHP's `post_max_size`. */
const REQUEST_LIMIT = '48mb';

export interface StandInOptions extends Partial<Settings> {
  /** A free one by default. */
  port?: number;
  storage: Storage;
}

export interface StandIn {
  url: string;
  tokens: { full: string; withoutSql: string };
  adminId: number;
  settings: Settings;
  close(): Promise<void>;
}

/** Fills an empty database, and leaves a used one as it is. */
async function install(db: Database): Promise<StandIn['tokens']> {
  await createTables(db);
  if ((await db.count('CRM_adminPanel_panels')) === 0) {
    await db.query('BEGIN');
    await seedContent(db);
    await addToken(db, { name: 'demo' });
    const allowedTools = TOOLS.map(({ name }) => name).filter((name) => !name.startsWith('db_'));
    await addToken(db, { name: 'demo without SQL', allowedTools });
    await db.query('COMMIT');
  }
  const token = async (id: number): Promise<string> => text((await db.find('CRM_adminPanel_mcp_tokens', id))?.token);
  return { full: await token(1), withoutSql: await token(2) };
}

function application(site: Site): express.Express {
  return express()
    .disable('x-powered-by')
    .set('query parser', 'extended')
    .all('/system/mcp', express.text({ type: () => true, limit: REQUEST_LIMIT }), mcpEndpoint(site))
    .use('/admin', express.urlencoded({ extended: true, limit: REQUEST_LIMIT }), adminEndpoint(site.db))
    .use(publicPages(site.db));
}

/** Starts the stand-in site on loopback. */
export async function startStandIn({ port = 0, storage, ...chosen }: StandInOptions): Promise<StandIn> {
  const db = await Database.open(storage);
  try {
    const tokens = await install(db);
    const server = createServer().listen(port, '127.0.0.1');
    await once(server, 'listening');
    const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const settings = { ...DEFAULT_SETTINGS, ...chosen };
    server.on('request', application({ url, db, settings }));
    const close = async (): Promise<void> => {
      server.close().closeAllConnections();
      await once(server, 'close');
      await db.close();
    };
    return { url, tokens, adminId: ADMIN_ID, settings, close };
  } catch (error) {
    await db.close();
    throw error;
  }
}
