import { batches } from '../common/batches.ts';
import { atMost } from '../common/time-limit.ts';
import { SECOND } from '../common/time.ts';
import type { MediaItem } from '../sites/contract/media-store.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { Store } from '../store/store.ts';
import type { Prepared } from './prepare/prepared.ts';

/** Some sites take a request for each. */
const ASKED_AT_ONCE = 100;
const LOOK_UP_TIME = 4 * SECOND;

type Content = Pick<Prepared, 'file' | 'original'>;

/** With the name, since a site that was restored from a backup gives its ids out again. */
type Note = Pick<MediaItem, 'id' | 'name'>;

/** Finds what a site already has, by content. */
export class KnownContents {
  readonly #store: Store;
  readonly #closing: AbortSignal;

  constructor(store: Store, closing: AbortSignal) {
    this.#store = store;
    this.#closing = closing;
  }

  /** Sites alter what they are sent, and a later version may prepare a file differently, so our own uploads are noted. */
  remember(siteId: number, sha256: string, { id, name }: Note): void {
    this.#store.run('REPLACE INTO media_contents VALUES (?, ?, ?, ?)', siteId, sha256, id, name);
  }

  /** For each file, the site's copy of it: prepared, or as someone uploaded the original. A note alone is no proof. */
  async find(connection: Connection, contents: Content[]): Promise<(MediaItem | undefined)[]> {
    const files = [
      ...new Map(
        contents.flatMap(({ file, original }) => [original, file]).map((file) => [file.sha256, file]),
      ).values(),
    ];
    const sql = 'SELECT media_id AS id, name FROM media_contents WHERE site_id = ? AND sha256 = ?';
    const noted = files.map((file) => this.#store.get<Note>(sql, connection.id, file.sha256));
    const ids = [...new Set(noted.flatMap((note) => note?.id ?? []))];
    const alive = ids.length > 0 ? await connection.use((site) => site.media.read(ids)) : [];
    const found = new Map(
      files.map((file, at) => [
        file.sha256,
        alive.find(({ id, name }) => String(id) === String(noted[at]?.id) && name === noted[at]?.name),
      ]),
    );
    const itemOf = ({ file, original }: Content): MediaItem | undefined =>
      found.get(file.sha256) ?? found.get(original.sha256);

    const open = new Set(
      contents.filter((content) => !itemOf(content)).flatMap(({ file, original }) => [file.sha256, original.sha256]),
    );
    const asked = files.filter((file) => open.has(file.sha256));
    for (const batch of batches(asked, ASKED_AT_ONCE)) {
      const answers = await connection.use((site) => site.media.findByContent(batch, this.#closing));
      for (const [at, file] of batch.entries()) found.set(file.sha256, answers[at]);
    }
    return contents.map(itemOf);
  }

  /**
   * For someone who is waiting. A large library takes minutes to learn the first time, so that goes on in the
   * background, and `isSure` is false where finding nothing meanwhile proves nothing.
   */
  async findPromptly(connection: Connection, content: Content): Promise<{ item?: MediaItem; isSure: boolean }> {
    const { media } = connection.site;
    const thorough = this.find(connection, [content]).then(([item]) => ({ item, isSure: true }));
    const glance = async (): Promise<{ item?: MediaItem; isSure: boolean }> => {
      const item = (await connection.use(async () => media.glanceByContent?.([content.file, content.original])))?.find(
        Boolean,
      );
      return { item, isSure: item !== undefined };
    };
    if (!media.glanceByContent) return thorough;
    return (await atMost(LOOK_UP_TIME, thorough)) ?? Promise.race([thorough, glance()]);
  }
}
