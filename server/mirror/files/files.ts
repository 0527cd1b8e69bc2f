import { extensionOf } from '../../common/extension.ts';
import type { MediaCaption, MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { readingTime } from '../../sites/registry/record-copies.ts';
import { foldLoosely } from '../../common/loose-fold.ts';
import { Entries } from '../store/entries.ts';
import type { MirrorFile } from '../store/mirror-file.ts';
import { FILES, type Sources } from '../store/sources.ts';
import type { FileNotes } from './notes.ts';

const GRAM_LENGTH = 3;
export const MAX_QUERY_LENGTH = 200;
/** The size of a file whose server does not tell it. */
export const UNTOLD = -1;

export const MEDIA_KINDS = ['image', 'video', 'audio', 'document'] as const;
export type MediaKind = (typeof MEDIA_KINDS)[number];

export type LibraryItem = MediaItem & { kind: MediaKind; keptHere: MediaCaption };

export type LibraryFilter = { text?: string; extension?: string; kind?: MediaKind; among?: number[] };
export type LibraryQuery = LibraryFilter & { limit: number; cursor?: number };

type Row = { id: number; item: string };

export function kindOf({ mimeType, name }: Pick<MediaItem, 'mimeType' | 'name'>): MediaKind {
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

/** Without quotation marks, which people leave out of Hebrew abbreviations and type in several ways. */
const foldWords = (text: string): string => foldLoosely(text).replaceAll(/["']/g, '');

/** The SQL that picks the matches, the column that they come in the order of, and the values. */
function matching({ text = '', extension, kind, among }: LibraryFilter): {
  from: string;
  id: string;
  values: string[];
} {
  const words = foldWords(text).split(' ').filter(Boolean);
  const terms = words.map(lettersOf).flatMap((letters) => gramsOf(letters, Math.min(GRAM_LENGTH, letters.length)));
  if (extension) terms.push(`extension${extensionOf(`.${extension}`)}`);
  if (kind) terms.push(`kind${kind}`);
  const conditions = words.map((word) => ['instr(folded, ?)', word]);
  if (terms.length > 0)
    conditions.push(['file_index MATCH ?', [...new Set(terms)].map((term) => `"${term}"`).join(' ')]);
  if (among) conditions.push(['+id IN (SELECT value FROM json_each(?))', JSON.stringify(among)]);
  const tables = terms.length > 0 ? 'file_index CROSS JOIN files ON id = file_index.rowid' : 'files';
  return {
    from: `FROM ${tables} WHERE ${['1', ...conditions.map(([sql]) => sql)].join(' AND ')}`,
    id: terms.length > 0 ? 'file_index.rowid' : 'id',
    values: conditions.map(([, value]) => value!),
  };
}

/** Null, which matches no row, for an id that no site gives a file. */
function rowIdOf(id: RecordId): bigint | null {
  return Number.isSafeInteger(Number(id)) && Number(id) > 0 ? BigInt(Number(id)) : null;
}

/**
 * A site's files, searchable by any part of a word. FTS5's own trigram tokenizer cannot look up one or two
 * letters, so each word is indexed as its runs of one, two and three, and longer matches are confirmed on the text.
 */
export class Files {
  readonly entries: Entries<MediaItem>;
  readonly notes: FileNotes;
  readonly #file: MirrorFile;

  constructor(file: MirrorFile, sources: Sources, notes: FileNotes) {
    this.#file = file;
    this.notes = notes;
    this.entries = new Entries(file, sources.named(FILES).id, {
      put: (_key, item, json) => this.#index(item, json),
      remove: (_key, id) => void file.run('DELETE FROM files WHERE id = ?', rowIdOf(id)),
    });
  }

  get(id: RecordId): LibraryItem | undefined {
    const row = this.#file.get<Row>('SELECT id, item FROM files WHERE id = ?', rowIdOf(id));
    return row && this.#toItem(row);
  }

  /** For files that were just read or uploaded. */
  keep(items: MediaItem[], keptHere: MediaCaption = {}): void {
    this.#file.transaction(() => {
      for (const item of items) {
        this.notes.addToCaption(item, keptHere);
        const isIndexed = this.entries.keep(item, readingTime());
        if (!isIndexed && Object.keys(keptHere).length > 0) this.#index(item, JSON.stringify(item));
      }
    });
  }

  forget(id: RecordId): void {
    this.#file.transaction(() => this.entries.drop(id, readingTime()));
    this.notes.forget(id);
  }

  /** Newest first. Every word of the text must occur somewhere in the file's name or caption. */
  search({ limit, cursor, ...filter }: LibraryQuery): { items: LibraryItem[]; nextCursor?: number } {
    const { from, id, values } = matching(filter);
    const sql = `SELECT id, item ${from} AND ${id} < ? ORDER BY ${id} DESC LIMIT ?`;
    const rows = this.#file.all<Row>(sql, ...values, BigInt(cursor ?? Number.MAX_SAFE_INTEGER), limit + 1);
    const items = rows.slice(0, limit).map((row) => this.#toItem(row));
    return { items, nextCursor: rows.length > limit ? rows[limit - 1]?.id : undefined };
  }

  count(filter: LibraryFilter): number {
    const { from, values } = matching(filter);
    return this.#file.get<{ files: number }>(`SELECT count(*) AS files ${from}`, ...values)?.files ?? 0;
  }

  /** With null, those whose size has yet to be asked for. */
  idsOfSize(bytes: number | null, kind?: MediaKind): number[] {
    const sql = 'SELECT id FROM files WHERE bytes IS @bytes AND (@kind IS NULL OR kind = @kind)';
    return this.#file.all<Row>(sql, { bytes, kind: kind ?? null }).map(({ id }) => id);
  }

  noteSize(id: RecordId, bytes: number): void {
    this.#file.run('UPDATE files SET bytes = ? WHERE id = ?', bytes, rowIdOf(id));
  }

  #toItem(row: Row): LibraryItem {
    const item = this.#file.parse<MediaItem>(row.item);
    return { ...item, kind: kindOf(item), keptHere: this.notes.caption(item) };
  }

  #index(item: MediaItem, json: string): void {
    const id = rowIdOf(item.id);
    if (id === null) return;
    const captions = [item, this.notes.caption(item)];
    const texts = captions.flatMap((one) => [one.title, one.description, one.alt, ...(one.tags ?? []), one.copyright]);
    const folded = foldWords([item.name, ...texts].join(' '));
    const grams = new Set([`extension${extensionOf(item.name)}`, `kind${kindOf(item)}`]);
    for (const letters of [...new Set(folded.split(' '))].map(lettersOf)) {
      for (let length = 1; length <= GRAM_LENGTH; length++)
        for (const gram of gramsOf(letters, length)) grams.add(gram);
    }
    this.#file.run('DELETE FROM files WHERE id = ?', id);
    this.#file.run('INSERT INTO files VALUES (?, ?, ?, ?, ?)', id, kindOf(item), item.bytes ?? null, folded, json);
    this.#file.run('INSERT INTO file_index (rowid, grams) VALUES (?, ?)', id, [...grams].join(' '));
  }
}
