import type { Json } from '../../common/json.ts';
import type { RecordId } from './panel.ts';

/** The numeric ids from `from` up to, but not including, `to`. */
export type IdRange = { from: number; to: number };

/** How many ids are known in a range, and the sum of their stamps. */
export type Tally = { count: number; sum: number };

/** Checksums by id, where the site can reckon them without sending the records. */
export type Stamps = Map<number, number>;

/** What the mirror holds of one panel, or of the files. A {@link Feed} compares the site with it, and mends it. */
export interface Copy<Item> {
  /** Everything has been read once. Until then, there is no use in comparing. */
  readonly isWhole: boolean;
  /** How many ids it knows. */
  count(): number;
  tally(range: IdRange): Promise<Tally>;
  /** The ids that it knows in the range, each with its stamp if it has one. */
  stamps(range: IdRange): Map<number, number | null>;
  /** An id that has a stamp but no item exists, and is not ours to see. */
  keep(items: Item[], stamps?: Stamps): Promise<void>;
  /** For ids that are known to be gone. */
  drop(ids: RecordId[]): Promise<void>;
  /** Reads these by id, and forgets those that are gone. */
  recheck(ids: RecordId[]): Promise<void>;
}

export type FeedSummary = {
  /** Handed to the next `catchUp`. */
  mark?: Json;
  /** How many the site counts. Absent where it shows this login only some of them. */
  total?: number;
  /** In words, what this connection cannot see. */
  unseen: string[];
  /** Differs when the site's records have gained or lost a field, and the panel is then described anew. */
  outline?: string;
};

/** How a driver tells what exists and what has changed. Both throw as reads do. */
export interface Feed<Item> {
  /** Keeps the next page of everything, newest first. Answers where to go on, or nothing after the last page. */
  readPage(copy: Copy<Item>, cursor: Json | undefined): Promise<Json | undefined>;
  /** Keeps what was added or changed since `mark`, and drops what is gone. One request should do while little has changed. */
  catchUp(copy: Copy<Item>, mark: Json | undefined): Promise<FeedSummary>;
}
