import type { Events } from '../../common/events.ts';
import { canonicalJson, type Json, type JsonObject } from '../../common/json.ts';
import { asUnavailable, Problem, type ProblemData, SiteUnavailable } from '../../common/problem.ts';
import { unknownName } from '../../common/suggest.ts';
import { MINUTE } from '../../common/time.ts';
import type { SiteDatabase } from '../../sql/site-database.ts';
import type { Secrets } from '../../store/secrets.ts';
import type { Store } from '../../store/store.ts';
import type { DriverNotes } from '../contract/driver.ts';
import type { Panel, PanelAddress, PanelSummary, RecordId, SiteRecord } from '../contract/panel.ts';
import type { Capabilities, Site, Access } from '../contract/site.ts';
import { openSite, type OpenSite, type SiteFile } from './drivers.ts';
import { LoginLock } from './login-lock.ts';
import { readingTime, type RecordCopies } from './record-copies.ts';
import { SchemaCache } from './schema-cache.ts';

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
}

export interface SiteHealth {
  state: 'unknown' | 'online' | 'offline';
  /** When it entered that state, and when the site was last tried. */
  since: number;
  checkedAt: number;
  problem?: ProblemData;
}

export interface SiteStorage {
  store: Store;
  secrets: Secrets;
  events: Events;
  copiesOf(siteId: number): RecordCopies;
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
  health: SiteHealth = { state: 'unknown', since: Date.now(), checkedAt: 0 };
  readonly #storage: SiteStorage;
  readonly #sealedFile: string;
  readonly #schemas: SchemaCache;
  readonly #login: LoginLock;
  #driver: OpenSite | undefined;
  #capabilitiesAskedAt: number;
  #refreshing: Promise<Capabilities> | undefined;

  constructor(row: SiteRow, storage: SiteStorage, capabilitiesAskedAt = 0) {
    this.#capabilitiesAskedAt = capabilitiesAskedAt;
    ({ id: this.id, name: this.name, kind: this.kind, url: this.url } = row);
    this.#sealedFile = row.sealed_file;
    this.#storage = storage;
    this.capabilities = row.capabilities === null ? undefined : (JSON.parse(row.capabilities) as Capabilities);
    this.preferences = JSON.parse(row.preferences) as JsonObject;
    this.copies = storage.copiesOf(row.id);
    this.#schemas = new SchemaCache(storage.store, row.id);
    this.#login = new LoginLock(storage.store, row.id, row.login_refusal);
    if (this.loginRefusal) this.health = { ...this.health, state: 'offline', problem: this.loginRefusal.toJSON() };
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

  noteHealth(failure?: Problem): void {
    this.#login.note(failure);
    const problem = this.loginRefusal ?? failure;
    const state = problem ? 'offline' : 'online';
    const changed = state !== this.health.state || problem?.code !== this.health.problem?.code;
    const now = Date.now();
    const since = state === this.health.state ? this.health.since : now;
    this.health = { state, since, checkedAt: now, problem: problem?.toJSON() };
    if (changed) this.#storage.events.changed('sites');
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

  /** Fresh from the site, by id as text. */
  async read(panel: Panel, ids: RecordId[]): Promise<Map<string, SiteRecord>> {
    const askedAt = readingTime();
    const records = ids.length > 0 ? await this.use((site) => site.readRecords(panel, ids)) : [];
    if (records.length > 0) this.copies.keep(panel, records, askedAt);
    return new Map(records.map((record) => [String(record.id), record]));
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
