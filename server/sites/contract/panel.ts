import type { Json, JsonObject } from '../../common/json.ts';
import type { Role } from '../../text/role.ts';

/** A number wherever the site's id is one; WordPress names widgets and template parts by text. */
export type RecordId = number | string;

export type Fields = Record<string, Json>;

export interface PanelSummary {
  name: string;
  title: string;
  /** Whatever else the site says of the panel, handed to the agent as it is. */
  details?: JsonObject;
}

export interface PanelAddress {
  panel: string;
  /** The sub-page that holds the table. */
  page?: string;
  /** The sub-page that holds the form. */
  formPage?: string;

  params?: Record<string, string>;
}

/**
 * - `file` reads and writes as a storage id, or null for none.
 * - `gallery` reads as storage ids in order, and is written as a {@link GalleryEdit}.
 * - `reference` holds ids of the records of another panel.
 * - `widget` is a custom control whose value we pass along untouched.
 */
export type FieldType =
  | 'text'
  | 'html'
  | 'number'
  | 'boolean'
  | 'date'
  | 'color'
  | 'select'
  | 'reference'
  | 'file'
  | 'gallery'
  | 'json'
  | 'widget';

export type GalleryEdit = { add: RecordId[]; remove: RecordId[]; order: RecordId[] };

/** The parts of a compound field are fields of their own. */
export type Field = {
  name: string;
  label: string;
  /** How it is typed and shown. */
  type: FieldType;
  /** What it holds. Absent where the driver cannot tell. */
  role?: Role;
  /** What it does for the site, where a change of it has to take others along. */
  purpose?: 'alt_text' | 'redirect_from' | 'redirect_to';
  /** Other names under which scripts written for this CMS send it. */
  aliases?: string[];
  required?: boolean;
  /** Holds a list whose order means nothing. */
  multiple?: boolean;
  /** Every value that the field takes. */
  options?: { value: string | number; label: string }[];
  /** What some of its ids are called, where no panel lists them. Unlike `options`, it rules out no value. */
  knownNames?: { value: string | number; label: string }[];
  /** The compound field that it is a part of. */
  partOf?: string;
  /** The panel whose ids it holds. */
  references?: string;
  /** Its ids may also be those of other panels than `references`. */
  referencesOthers?: boolean;
  /** Where another field says what kind of record it names: the panel for each value of that. */
  referencesByKind?: { field: string; panels: Record<string, string> };
  /** Shown, but never written, compared or restored. */
  readOnly?: boolean;
  /** The site may set it when other fields change (a slug on publishing); that is no damage. */
  siteManaged?: boolean;
  /** Reading it takes a request for each record, which work on many records spares where it can. */
  readApart?: boolean;
  /** Writing it can make the record public, so the whole form is checked first. */
  publishes?: boolean;
  /** Of a date that names an instant: the zone in which one without an offset is read. */
  timeZone?: string;
  /** Of an amount of money: the digits that the site shows after the point. */
  decimals?: number;
  /** Names the field that lists the records, such as a product's variations, which hold this value in its stead. */
  heldBy?: string;
  /** A line for the agent, such as a date's format and time zone. */
  hint?: string;
};

export type Column = { name: string; label: string; editable?: boolean; role?: Role };

/** Which field is which, in a panel whose records visitors read as pages. One that the panel lacks is left out. */
export type PageFields = {
  title?: string;
  body?: string;
  picture?: string;
  excerpt?: string;
  seoDescription?: string;
  /** While the field holds this value, the record's `link` opens for everyone. */
  published?: { field: string; value: string };
  /** Whose way the site has of turning stored text into a page. Without one, it prints the text as it is. */
  printing?: 'wordpress';
  /** Where a record's address follows from these fields, and the site forgets the old one. `byId` and an id lead to it always. */
  address?: { slug: string; parent: string; byId: string };
};

export interface PanelSchema {
  /** Names where the records live. Pages that show the same records share it. */
  collection: string;
  table: { id?: string; columns: Column[]; filters?: string[]; canDelete: boolean } | null;
  tableError?: string;
  /** `actions` are the buttons known to exist; a given record may have others. */
  form: { fields: Field[]; actions: string[] } | null;
  formError?: string;
  formMode?: string;
  formNote?: string;
  pageFields?: PageFields;
  /** The site's own description, where scripts written for that CMS expect it from `panel_schema`. */
  native?: { table: Json; form: Json };
  /** The driver's own facts, cached with the schema so that `forecast` works offline. */
  driverNotes?: JsonObject;
}

export interface Panel {
  address: PanelAddress;
  schema: PanelSchema;
}

export interface RowQuery {
  pageNumber: number;
  search?: string;
  /** A pair is a range. */
  filters: Record<string, string | string[]>;
  orderBy?: string;
  orderDirection?: 'asc' | 'desc';
  withActions: boolean;
}

export interface RowPage {
  tableId: string;
  paging: { page: number; total_pages: number; total_results: number; per_page: number; has_more: boolean };
  rows: { id: RecordId; cells: Fields; actions?: Json[] }[];
  /** Names the filters that the panel ignored. */
  warning?: string;
}

/** A field's reading is exact if it is in `values`, lossy if it is only in `cells`, and otherwise missing. */
export interface SiteRecord {
  id: RecordId;
  title: string;
  /** Where a person can open the record. */
  link?: string;
  /** Stored values, byte for byte, by field name. Only these are ever written back. */
  values: Fields;
  /** The same cells that `listRows` gives for this record: labels, stripped HTML, cut text. */
  cells: Fields;
  /** The buttons of its present state, where the connection can tell. */
  actions?: string[];
  trashed?: boolean;
  /** Fields that the site fills in until someone sets them, such as a draft's date. Writing null unsets one again. */
  unset?: string[];
  /** Of an earlier version of a record: its one button puts these fields back there. */
  versionOf?: { panel: string; id: RecordId; fields: string[] };
  driverNotes?: JsonObject;
}
