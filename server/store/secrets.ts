import type { Entry } from '@napi-rs/keyring';
import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Problem } from '../common/problem.ts';
import type { Settings } from './settings.ts';

const KEY_BYTES = 32;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

function keychainEntry(account: string): Entry {
  const keyring = createRequire(import.meta.url)('@napi-rs/keyring') as typeof import('@napi-rs/keyring');
  // Linux's kernel keyring forgets at reboot, so only the desktop's secret service will do.
  return new keyring.Entry('Paneldesk', account, { linux: { store: 'secret-service' } });
}

function keyLost(): Problem {
  return new Problem(
    'secrets_key_lost',
    "The key to the saved passwords is missing. Enter this site's login again under Sites; its queue and history are safe.",
  );
}

/** Encrypts secrets under a key in the system's keychain or, where there is none, in a file that only the user can read. */
export class Secrets {
  readonly #keyFile: string;
  readonly #settings: Settings;
  #key: Buffer | undefined;

  constructor(home: string, settings: Settings) {
    this.#keyFile = join(home, 'secrets.key');
    this.#settings = settings;
  }

  get keyPlace(): 'keychain' | 'file' | 'none' {
    if (this.#settings.internal('keychainAccount')) return 'keychain';
    return existsSync(this.#keyFile) ? 'file' : 'none';
  }

  seal(text: string): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv('aes-256-gcm', this.#findKey() ?? this.#makeKey(), nonce);
    return Buffer.concat([nonce, cipher.update(text, 'utf8'), cipher.final(), cipher.getAuthTag()]).toString('base64');
  }

  open(sealed: string): string {
    const key = this.#findKey();
    if (!key) throw keyLost();
    const bytes = Buffer.from(sealed, 'base64');
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(bytes.subarray(-TAG_BYTES));
      return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
    } catch {
      throw keyLost();
    }
  }

  #findKey(): Buffer | undefined {
    if (this.#key) return this.#key;
    const key = Buffer.from(this.#readKey() ?? '', 'base64');
    if (key.length === KEY_BYTES) this.#key = key;
    return this.#key;
  }

  #readKey(): string | null {
    const account = this.#settings.internal('keychainAccount');
    if (typeof account !== 'string') return existsSync(this.#keyFile) ? readFileSync(this.#keyFile, 'utf8') : null;
    try {
      return keychainEntry(account).getPassword();
    } catch {
      // Locked is not lost: a new key now would orphan every saved password.
      throw new Problem(
        'keychain_locked',
        "The system's keychain is locked or refused Paneldesk. Unlock it or allow access, then try again.",
      );
    }
  }

  #makeKey(): Buffer {
    const key = randomBytes(KEY_BYTES);
    const account = this.#storeInKeychain(key.toString('base64'));
    if (!account) writeFileSync(this.#keyFile, key.toString('base64'), { mode: 0o600, flush: true });
    this.#settings.setInternal('keychainAccount', account);
    this.#key = key;
    return key;
  }

  #storeInKeychain(key: string): string | null {
    if (process.env.PANELDESK_KEYCHAIN === 'off') return null;
    const account = randomUUID();
    try {
      keychainEntry(account).setPassword(key);
      return keychainEntry(account).getPassword() === key ? account : null;
    } catch {
      return null;
    }
  }
}
