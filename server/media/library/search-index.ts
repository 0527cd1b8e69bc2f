import { extensionOf } from '../../common/extension.ts';
import type { MediaCaption, MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Store } from '../../store/store.ts';
import { foldLoosely } from '../../common/loose-fold.ts';

const IDS_PER_SITE = 2 ** 36;
const GRAM_LENGTH = 3;
export const MAX_QUERY_LENGTH = 200;

export const MEDIA_KINDS = ['image', 'video', 'audio', 'document'] as const;
export type MediaKind = (typeof MEDIA_KINDS)[number];

export type LibraryItem = MediaItem & { kind: MediaKind; keptHere: MediaCaption };

export type LibraryQuery = { text?: string; extension?: string; kind?: MediaKind; limit: number; cursor?: number };

type Row = { id: number; item: string; kept_here: string };

export function kindOf({ mimeType, name }: MediaItem): MediaKind {
  const kind = MEDIA_KINDS.find((known) => mimeType?.startsWith(`${known}/`));
  return kind ?? (/\.(jpe?g|png|gif|webp|avif)$/i.test(name) ? 'image' : 'document');
}

/** The tokenizer splits at ASCII punctuation, so that is stood in for by its full-width twins, which folding removes. */
function lettersOf(word: string): string[] {
  return Array.from(word.replace(/[!-/:-@[-`{-~]/g, (mark) => String.fromCharCode(mark.charCodeAt(0) + 0xfee0)));
}

function gramsOf(letters: string[], length: number): string[] {
  return letters.slice(length - 1).map((_, at) => letters.slice(at, at + length).join(''));
}

function toItem(row: Row): LibraryItem {
  const item = JSON.parse(row.item) as MediaItem;
  return { ...item, kind: kindOf(item), keptHere: JSON.parse(row.kept_here) as MediaCaption };
}

/**
 * One site's files, searchable by any part of a word. FTS5's own trigram tokenizer cannot look up one or two
 * letters, so each word is indexed as its runs of one, two and three, and longer matches are confirmed on the text.
 */
export class SearchIndex {
  readonly #store: Store;
  readonly #siteId: number;
  readonly #base: number;

  constructor(store: Store, siteId: number) {
    this.#store = store;
    this.#siteId = siteId;
    this.#base = siteId * IDS_PER_SITE;
  }

  get size(): number {
    const sql = 'SELECT count(*) AS size FROM media_items WHERE site_id = ?';
    return this.#store.get<{ size: number }>(sql, this.#siteId)?.size ?? 0;
  }

  get(id: RecordId): LibraryItem | undefined {
    const row = this.#row(id);
    return row && toItem(row);
  }

  /** Answers how many of the items were new or different. */
  keep(items: MediaItem[], keptHere?: MediaCaption): number {
    return this.#store.transaction(() => items.filter((item) => this.#keep(item, keptHere)).length);
  }

  forget(ids: RecordId[]): void {
    this.#store.transaction(() => {
      for (const id of ids) this.#store.run('DELETE FROM media_items WHERE id = ?', this.#rowId(id));
    });
  }

  unseenSince(time: number, limit: number): RecordId[] {
    // A time still to come was noted before the clock was set back.
    const sql = 'SELECT id FROM media_items WHERE site_id = ? AND (seen_at < ? OR seen_at > ?) LIMIT ?';
    return this.#store.all<Row>(sql, this.#siteId, time, Date.now(), limit).map((row) => row.id - this.#base);
  }

  /** Newest first. Every word of the text must occur somewhere in the file's name or caption. */
  search({ text = '', extension, kind, limit, cursor }: LibraryQuery): { items: LibraryItem[]; nextCursor?: number } {
    const words = foldLoosely(text).split(' ').filter(Boolean);
    const terms = words.map(lettersOf).flatMap((letters) => gramsOf(letters, Math.min(GRAM_LENGTH, letters.length)));
    if (extension) terms.push(`extension${extensionOf(`.${extension}`)}`);
    if (kind) terms.push(`kind${kind}`);
    const range = [this.#base, this.#base + Math.min(cursor ?? Infinity, IDS_PER_SITE)].map(BigInt);
    const rows =
      terms.length === 0
        ? this.#store.all<Row>(
            'SELECT id, item, kept_here FROM media_items WHERE id > ? AND id < ? ORDER BY id DESC LIMIT ?',
            ...range,
            limit + 1,
          )
        : this.#store.all<Row>(
            `SELECT items.id, item, kept_here FROM media_search CROSS JOIN media_items items ON items.id = media_search.rowid
             WHERE media_search MATCH ? AND media_search.rowid > ? AND media_search.rowid < ?
               ${words.map(() => 'AND instr(folded, ?)').join(' ')}
             ORDER BY media_search.rowid DESC LIMIT ?`,
            [...new Set(terms)].map((term) => `"${term}"`).join(' '),
            ...range,
            ...words,
            limit + 1,
          );
    const last = rows.length > limit ? rows[limit - 1] : undefined;
    return { items: rows.slice(0, limit).map(toItem), nextCursor: last && last.id - this.#base };
  }

  /** Null, which matches no row, for an id that no site gives a file. */
  #rowId(id: RecordId): bigint | null {
    const number = Number(id);
    return Number.isInteger(number) && number > 0 && number < IDS_PER_SITE ? BigInt(this.#base + number) : null;
  }

  #row(id: RecordId): Row | undefined {
    return this.#store.get<Row>('SELECT id, item, kept_here FROM media_items WHERE id = ?', this.#rowId(id));
  }

  #keep(item: MediaItem, keptHere?: MediaCaption): boolean {
    const id = this.#rowId(item.id);
    if (id === null) return false;
    const known = this.#row(item.id);
    const json = JSON.stringify(item);
    if (known?.item === json && !keptHere) {
      this.#store.run('UPDATE media_items SET seen_at = ? WHERE id = ?', Date.now(), id);
      return false;
    }
    const local = { ...(known && toItem(known).keptHere), ...keptHere };
    const texts = [item, local].flatMap(({ title, description, alt, tags = [], copyright }) => [
      title,
      description,
      alt,
      ...tags,
      copyright,
    ]);
    const folded = foldLoosely([item.name, ...texts].join(' '));
    const grams = new Set([`extension${extensionOf(item.name)}`, `kind${kindOf(item)}`]);
    for (const letters of [...new Set(folded.split(' '))].map(lettersOf)) {
      for (let length = 1; length <= GRAM_LENGTH; length++)
        for (const gram of gramsOf(letters, length)) grams.add(gram);
    }
    if (known) this.forget([item.id]);
    const values = [id, this.#siteId, Date.now(), folded, json, JSON.stringify(local)];
    this.#store.run('INSERT INTO media_items VALUES (?, ?, ?, ?, ?, ?)', ...values);
    this.#store.run('INSERT INTO media_search (rowid, grams) VALUES (?, ?)', id, [...grams].join(' '));
    return true;
  }
}
