import { randomBytes } from 'node:crypto';
import { quoteName } from '../../../sql/quoting.ts';
import type { SiteDatabase } from '../../../sql/site-database.ts';
import type { DriverNotes } from '../../contract/driver.ts';
import type { TokenSource } from '../token/mcp-endpoint.ts';
import type { Moment, OwnTable } from './own-tables.ts';

const LIFETIME: Moment = { inSeconds: 600 };
const RENEW_AFTER_MS = 300_000;
const SECRET_LENGTH = 64;

type Made = { table: string; column: string; secret: string };

export interface PassOptions<Role extends string> {
  database: SiteDatabase;
  notes: DriverNotes;
  noteKey: string;
  /** Rejects unless the read-only checks pass. */
  table(): Promise<OwnTable<Role | 'token' | 'expires'>>;
  values: Partial<Record<Role, string | number | Moment>>;
  /** Every secret is added, so that no message can quote it. */
  secrets: string[];
}

/**
 * A short-lived row that lets us in: an admin session or an MCP token. It is noted before it is made, and only ever
 * matched by its own random secret, so no other row can be touched and a crash leaves nothing unaccounted for.
 */
export class Pass<Role extends string> implements TokenSource {
  readonly #options: PassOptions<Role>;
  #current: { secret: string; renewedAt: number } | undefined;
  #renewing: Promise<string> | undefined;

  constructor(options: PassOptions<Role>) {
    this.#options = options;
  }

  async get(): Promise<string> {
    const current = this.#current;
    return current && Math.abs(Date.now() - current.renewedAt) < RENEW_AFTER_MS ? current.secret : this.#renewOnce();
  }

  /** The site may have removed the row, as when the admin logs out everywhere. */
  async revive(secret: string): Promise<boolean> {
    return (await this.#renewOnce()) !== secret;
  }

  /** Removes the rows of this run, and any that a crash left. */
  async remove(): Promise<void> {
    await this.#renewing?.catch(() => undefined);
    this.#current = undefined;
    await this.#removeNoted();
  }

  async removeLeftovers(): Promise<void> {
    if (!this.#current && !this.#renewing) await this.#removeNoted();
  }

  #renewOnce(): Promise<string> {
    this.#renewing ??= this.#renew().finally(() => (this.#renewing = undefined));
    return this.#renewing;
  }

  async #renew(): Promise<string> {
    const { database, notes, noteKey, values, secrets } = this.#options;
    const table: OwnTable<string> = await this.#options.table();
    let secret = this.#current?.secret;
    if (!secret || !(await table.prolong(database, { expires: LIFETIME }, { token: secret }))) {
      await this.#removeNoted();
      const column = table.column('token');
      const room = Number(/\d+/.exec(column?.type ?? '')?.[0] ?? SECRET_LENGTH);
      secret = randomBytes(SECRET_LENGTH / 2)
        .toString('hex')
        .slice(0, room);
      secrets.push(secret);
      notes.set(noteKey, { table: table.name, column: column?.name, secret });
      await table.insert(database, { ...values, token: secret, expires: LIFETIME });
    }
    this.#current = { secret, renewedAt: Date.now() };
    return secret;
  }

  async #removeNoted(): Promise<void> {
    const { database, notes, noteKey } = this.#options;
    const made = notes.get(noteKey) as Made | undefined;
    if (!made) return;
    await database.execute(`DELETE FROM ${quoteName(made.table)} WHERE ${quoteName(made.column)} = ?`, [made.secret]);
    if ((notes.get(noteKey) as Made | undefined)?.secret === made.secret) notes.set(noteKey, undefined);
  }
}
