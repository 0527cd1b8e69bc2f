import { atMost } from '../common/pacing/time-limit.ts';
import { SECOND } from '../common/time.ts';
import { copiesOf } from '../mirror/files/copies-of.ts';
import type { NamedFile } from '../mirror/files/notes.ts';
import type { Mirrors } from '../mirror/mirrors.ts';
import type { MediaItem, StagedFile } from '../sites/contract/media-store.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { Prepared } from './prepare/prepared.ts';

const LOOK_UP_TIME = 4 * SECOND;

type Content = Pick<Prepared, 'file' | 'original'>;

/** For each content, the oldest copy of the prepared file, or else of the original. */
async function firstCopies(
  contents: Content[],
  look: (files: StagedFile[]) => Promise<MediaItem[][]>,
): Promise<(MediaItem | undefined)[]> {
  const copies = contents.length > 0 ? await look(contents.flatMap(({ file, original }) => [file, original])) : [];
  return contents.map((_, at) => copies[2 * at]?.[0] ?? copies[2 * at + 1]?.[0]);
}

/** Finds what a site already has, by content. */
export class KnownContents {
  readonly #mirrors: Mirrors;
  readonly #closing: AbortSignal;

  constructor(mirrors: Mirrors, closing: AbortSignal) {
    this.#mirrors = mirrors;
    this.#closing = closing;
  }

  /** Sites alter what they are sent, and a later version may prepare a file differently, so our own uploads are noted. */
  remember(siteId: number, sha256: string, file: NamedFile): void {
    this.#mirrors.of(siteId).files.notes.noteUpload(sha256, file);
  }

  /** For each file, every one with its content, oldest first. */
  copiesOf(siteId: number, files: StagedFile[]): Promise<MediaItem[][]> {
    return copiesOf(this.#mirrors, siteId, files, this.#closing);
  }

  /** For each file, the site's copy of it: prepared, or as someone uploaded the original. A note alone is no proof. */
  async find({ id }: Connection, contents: Content[]): Promise<(MediaItem | undefined)[]> {
    const noted = await firstCopies(contents, (files) => this.#mirrors.of(id).contents.noted(files));
    const open = contents.filter((_, at) => !noted[at]);
    const found = await firstCopies(open, (files) => this.copiesOf(id, files));
    return noted.map((item) => item ?? found.shift());
  }

  /**
   * For someone who is waiting. A large library takes minutes to learn the first time, so that goes on in the
   * background, and `isSure` is false where finding nothing meanwhile proves nothing.
   */
  async findPromptly(connection: Connection, content: Content): Promise<{ item?: MediaItem; isSure: boolean }> {
    const thorough = this.find(connection, [content]).then(([item]) => ({ item, isSure: true }));
    const glance = async (): Promise<{ item?: MediaItem; isSure: boolean }> => {
      const [item] = await firstCopies([content], (files) => this.#mirrors.of(connection.id).contents.likely(files));
      return { item, isSure: item !== undefined };
    };
    return (await atMost(LOOK_UP_TIME, thorough)) ?? Promise.race([thorough, glance()]);
  }
}
