import { z } from 'zod';
import type { Events } from '../common/events.ts';
import type { Json } from '../common/json.ts';
import type { Store } from './store.ts';

export const userSettings = z.object({
  language: z.enum(['system', 'en', 'he']),
  theme: z.enum(['system', 'light', 'dark']),
  notifications: z.boolean(),
  /** Folders from which an agent may import by path. */
  sharedFolders: z.array(z.string().min(1)).max(100),
  /** Hosts from which an agent may import although their address is not public. */
  allowedHosts: z.array(z.string().trim().toLowerCase().min(1)).max(100),
});

export type UserSettings = z.output<typeof userSettings>;

const DEFAULTS: UserSettings = {
  language: 'system',
  theme: 'system',
  notifications: true,
  sharedFolders: [],
  allowedHosts: [],
};

export class Settings {
  readonly #store: Store;
  readonly #events: Events;

  constructor(store: Store, events: Events) {
    this.#store = store;
    this.#events = events;
  }

  get(): UserSettings {
    return { ...DEFAULTS, ...(this.internal('user') as Partial<UserSettings> | undefined) };
  }

  update(changes: Partial<UserSettings>): UserSettings {
    this.setInternal('user', { ...this.get(), ...changes });
    this.#events.changed('settings');
    return this.get();
  }

  /** A value that Paneldesk keeps for itself. */
  internal(key: string): Json | undefined {
    const row = this.#store.get<{ value: string }>('SELECT value FROM settings WHERE key = ?', key);
    return row && (JSON.parse(row.value) as Json);
  }

  setInternal(key: string, value: Json): void {
    this.#store.durably(() => this.#store.run('REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value)));
  }
}
