import { buffer } from 'node:stream/consumers';
import PQueue from 'p-queue';
import { unlessProblem } from '../../common/problem.ts';
import { MINUTE } from '../../common/time.ts';
import type { Drawing } from '../drawing/draw.ts';
import { type Belongings, seal, sealSheet } from '../drawing/seal.ts';
import type { PageServices } from '../parts.ts';
import { IN_LIBRARY, STAGED } from '../pictures.ts';
import type { PublicSite } from '../public-site.ts';
import type { CopyStore } from './copy-store.ts';
import type { Copy, SavedFile } from './copy.ts';

const MAX_FILES = 250;
const MAX_FILE_BYTES = 8_000_000;
const MAX_COPY_BYTES = 25_000_000;
const AT_ONCE = 3;
const SHARED_FOR = 10 * MINUTE;
/** Servers give fonts all sorts of types, so only what is plainly something else is left. */
const FILE_TYPES = /^(?!text\/html|video\/|audio\/)/;

/** Fetches the styles, fonts and pictures of pages. What one has just needed, the next gets without a request. */
export class FileGatherer {
  readonly #services: PageServices;
  readonly #store: CopyStore;
  readonly #recent = new Map<string, { file: SavedFile; at: number }>();

  constructor(services: PageServices, store: CopyStore) {
    this.#services = services;
    this.#store = store;
  }

  /** For when files have left the store. */
  forget(): void {
    this.#recent.clear();
  }

  /** It uses the drawing up. */
  async gather(site: PublicSite, { page, model }: Omit<Copy, 'files'>, drawing: Drawing): Promise<Copy['files']> {
    const files: Copy['files'] = {};
    const queue = new PQueue({ concurrency: AT_ONCE });
    const jobs: Promise<void>[] = [];
    let room = MAX_COPY_BYTES;
    const want = (address: string, isSheet: boolean): undefined => {
      if (address in files || address.startsWith(STAGED)) return;
      files[address] = null;
      const fetchOne = async (): Promise<void> => {
        const file = room > 0 ? await this.#fetch(site, address, isSheet).catch(unlessProblem) : undefined;
        if (!file || (room -= file.bytes) < 0) return;
        files[address] = file;
        if (isSheet) sealSheet(String(this.#store.read(file.hash)), address, ofSheets);
      };
      if (jobs.length < MAX_FILES) jobs.push(queue.add(fetchOne, { priority: Number(isSheet) }));
    };
    const ofSheets: Belongings = { sheet: (address) => want(address, true), file: (address) => want(address, false) };
    // Nobody has approved the change yet, so it must not make this computer call a host of its author's choosing.
    const named = `${page.html}${model?.html}`.matchAll(/\/\/([\w.:-]+)/g).map(([, host]) => host);
    const hosts = new Set([new URL(page.address).host, ...named, '']);
    const ifKnown = (address: string, isSheet: boolean): undefined =>
      hosts.has(new URL(address).host) ? want(address, isSheet) : void (files[address] ??= null);
    const ofPages: Belongings = {
      sheet: (address) => ifKnown(address, true),
      file: (address) => ifKnown(address, false),
    };
    for (const side of [drawing.after, drawing.before]) if (side) seal(side, page.address, ofPages);
    for (let ended = 0; ended < jobs.length;) await Promise.all(jobs.slice(ended, (ended = jobs.length)));
    return files;
  }

  async #fetch(site: PublicSite, address: string, isSheet: boolean): Promise<SavedFile | undefined> {
    const key = `${site.connection.id} ${address}`;
    const known = this.#recent.get(key);
    if (known && Date.now() - known.at < SHARED_FOR) return known.file;
    const { body, type } = address.startsWith(IN_LIBRARY)
      ? await this.#fromLibrary(site, Number(address.slice(IN_LIBRARY.length)))
      : await site.visitor.read(address, MAX_FILE_BYTES, isSheet ? /css/ : FILE_TYPES);
    if (!body) return undefined;
    const file = await this.#store.keepFile(body, type);
    this.#recent.set(key, { file, at: Date.now() });
    return file;
  }

  async #fromLibrary({ connection }: PublicSite, id: number): Promise<{ body?: Buffer; type: string }> {
    const item = this.#services.mirrors.of(connection.id).files.get(id);
    const fits = item && (item.bytes ?? 0) <= MAX_FILE_BYTES;
    return {
      body: fits ? await buffer(await connection.site.media.download(item, 'original')) : undefined,
      type: item?.mimeType ?? '',
    };
  }
}
