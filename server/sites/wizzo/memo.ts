const LIFETIME_MS = 5 * 60_000;

/** Remembers facts about a site's structure for a few minutes. A failure is not remembered. */
export class Memo<Value> {
  readonly #entries = new Map<string, { until: number; value: Promise<Value> }>();

  get(key: string, load: () => Promise<Value>): Promise<Value> {
    const entry = this.#entries.get(key);
    if (entry && entry.until > Date.now()) return entry.value;
    const value = load();
    this.#entries.set(key, { until: Date.now() + LIFETIME_MS, value });
    value.catch(() => this.#entries.delete(key));
    return value;
  }

  set(key: string, value: Value): void {
    this.#entries.set(key, { until: Date.now() + LIFETIME_MS, value: Promise.resolve(value) });
  }

  clear(): void {
    this.#entries.clear();
  }
}
