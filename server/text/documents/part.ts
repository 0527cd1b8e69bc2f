import type { Role } from '../role.ts';
import type { Passage } from './passage.ts';

export interface Place {
  /** Unique in its document. An item of a layout that has an id is named by it, so that it keeps its path when moved. */
  path: string;
  /** The key or attribute that holds it, or for running text its tag (`p`, `h2`, `li`; `text` outside any). */
  label: string;
  /** The block, shortcode or widget that it belongs to, such as `cover`, `gallery` or `heading`. */
  within?: string;
}

export type PartRole = Exclude<Role, 'document'>;

export interface Part extends Place {
  /** Undefined where nothing shows what it holds. */
  role: PartRole | undefined;
  /** What a reader sees: escapes decoded, inline tags dropped, a `<br>` as a line end. */
  text: string;
  /** Running text of HTML, which a reader sees straight after the one before. */
  flows?: boolean;
  /** `passage.stored` is where its bytes are. A paragraph's include its inline tags, whose attributes are parts too. */
  passage: Passage;
}

/** What a codec hands its findings to. */
export interface PartSink {
  add(passage: Passage, place: Place, role: PartRole | undefined, flows?: boolean): void;
  /** For what is meant as data and does not parse. */
  addBroken(passage: Passage, place: Place): void;
  /** For a text that may itself be HTML, JSON or serialised data. */
  read(passage: Passage, place: Place, role: Role | undefined): void;
}
