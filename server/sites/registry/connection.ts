import type { Events } from '../../common/events.ts';
import { canonicalJson, type Json, type JsonObject } from '../../common/json.ts';
import { asUnavailable, Problem, SiteUnavailable, toProblem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import { MINUTE } from '../../common/time.ts';
import type { SiteDatabase } from '../../sql/site-database.ts';
import type { Secrets } from '../../store/secrets.ts';
import type { Store } from '../../store/store.ts';
import type { DriverNotes, PaceLimits } from '../contract/driver.ts';
import type { Panel, PanelAddress, PanelSummary, RecordId, SiteRecord } from '../contract/panel.ts';
import type { Capabilities, Site, Access } from '../contract/site.ts';
import { drivers, openSite, type OpenSite, type SiteFile } from './drivers.ts';
import { differs, type Health, healthAfter, unknownHealth } from './health.ts';
import { LoginLock } from './login-lock.ts';
import { readingTime, type RecordCopies } from './record-copies.ts';
import { SchemaCache } from './schema-cache.ts';
import { firstFailure } from './site-checks.ts';

const CAPABILITIES_MAX_AGE = 10 * MINUTE;

export interface SiteRow {
  id: number;
  name: string;
  kind: SiteFile['kind'];
  url: string;
  sealed_file: string;
  preferences: string;
  capabilities: string | null;
  login_refusal: string | null;
  has_database: number | null;
}

export interface SiteStorage {
  store: Store;
  secrets: Secrets;
  events: Events;
  copiesOf(siteId: number): RecordCopies;
  /** Whether the site has a queue or a history. */
  hasWrites(siteId: number): boolean;
  allowedHosts: () => string[];
}

export interface OpenOptions {
  access?: Access;
  refresh?: boolean;
}

/** One site, with what Paneldesk remembers of it: capabilities, schemas, dated copies and health. */
export class Connection {
  readonly id: number;
  readonly name: string;
  readonly kind: SiteFile['kind'];
  readonly url: string;
  readonly copies: RecordCopies;
  capabilities: Capabilities | undefined;
  preferences: JsonObject;
  health = unknownHealth();
  databaseHealth = unknownHealth();
  /** Known also when the details cannot be unsealed, unless they were saved in format 1. */
  readonly hasDatabase: boolean | null;
  readonly #storage: SiteStorage;
  readonly #sealedFile: string;
  readonly #schemas: SchemaCache;
  readonly #login: LoginLock;
  #driver: OpenSite | undefined;
  #probing: Promise<void> | undefined;
  #capabilitiesAskedAt: number;
  #refreshing: Promise<Capabilities> | undefined;

  constructor(row: SiteRow, storage: SiteStorage, capabilitiesAskedAt = 0) {
    this.#capabilitiesAskedAt = capabilitiesAskedAt;
    ({ id: this.id, name: this.name, kind: this.kind, url: this.url } = row);
    this.#sealedFile = row.sealed_file;
    this.hasDatabase = row.has_database === null ? null : row.has_database === 1;
    this.#storage = storage;
    this.capabilities = row.capabilities === null ? undefined : (JSON.parse(row.capabilities) as Capabilities);
    this.preferences = JSON.parse(row.preferences) as JsonObject;
    this.copies = storage.copiesOf(row.id);
    this.#schemas = new SchemaCache(storage.store, row.id);
    this.#login = new LoginLock(storage.store, row.id, row.login_refusal);
    if (this.loginRefusal)
      this.health = { ...healthAfter(this.health, this.loginRefusal.toJSON(), true), checkedAt: 0 };
  }

  /** Holds the secrets. */
  get file(): SiteFile {
    try {
      return JSON.parse(this.#storage.secrets.open(this.#sealedFile)) as SiteFile;
    } catch (error) {
      // Decisions wait for the login to be entered again.
      throw error instanceof Problem ? asUnavailable(error) : error;
    }
  }

  /** Nothing where the key to it has been lost. */
  get fileIfKept(): SiteFile | undefined {
    try {
      return this.file;
    } catch (error) {
      if (error instanceof Problem && error.code === 'secrets_key_lost') return undefined;
      throw error;
    }
  }

  get pace(): PaceLimits {
    return drivers.get(this.kind)!.pace;
  }

  get site(): Site {
    return this.#openDriver().site;
  }

  get database(): SiteDatabase | undefined {
    return this.#openDriver().database;
  }

  /** Set from a refused login until a person has checked the site, or saved its login, with success. */
  get loginRefusal(): SiteUnavailable | undefined {
    return this.#login.refusal;
  }

  /** Reads from the site, and learns its health from how that goes. */
  async use<Result>(read: (site: Site) => Promise<Result>): Promise<Result> {
    if (this.loginRefusal) throw this.loginRefusal;
    try {
      const result = await read(this.site);
      // A read that was under way, or that a driver answered from memory, does not take a refusal back.
      if (!this.loginRefusal) this.noteHealth();
      return result;
    } catch (error) {
      if (!(error instanceof SiteUnavailable)) throw error;
      this.noteHealth(error);
      throw this.loginRefusal ?? error;
    }
  }

  /** A site that fails even this, as WordPress does with its database down, is out of use whatever its error says. */
  requireUp(): Promise<void> {
    return this.use((site) =>
      site.ping().catch((error: unknown) => {
        throw error instanceof Problem ? asUnavailable(error) : error;
      }),
    );
  }

  noteHealth(failure?: Problem): void {
    this.#login.note(failure);
    const before = this.health;
    this.health = healthAfter(before, (this.loginRefusal ?? failure)?.toJSON(), this.loginRefusal !== undefined);
    if (differs(before, this.health)) this.#storage.events.changed('sites');
  }

  noteDatabaseHealth(failure?: Problem): void {
    const before = this.databaseHealth;
    this.databaseHealth = healthAfter(before, failure?.toJSON());
    if (differs(before, this.databaseHealth)) this.#storage.events.changed('sites');
  }

  /** Learns the health of whatever was last tried longer ago than `maxAge`. A refused login is left alone. */
  probe(maxAge: number): Promise<void> {
    const isDue = ({ checkedAt, needs }: Health): boolean => !needs && Math.abs(Date.now() - checkedAt) > maxAge;
    const ask = async (): Promise<void> => {
      if (isDue(this.health))
        await this.use((site) => site.ping()).catch((error: unknown) => this.noteHealth(toProblem(error)));
      const { database } = this;
      if (database && !this.health.needs && isDue(this.databaseHealth))
        this.noteDatabaseHealth(firstFailure(await database.check()));
    };
    // What is left to fail is unsealing the details, which the health has told by then, or a store that has closed.
    return (this.#probing ??= ask()
      .catch(() => undefined)
      .finally(() => (this.#probing = undefined)));
  }

  /** In the background, so that the tool list never waits for the site. */
  keepCapabilitiesFresh(): void {
    if (Math.abs(Date.now() - this.#capabilitiesAskedAt) > CAPABILITIES_MAX_AGE)
      this.refreshCapabilities().catch(() => undefined);
  }

  refreshCapabilities(): Promise<Capabilities> {
    this.#capabilitiesAskedAt = Date.now();
    this.#refreshing ??= this.use((site) => site.capabilities())
      .then((capabilities) => {
        if (this.capabilities && this.capabilities.identity !== capabilities.identity) this.#schemas.clear();
        if (canonicalJson(capabilities) === canonicalJson(this.capabilities)) return capabilities;
        this.capabilities = capabilities;
        this.#save('capabilities', capabilities);
        return capabilities;
      })
      .finally(() => (this.#refreshing = undefined));
    return this.#refreshing;
  }

  setPreferences(changes: JsonObject): void {
    this.preferences = { ...this.preferences, ...changes };
    this.#save('preferences', this.preferences);
  }

  panels(refresh = false): Promise<PanelSummary[]> {
    return this.#schemas.get('panels', () => this.use((site) => site.listPanels()), refresh);
  }

  async panelNamed(name: string): Promise<PanelSummary> {
    const known = (await this.panels()).find((panel) => panel.name === name);
    if (known) return known;
    const panels = await this.panels(true);
    const added = panels.find((panel) => panel.name === name);
    if (added) return added;
    throw unknownName(
      'panel',
      name,
      panels.map((panel) => panel.name),
    );
  }

  async open(address: PanelAddress, { access = 'read', refresh = false }: OpenOptions = {}): Promise<Panel> {
    await this.panelNamed(address.panel);
    const describe = (): Promise<Panel['schema']> => this.use((site) => site.describePanel(address, access));
    return { address, schema: await this.#schemas.get(canonicalJson(address), describe, refresh) };
  }

  /** Fetches every schema that is not cached, which read-only agents, dry runs and work offline then rely on. */
  async learnPanels(): Promise<void> {
    const panels = await this.panels();
    await Promise.allSettled(panels.map(({ name }) => this.open({ panel: name }, { access: 'write' })));
  }

  /** For when the site disagrees with the cached schema. */
  distrust(panel: Panel): void {
    this.#schemas.expire(canonicalJson(panel.address));
  }

  /** Fresh from the site, by id as text. Fields that are read apart are left out where `needed` names none of them. */
  async read(panel: Panel, ids: RecordId[], needed?: string[]): Promise<Map<string, SiteRecord>> {
    const askedAt = readingTime();
    const apart = panel.schema.form?.fields.filter(({ readApart }) => readApart) ?? [];
    const isSpared = needed && apart.length > 0 && !apart.some(({ name }) => needed.includes(name));
    const extent = isSpared ? 'without_apart' : undefined;
    const records = ids.length > 0 ? await this.use((site) => site.readRecords(panel, ids, extent)) : [];
    if (records.length > 0 && !isSpared) this.copies.keep(panel, records, askedAt);
    return new Map(records.map((record) => [String(record.id), record]));
  }

  /** The data of one of the site's own tools that needs no approval, or nothing where it has no such tool. */
  async callTool(tool: string, args: JsonObject): Promise<Json | undefined> {
    if (this.loginRefusal) throw this.loginRefusal;
    const outcome = await this.site.callTool({ kind: 'call', tool, arguments: args });
    // Without the tool there may have been no request, and so nothing to learn of the site's health.
    return (
      outcome && this.use(async () => ('problem' in outcome ? Promise.reject(outcome.problem) : (outcome.data ?? null)))
    );
  }

  async close(): Promise<void> {
    await this.#driver?.close();
  }

  #save(column: 'capabilities' | 'preferences', value: object): void {
    this.#storage.store.run(`UPDATE sites SET ${column} = ? WHERE id = ?`, JSON.stringify(value), this.id);
    this.#storage.events.changed('sites');
  }

  #openDriver(): OpenSite {
    this.#driver ??= openSite(this.file, {
      notes: sealedNotes(this.#storage, this.id),
      described: () => this.#schemas.panels(),
      allowedHosts: this.#storage.allowedHosts,
    });
    return this.#driver;
  }
}

function sealedNotes({ store, secrets }: SiteStorage, siteId: number): DriverNotes {
  return {
    get(key) {
      const sql = 'SELECT sealed_value AS sealed FROM driver_notes WHERE site_id = ? AND key = ?';
      const row = store.get<{ sealed: string }>(sql, siteId, key);
      return row && (JSON.parse(secrets.open(row.sealed)) as Json);
    },
    set(key, value) {
      store.durably(() =>
        value === undefined
          ? store.run('DELETE FROM driver_notes WHERE site_id = ? AND key = ?', siteId, key)
          : store.run('REPLACE INTO driver_notes VALUES (?, ?, ?)', siteId, key, secrets.seal(JSON.stringify(value))),
      );
    },
  };
}
