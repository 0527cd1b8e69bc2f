import { type ChildProcess, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Release } from '../../scripts/debian-wordpress.ts';
import { type SqlServer, lacksMariaDb, startMariaDb } from './mariadb.ts';
import { findProgram, lacks } from './programs.ts';
import { freePort, scratchFolder } from './scratch.ts';
import { installedTemplate, lacksRelease, siteEnvironment } from './wordpress-template.ts';

const START_LIMIT_MS = 60_000;
const php = findProgram('php');

export const lacksWordPress = lacksMariaDb || lacks('PHP', php) || lacksRelease('newest');

type Role = 'admin' | 'editor' | 'author';
export type WordPress = Awaited<ReturnType<typeof startWordPress>>;

export interface WordPressOptions {
  /** The newest unless told. */
  release?: Release;
  permalinks?: 'pretty' | 'plain';
  /** A sub-folder, such as 'blog'. */
  folder?: string;
  /** PHP's own notation. */
  uploadMax?: string;
  postMax?: string;
  workers?: number;
  environment?: 'local' | 'production';
  /** A server to share; otherwise the site has its own. */
  mariadb?: SqlServer;
}

let sitesMade = 0;

/**
 * Real WordPress on loopback, in the time zone Asia/Jerusalem. Beside the core it has the post type `books` (meta
 * `isbn`, `page_count`, `in_print`; taxonomy `genres`), the post meta `subtitle`, and the sidebar `footer`.
 * Its theme is one of WordPress's own block themes, with the template part `THEME//footer`.
 */
