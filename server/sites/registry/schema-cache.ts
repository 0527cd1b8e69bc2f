import { Problem, SiteUnavailable } from '../../common/problem.ts';
import { DAY } from '../../common/time.ts';
import type { Store } from '../../store/store.ts';
import type { Panel, PanelAddress, PanelSchema } from '../contract/panel.ts';

const MAX_AGE = 30 * DAY;
const MAX_IN_MEMORY = 500;

interface Entry {
  value: unknown;
  fetchedAt: number;
}

/** One site's panel list and schemas. An old entry still serves while the site cannot be asked. */
export class SchemaCache {
  readonly #store: Store;
  readonly #siteId: number;
  readonly #entries = new Map<string, Entry>();
  readonly #fetching = new Map<string, Promise<unknown>>();

  constructor(store: Store, siteId: number) {
    this.#store = store;
    this.#siteId = siteId;
  }

  async get<Value>(key: string, fetch: () => Promise<Value>, refresh = false): Promise<Value> {
    const cached = this.#find(key);
    if (cached && !refresh && Math.abs(Date.now() - cached.fetchedAt) < MAX_AGE) return cached.value as Value;
    // Whoever was asking already may not have been allowed to describe it.
    const shared = this.#fetching.get(key)?.catch((error: unknown) => {
      if (!(error instanceof Problem && error.code === 'schema_not_cached')) throw error;
      return this.#fetch(key, fetch);
    });
    const fetching = shared ?? this.#fetch(key, fetch);
    try {
      return (await fetching) as Value;
    } catch (error) {
      const cannotAsk =
        error instanceof SiteUnavailable || (error instanceof Problem && error.code === 'schema_not_cached');
      if (cached && cannotAsk) return cached.value as Value;
      throw error;
    }
  }

  panels(): Panel[] {
    const sql = "SELECT key FROM schemas WHERE site_id = ? AND key LIKE '{%'";
    return this.#store
      .all<{ key: string }>(sql, this.#siteId)
      .map(({ key }) => ({ address: JSON.parse(key) as PanelAddress, schema: this.#find(key)?.value as PanelSchema }));
  }

  /** Has the entry fetched again at its next use. */
  expire(key: string): void {
    this.#entries.delete(key);
    this.#store.run('UPDATE schemas SET fetched_at = 0 WHERE site_id = ? AND key = ?', this.#siteId, key);
  }

  clear(): void {
    this.#entries.clear();
    this.#store.run('DELETE FROM schemas WHERE site_id = ?', this.#siteId);
  }

  #find(key: string): Entry | undefined {
    const known = this.#entries.get(key);
    if (known) return known;
    const row = this.#store.get<{ value: string; fetchedAt: number }>(
      'SELECT value, fetched_at AS fetchedAt FROM schemas WHERE site_id = ? AND key = ?',
      this.#siteId,
      key,
    );
    return row && this.#keep(key, { value: JSON.parse(row.value), fetchedAt: row.fetchedAt });
  }

  #keep(key: string, entry: Entry): Entry {
    if (this.#entries.size >= MAX_IN_MEMORY) this.#entries.clear();
    this.#entries.set(key, entry);
    return entry;
  }

  #fetch(key: string, fetch: () => Promise<unknown>): Promise<unknown> {
    const fetching = fetch()
      .then((value) => {
        const fetchedAt = Date.now();
        this.#store.run(
          'REPLACE INTO schemas VALUES (?, ?, ?, ?)',
          this.#siteId,
          key,
          JSON.stringify(value),
          fetchedAt,
        );
        return this.#keep(key, { value, fetchedAt }).value;
      })
      .finally(() => this.#fetching.delete(key));
    this.#fetching.set(key, fetching);
    return fetching;
  }
}
