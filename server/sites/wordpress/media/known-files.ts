import { setImmediate as nextTurn } from 'node:timers/promises';
import { DAY } from '../../../common/time.ts';
import type { DriverNotes } from '../../contract/driver.ts';

/** `listed` is set once the library has been listed down to this item; `measured`, once its size has been asked for. */
export type KnownFile = {
  id: number;
  url: string;
  kind: string;
  bytes?: number;
  listed?: boolean;
  measured?: boolean;
  sha256?: string;
};

type Contents = { listedAt: number; parts: number[] };

const KEY = 'knownFiles';
const IDS_PER_PART = 2000;
/** A file can be replaced under its name, so now and then all are listed anew. */
const KEPT_FOR = 7 * DAY;

/** The sizes of a library's files, kept across restarts: learning them takes a request for every hundred, or more. */
export class KnownFiles {
  readonly #notes: DriverNotes;
  readonly #parts = new Map<number, Map<number, KnownFile>>();
  readonly #unsaved = new Set<number>();
  #listedAt: number | undefined;

  constructor(notes: DriverNotes) {
    this.#notes = notes;
  }

  /** Whether the whole library has been listed lately, by this process or an earlier one. */
  async isCurrent(): Promise<boolean> {
    const isRecent = (time: number): boolean => Math.abs(Date.now() - time) < KEPT_FOR;
    if (this.#listedAt !== undefined) return isRecent(this.#listedAt);
    const saved = this.#notes.get(KEY) as Contents | undefined;
    if (!saved || !isRecent(saved.listedAt)) return false;
    for (const part of saved.parts) {
      for (const file of this.#notes.get(`${KEY} ${part}`) as KnownFile[]) if (!this.get(file.id)) this.keep(file);
      this.#unsaved.delete(part);
      await nextTurn();
    }
    this.#listedAt = saved.listedAt;
    return true;
  }

  get(id: number): KnownFile | undefined {
    return this.#parts.get(Math.floor(id / IDS_PER_PART))?.get(id);
  }

  where(isWanted: (file: KnownFile) => boolean): KnownFile[] {
    return [...this.#parts.values()].flatMap((part) => [...part.values()].filter(isWanted));
  }

  keep(file: KnownFile): void {
    const part = Math.floor(file.id / IDS_PER_PART);
    this.#parts.set(part, (this.#parts.get(part) ?? new Map<number, KnownFile>()).set(file.id, file));
    this.#unsaved.add(part);
  }

  /** Forgets every file, as the result of a whole listing is about to be kept. */
  startAnew(): void {
    this.#notes.set(KEY, undefined);
    this.#parts.clear();
    this.#unsaved.clear();
    this.#listedAt = Date.now();
  }

  /** Oldest first, so that a crash leaves no gap below a file that counts as listed. */
  async save(): Promise<void> {
    if (this.#unsaved.size === 0) return;
    const contents = { listedAt: this.#listedAt, parts: [...this.#parts.keys()] };
    for (const part of [...this.#unsaved].sort((a, b) => a - b)) {
      this.#unsaved.delete(part);
      // A hash is trusted only by the process that saw the bytes.
      const files = [...this.#parts.get(part)!.values()].map((file) => ({ ...file, sha256: undefined }));
      this.#notes.set(`${KEY} ${part}`, files);
      await nextTurn();
    }
    this.#notes.set(KEY, contents);
  }
}