export async function startWordPress(options: WordPressOptions = {}) {
  const mariadb = options.mariadb ?? (await startMariaDb());
  const template = await installedTemplate(mariadb, options.release ?? 'newest');
  const code = join(template, 'code');
  const { users, dump, version, theme } = JSON.parse(readFileSync(join(template, 'installed.json'), 'utf8')) as {
    users: Record<Role, { id: number; user: string; password: string; loginPassword: string }>;
    dump: string;
    version: string;
    theme: string;
  };
  const database = await mariadb.createDatabase(`wordpress_${++sitesMade}`);
  await mariadb.query(`SET SESSION sql_mode = ''; ${dump} SET SESSION sql_mode = DEFAULT`);
  await mariadb.query(
    `UPDATE wp_options SET option_value = ? WHERE option_name = 'permalink_structure';
     UPDATE wp_options SET option_value = '0' WHERE option_name = 'show_avatars';
     DELETE FROM wp_options WHERE option_name = 'rewrite_rules'`,
    [options.permalinks === 'plain' ? '' : '/%postname%/'],
  );

  const scratch = scratchFolder('wordpress');
  const path = options.folder ? `/${options.folder}` : '';
  const root = join(scratch.path, 'www');
  const content = join(root, path, 'wp-content');
  const env = siteEnvironment(code, content, database, path);
  for (const name of readdirSync(code)) {
    if (name !== 'wp-content') symlinkSync(join(code, name), join(root, path, name));
  }
  const port = await freePort();
  const url = `http://127.0.0.1:${port}${path}`;
  const settings = {
    'opcache.enable_cli': 1,
    'opcache.file_update_protection': 0,
    upload_max_filesize: options.uploadMax ?? '32M',
    post_max_size: options.postMax ?? '40M',
    upload_tmp_dir: scratch.path,
    sys_temp_dir: scratch.path,
  };

  let server: ChildProcess | undefined;
  const isRunning = () => server?.exitCode === null && !server.signalCode;
  // The workers are in the process group that the server leads.
  const kill = () => isRunning() && process.kill(-server!.pid!, 'SIGKILL');
  process.once('exit', kill);

  /** The REST API as a colleague uses it. `route` is like '/wp/v2/posts/1?context=edit'. */
  async function request(method: string, route: string, body?: unknown, role: Role = 'admin', headers = {}) {
    const reply = await fetch(`${url}/index.php?rest_route=${route.replace('?', '&')}`, {
      method,
      headers: {
        authorization: `Basic ${btoa(`${role}:${users[role].password}`)}`,
        'content-type': 'application/json',
        ...headers,
      },
      body: body instanceof Uint8Array ? new Uint8Array(body) : JSON.stringify(body),
    });
    const text = await reply.text();
    if (!reply.ok) throw new Error(`${method} ${route} answered ${reply.status}: ${text.slice(0, 500)}`);
    return JSON.parse(text);
  }

  async function start() {
    const flags = Object.entries(settings).flatMap(([name, value]) => ['-d', `${name}=${value}`]);
    server = spawn(php!, [...flags, '-S', `127.0.0.1:${port}`, '-t', root], {
      env: { ...env, PHP_CLI_SERVER_WORKERS: String(options.workers ?? 4), TEST_ENVIRONMENT: options.environment },
      stdio: 'ignore',
      detached: true,
    });
    for (const giveUpAt = Date.now() + START_LIMIT_MS; ; await sleep(50)) {
      try {
        await request('GET', '/wp/v2/users/me');
        return;
      } catch (error) {
        if (Date.now() > giveUpAt || !isRunning()) throw error;
      }
    }
  }

  async function stop() {
    if (!kill()) return;
    await once(server!, 'exit');
    // The workers hold the port a moment longer.
    const isRefused = (error: any) => error.cause?.code === 'ECONNREFUSED';
    while (!(await fetch(url).then(() => false, isRefused))) await sleep(10);
  }

  if (options.environment === 'production') {
    // Stands in for the https that this server lacks.
    const plugin = "<?php add_filter('wp_is_application_passwords_available', '__return_true');";
    writeFileSync(join(content, 'mu-plugins/passwords.php'), plugin);
  }
  await start();
  return {
    url,
    version,
    theme,
    /** `password` is an application password; wp-login.php takes `loginPassword`. */
    users,
    mariadb,
    /** Fits a site file's `database`. */
    database,
    uploadsFolder: join(content, 'uploads'),
    /** `more` may hold another `name`, a proxy's `url`, or `database`. */
    siteFile: (role: Role = 'admin', more: object = {}) => ({
      name: 'blog',
      kind: 'wordpress' as const,
      url,
      user: role as string,
      password: users[role].password,
      ...more,
    }),
    /** Answers the JSON, and throws on an error status. */
    rest: (method: string, route: string, body?: unknown, role?: Role) => request(method, route, body, role),
    upload: (name: string, bytes: Uint8Array, role?: Role) =>
      request('POST', '/wp/v2/media', bytes, role, {
        'content-type': 'application/octet-stream',
        'content-disposition': `attachment; filename="${Buffer.from(name).toString('latin1')}"`,
      }),
    /** One statement, on this site's database. */
    async sql(statement: string, values: unknown[] = []): Promise<any> {
      return (await mariadb.query(`USE ${database.name}; ${statement}`, values))[1];
    },
    /** Makes an undated draft an old one. Its next save then moves its date, and no second of the clock is special. */
    async backdateDraft(id: number, savedAt = '2020-01-02 03:04:05') {
      await mariadb.query(
        `UPDATE ${database.name}.wp_posts SET post_date = ?, post_modified = post_date WHERE ID = ?`,
        [savedAt, id],
      );
    },
    /** Runs PHP code on every request, as a plugin would, until the returned function is called. */
    addPlugin(source: string) {
      const file = join(content, 'mu-plugins', `${createHash('sha256').update(source).digest('hex')}.php`);
      writeFileSync(file, `<?php ${source}`);
      return () => rmSync(file);
    },
    /** Keeps the data; `start` brings the site back on the same port. */
    stop,
    start,
    /** Stops the site for good and removes its files. */
    async close() {
      await stop();
      process.off('exit', kill);
      if (!options.mariadb) await mariadb.close();
      scratch.remove();
    },
  };
}
