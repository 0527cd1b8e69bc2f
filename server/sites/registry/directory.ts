import { canonicalJson, isObject, type Json } from '../../common/json.ts';
import { Problem, toProblem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import { invalidInput } from '../../common/input/validate.ts';
import type { Capabilities } from '../contract/site.ts';
import { Connection, type SiteRow, type SiteStorage } from './connection.ts';
import { drivers, openSite, type OpenSite, type SiteFile, siteFile } from './drivers.ts';
import { requireSameSite } from './same-site.ts';
import { databaseFailure, runChecks, type SiteCheck, siteFailure } from './site-checks.ts';

export function parseSiteFile(input: unknown): SiteFile {
  const parsed = siteFile.safeParse(input);
  if (parsed.success) return parsed.data;
  const given = isObject(input) ? input : {};
  const form = siteFile.options.find(({ shape }) => shape.kind.value === given.kind);
  // A misspelt key is likelier to mean one that is missing.
  const keys = Object.keys(form?.shape ?? {}).sort((a, b) => Number(a in given) - Number(b in given));
  throw invalidInput(parsed.error, "The site's description", keys);
}

/** Notes name rows that are still to be removed from the site, so they outlive a new login, unless their key is lost. */
function keepsNotes(saved: Connection, file: SiteFile): boolean {
  const { kind, url, database } = saved.fileIfKept ?? {};
  return kind === file.kind && (url === file.url || (database !== undefined && database.name === file.database?.name));
}

/** A form sends as empty what a site file leaves out. */
function isSameDatabase(...files: (SiteFile | undefined)[]): boolean {
  const [first, second] = files.map((file) =>
    canonicalJson(
      JSON.parse(
        JSON.stringify(file?.database ?? null, (_key, value: Json) => (value === '' ? undefined : value)),
      ) as Json,
    ),
  );
  return first === second;
}

/** The sites that Paneldesk knows. */
export class SiteDirectory {
  readonly #storage: SiteStorage;
  readonly #connections = new Map<number, Connection>();

  constructor(storage: SiteStorage) {
    this.#storage = storage;
    for (const row of storage.store.all<SiteRow>('SELECT * FROM sites ORDER BY id')) {
      this.#connections.set(row.id, new Connection(row, storage));
    }
  }

  list(): Connection[] {
    return [...this.#connections.values()];
  }

  get(id: number): Connection {
    const connection = this.#connections.get(id);
    if (!connection) throw new Problem('unknown_site', 'That site has been removed. Pick one from the list of sites.');
    return connection;
  }

  find(name: string): Connection | undefined {
    return this.list().find((connection) => connection.name.toLowerCase() === name.toLowerCase());
  }

  named(name: string): Connection {
    const connection = this.find(name);
    if (connection) return connection;
    throw unknownName(
      'site',
      name,
      this.list().map((known) => known.name),
    );
  }

  /** Checks details that have not been saved. A database is `optional` only where these are its saved details. */
  check(input: unknown, replacing?: number): Promise<SiteCheck[]> {
    const file = parseSiteFile(input);
    return this.#trial(file, (driver) => this.#checkEntered(driver, file, replacing));
  }

  async recheck(connection: Connection): Promise<SiteCheck[]> {
    const checks = await runChecks(connection, connection.file);
    const failure = siteFailure(checks);
    connection.noteHealth(failure);
    if (connection.database) connection.noteDatabaseHealth(databaseFailure(checks));
    if (!failure) await Promise.all([connection.refreshCapabilities(), connection.panels(true)]);
    return checks;
  }

  /** Saves a site once its checks pass. With `replacing`, that site keeps its agents, queue and history. */
  add(input: unknown, replacing?: number): Promise<Connection> {
    return this.#add(input, replacing, requireSameSite);
  }

  /** As `add`, for a site that Paneldesk runs itself, and so knows at any address. */
  addOwn(input: unknown, replacing?: number): Promise<Connection> {
    return this.#add(input, replacing, () => Promise.resolve());
  }

  async #add(input: unknown, replacing: number | undefined, vetMove: typeof requireSameSite): Promise<Connection> {
    const file = parseSiteFile(input);
    this.#requireFreeName(file.name, replacing);
    let checks: SiteCheck[] = [];
    const capabilities = await this.#trial(file, async (driver) => {
      checks = await this.#checkEntered(driver, file, replacing);
      const failure = siteFailure(checks);
      if (failure) throw failure;
      if (replacing !== undefined && this.#storage.hasWrites(replacing))
        await vetMove(this.get(replacing), file, driver.site);
      return driver.site.capabilities();
    });
    this.#requireFreeName(file.name, replacing);
    const replaced = replacing === undefined ? undefined : this.get(replacing);
    await replaced?.close();
    const connection = this.#save(file, capabilities, replacing);
    connection.noteHealth();
    connection.noteDatabaseHealth(databaseFailure(checks));
    if (replaced?.url === file.url) await this.#revokeLoginOf(replaced);
    // The site is saved by now; what could not be learnt is fetched at its first use.
    await connection.learnPanels().catch(() => undefined);
    return connection;
  }

  /** Also removes its agents, queue and history. Answers why its login could not be revoked on the site, if so. */
  async remove(id: number): Promise<Problem | undefined> {
    const connection = this.get(id);
    this.#connections.delete(id);
    await connection.close().catch(() => undefined);
    this.#storage.store.durably(() => this.#storage.store.run('DELETE FROM sites WHERE id = ?', id));
    for (const topic of ['sites', 'agents', 'writes', 'clients'] as const) this.#storage.events.changed(topic);
    return this.#revokeLoginOf(connection);
  }

  /** Ends a login that was made for Paneldesk, unless a saved site has it. */
  async revokeLogin(file: SiteFile): Promise<void> {
    const inUse = this.list().flatMap((connection) => (connection.kind === file.kind && connection.fileIfKept) || []);
    await drivers.get(file.kind)?.revokeLogin?.(file, inUse);
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.list().map((connection) => connection.close()));
  }

  async #revokeLoginOf(connection: Connection): Promise<Problem | undefined> {
    // A password that the site has refused opens nothing, and trying it again could get this computer locked out.
    if (!drivers.get(connection.kind)?.revokeLogin || connection.loginRefusal?.code === 'login_refused')
      return undefined;
    try {
      await this.revokeLogin(connection.file);
      return undefined;
    } catch (error) {
      const problem = toProblem(error);
      return problem.code === 'login_refused' ? undefined : problem;
    }
  }

  /** A database that is down must not keep a new login from being saved, but newly typed details have to work. */
  async #checkEntered(driver: OpenSite, file: SiteFile, replacing: number | undefined): Promise<SiteCheck[]> {
    const saved = replacing === undefined ? undefined : this.get(replacing).fileIfKept;
    const checks = await runChecks(driver, file);
    return isSameDatabase(saved, file) ? checks : checks.map(({ optional: _optional, ...check }) => check);
  }

  #requireFreeName(name: string, replacing: number | undefined): void {
    const taken = this.find(name);
    if (!taken || taken.id === replacing) return;
    throw new Problem(
      'site_exists',
      `A site named "${name}" exists. Pick another name, or change that site's details.`,
      { name },
    );
  }

  #save(file: SiteFile, capabilities: Capabilities, replacing: number | undefined): Connection {
    const { store, secrets } = this.#storage;
    const sealed = secrets.seal(JSON.stringify(file));
    const row = store.durably(() => {
      if (replacing !== undefined) {
        store.run('DELETE FROM schemas WHERE site_id = ?', replacing);
        if (!keepsNotes(this.get(replacing), file)) store.run('DELETE FROM driver_notes WHERE site_id = ?', replacing);
      }
      return store.get<SiteRow>(
        `INSERT INTO sites (id, name, kind, url, sealed_file, capabilities, has_database, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT (id) DO UPDATE SET name = excluded.name, kind = excluded.kind, url = excluded.url,
           sealed_file = excluded.sealed_file, capabilities = excluded.capabilities, has_database = excluded.has_database
         RETURNING *`,
        replacing ?? null,
        file.name,
        file.kind,
        file.url,
        sealed,
        JSON.stringify(capabilities),
        Number(file.database !== undefined),
        Date.now(),
      ) as SiteRow;
    });
    const connection = new Connection(row, this.#storage, Date.now());
    this.#connections.set(row.id, connection);
    return connection;
  }

  async #trial<Result>(file: SiteFile, work: (driver: OpenSite) => Promise<Result>): Promise<Result> {
    const notes = new Map<string, Json | undefined>();
    const driver = openSite(file, {
      notes: { get: (key) => notes.get(key), set: (key, value) => void notes.set(key, value) },
      described: () => [],
      allowedHosts: this.#storage.allowedHosts,
    });
    try {
      return await work(driver);
    } finally {
      await driver.close().catch(() => undefined);
    }
  }
}
