import { lstatSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Json, JsonObject } from '../common/json.ts';
import type { ProblemCode } from '../common/problem-codes/index.ts';
import { codeOf, Problem } from '../common/problem.ts';
import { ConfigSyntaxError, entriesIn, withEntry, withoutEntry } from './config-text.ts';

/** Claude Code keeps its history of projects in the same file, which can reach tens of megabytes. */
export const MAX_CONFIG_MEGABYTES = 64;

const OWNER_ONLY = 0o600;
const OWNER_MAY_WRITE = 0o200;

export interface ConfigPlace {
  /** The client's name, for messages. */
  label: string;
  file: string;
  /** The top-level key that holds the servers. */
  section: string;
}

/** A client's settings as they are now. Synchronous, to leave the client the least time to write in between. */
export class ConfigFile {
  readonly entries: JsonObject;
  readonly #place: ConfigPlace;
  readonly #text: string | undefined;

  constructor(place: ConfigPlace) {
    this.#place = place;
    try {
      this.#text = this.#read();
      this.entries = entriesIn(this.#text ?? '', place.section);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  save(change: { remove: string[]; add?: { name: string; entry: Json } }): void {
    const { file, section } = this.#place;
    let text = change.remove.reduce((rest, name) => withoutEntry(rest, section, name), this.#text ?? '');
    if (change.add) text = withEntry(text, section, change.add.name, change.add.entry);
    if (text === (this.#text ?? '')) return;

    try {
      if (this.#text === undefined) {
        mkdirSync(dirname(file), { recursive: true });
        writeFileAtomic.sync(file, text, { mode: OWNER_ONLY });
      } else {
        // Renaming over a file would get past its read-only flag.
        if ((statSync(file).mode & OWNER_MAY_WRITE) === 0) throw this.#blocked('read-only');
        writeFileAtomic.sync(`${file}.paneldesk-backup`, this.#text, { mode: OWNER_ONLY });
        // The entry holds a token, with which any user of this computer could call the server.
        writeFileAtomic.sync(file, text, change.add ? { mode: OWNER_ONLY } : {});
      }
    } catch (error) {
      throw this.#explain(error);
    }
  }

  #read(): string | undefined {
    const { file } = this.#place;
    if (!lstatSync(file, { throwIfNoEntry: false })) return undefined;
    if (statSync(file).size > MAX_CONFIG_MEGABYTES * 2 ** 20) {
      const advice = `is larger than ${MAX_CONFIG_MEGABYTES} MB. Remove what you no longer need from it`;
      throw this.#problem('client_config_too_large', advice, { megabytes: MAX_CONFIG_MEGABYTES });
    }
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(readFileSync(file));
  }

  #explain(error: unknown): unknown {
    if (error instanceof ConfigSyntaxError) {
      const advice = `has a mistake on line ${error.line}. Correct that line in a text editor`;
      return this.#problem('client_config_invalid', advice, { line: error.line });
    }
    const code = codeOf(error);
    if (error instanceof Problem || !code) return error;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
      return this.#problem('client_config_encoding', 'is not saved as UTF-8. Save it as UTF-8 in a text editor');
    }
    return this.#blocked(code);
  }

  #blocked(reason: string): Problem {
    const advice = `cannot be opened or changed (${reason}). Quit ${this.#place.label}, and check that the file is not read-only or a broken link and that the disk has free space`;
    return this.#problem('client_config_blocked', advice, { reason });
  }

  #problem(code: ProblemCode, advice: string, extra?: JsonObject): Problem {
    const { label, file } = this.#place;
    const message = `The settings file of ${label} (${file}) ${advice}, then try again. It was left as it is.`;
    return new Problem(code, message, { client: label, file, ...extra });
  }
}
