import type { Json } from '../../common/json.ts';
import type { Role } from '../../text/role.ts';
import type { Feed } from './feed.ts';
import type { Outcome, SendGuard } from './operation.ts';
import type { Fields, PanelAddress, RecordId, SiteRecord } from './panel.ts';

const MARK_LENGTH = 12;

export type MediaCaption = {
  title?: string;
  description?: string;
  alt?: string;
  tags?: string[];
  copyright?: string;
};

/** A prepared file on this machine. */
export type StagedFile = {
  name: string;
  mimeType: string;
  bytes: number;
  sha256: string;
  /** Set for a file that is sent from where it lies; otherwise it is in the file store under its hash. */
  source?: string;
  /** For a file that was taken off the site: its words exactly as they were stored, to be sent in place of a caption. */
  siteFields?: Record<string, string>;
};

export type MediaItem = MediaCaption & {
  id: RecordId;
  name: string;
  mimeType?: string;
  bytes?: number;
  width?: number;
  height?: number;
  url?: string;
  thumbnailUrl?: string;
  /** A copy that is sized for a page, where the site has made one. */
  pageUrl?: string;
  modifiedAt?: string;
  /** Of a new upload: the smaller copies that the site failed to make, though asked again. */
  missingSizes?: string[];
};

export type MediaCapabilities = {
  /** The parts of a caption that the site can keep. */
  captionParts: (keyof MediaCaption)[];
};

/** A `possible` use is a number that may be the id, or an address that may lead to it. */
export type FileUse = { panel: string; id: RecordId; title: string; field: string; link?: string; possible?: true };

/** A value that may point at a file, and that no panel lists: the site's logo, or an unsaved draft. */
export type UnlistedValue = Omit<FileUse, 'possible'> & { value: Json; role: Role };

/** A driver may put this into an uploaded file's name, where any copy of Paneldesk can search for it. */
export function contentMark({ sha256 }: StagedFile): string {
  return sha256.slice(0, MARK_LENGTH);
}

/** Galleries that a site keeps inside a record's text. The one that is meant shares the most pictures with `ids`. */
export interface TextGalleries {
  /** Its pictures in order, or none. One that is no file of the site's is there under a key, which `write` takes back. */
  read(text: string, ids: RecordId[]): RecordId[];
  /** The text with just these in it, or with a new one at the end. `shown` words a picture that is added. */
  write(text: string, ids: RecordId[], shown: (item: MediaItem) => MediaCaption): Promise<string>;
  /** The text with these words, by id, wherever a gallery holds its own copy of a caption. */
  recaption(text: string, captions: Map<string, MediaCaption>): string;
}

/** The panel in which each file is a record under its own id, so that its words are changed as any field is. */
export interface CaptionRecords {
  address: PanelAddress;
  /** Every part that can be changed, if only as blank. Undefined where the record is not this file's. */
  read(record: SiteRecord, file: Pick<MediaItem, 'name'>): MediaCaption | undefined;
  write(caption: MediaCaption, record: SiteRecord): Fields;
}

export interface MediaStore {
  /** What exists and what has changed, for the mirror. */
  readonly feed: Feed<MediaItem>;
  /** The site's own search, for what the mirror does not hold. Newest first. */
  search(query: { text?: string; extension?: string; limit: number }): Promise<MediaItem[]>;
  /** Leaves out the files that are gone. */
  read(ids: RecordId[]): Promise<MediaItem[]>;
  /** The size of an original whose item tells none. Undefined means that only fetching it will tell. */
  sizeOf(item: MediaItem): Promise<number | undefined>;
  /** Fetches without credentials, from the site's own host, a public address or an allowed host. */
  download(item: MediaItem, size: 'original' | 'thumbnail'): Promise<AsyncIterable<Uint8Array>>;
  /** Where a caption cannot hold all that the site keeps: see {@link StagedFile.siteFields}. */
  readSiteFields?(id: RecordId): Promise<Record<string, string>>;
  /** Those that are likeliest to point at these files. */
  unlistedValues(items: MediaItem[]): Promise<UnlistedValue[]>;
  /** `data` of a `done` outcome is the new {@link MediaItem}. Two files with one name must both arrive intact. */
  upload(
    file: StagedFile & { path: string },
    caption: MediaCaption,
    onProgress?: (sentBytes: number) => void,
    guard?: SendGuard,
  ): Promise<Outcome>;
  /** Where an upload takes several requests: completes one that was cut short, and answers the item as it then is. */
  finishUpload(item: MediaItem, file: StagedFile, caption: MediaCaption): Promise<MediaItem>;
  remove(id: RecordId, guard: SendGuard): Promise<Outcome>;
  captionRecords(): Promise<CaptionRecords | undefined>;
  readonly textGalleries?: TextGalleries;
}
