import type { Json, JsonObject } from '../common/json.ts';
import type { ProblemData } from '../common/problem.ts';
import type { SiteDatabase } from './database/site-database.ts';
import type { MediaAbilities, MediaStore } from './media-store.ts';
import type { CallOperation, Caution, Forecast, Outcome, RecordRequest } from './operation.ts';
import type {
  Fields,
  Panel,
  PanelAddress,
  PanelSchema,
  PanelSummary,
  RecordId,
  RowPage,
  RowQuery,
  SiteRecord,
} from './panel.ts';

export type SiteTool = { name: string; description: string; inputSchema: JsonObject; readOnly: boolean };

/** What a site can do for this login. It is cached; tools and screens follow from it. */
export type Abilities = {
  /** Who the site takes us for. A change of identity empties the schema cache. */
  identity: string;
  title?: string;
  /** Whole records can be read byte for byte. */
  exactReads: boolean;
  /** `forwardSql` works. */
  forwardsSql: boolean;
  tablePrefix?: string;
  /** Describing a panel for the first time may make, and then remove, an empty record. */
  probesForms: boolean;
  media: MediaAbilities | null;
  generatesImages: boolean;
  /** The site's tools that are not core tools. */
  tools: SiteTool[];
};

export interface CheckResult {
  /** Stable snake_case name, by which the screens translate `title`. */
  id: string;
  title: string;
  status: 'passed' | 'warning' | 'failed';
  problem?: ProblemData;
}

/**
 * A CMS, as the rest of Paneldesk sees it. A driver only translates: queueing, staleness, verification and undo
 * are the write road's. Reads throw `SiteUnavailable` when the whole site is out of use, and otherwise a `Problem`.
 * Writes never throw; they answer an {@link Outcome}.
 */
export interface Site {
  /** How many record requests one `send` takes, and how many requests the site is given at once. */
  readonly pace: { batchSize: number; lanes: number };
  readonly media: MediaStore;

  /** Read-only. Stops at the first failure that makes the rest meaningless. */
  check(): Promise<CheckResult[]>;
  /** The cheapest request that proves the site is up and takes our login. */
  ping(): Promise<void>;
  abilities(): Promise<Abilities>;

  listPanels(): Promise<PanelSummary[]>;
  /** Without `mayProbe`, throws `schema_not_cached` rather than risk making a record. */
  describePanel(address: PanelAddress, options: { mayProbe: boolean }): Promise<PanelSchema>;
  listRows(panel: Panel, query: RowQuery): Promise<RowPage>;
  /** Fresh from the site, in as few round trips as it allows. Leaves out records that are gone or not ours to see. */
  readRecords(panel: Panel, ids: RecordId[]): Promise<SiteRecord[]>;
  /** The most recently made records, by which an insert of unknown outcome is looked for. */
  newestIds(panel: Panel): Promise<RecordId[]>;
  /**
   * Records whose stored values may hold one of the spellings; extra ones do no harm.
   * `unsearched` names, in words, whatever this could have missed.
   */
  findRecords(
    panel: Panel,
    spellings: string[],
    limit: number,
  ): Promise<{ records: SiteRecord[]; unsearched: string[] }>;

  /**
   * Makes no request, so it works offline. It runs when a change is planned, and again just before sending.
   * Throws a `Problem` for what the site would refuse, with the code `stale` if time alone has spoilt it.
   * When planning, ids may still be negative placeholders, and the record may be one that is yet to be inserted.
   */
  foresee(request: RecordRequest): Forecast;
  /** Throws `exists_already` where the site would refuse these values because of a record that it has. */
  refuseTwin?(panel: Panel, fields: Fields): Promise<void>;
  /** Cautions that cost requests, asked for only when a person will review. One list for each record. */
  reviewCautions?(panel: Panel, records: SiteRecord[]): Promise<Caution[][]>;
  /**
   * One outcome for each request, which are on different records. An update keeps every field that it does not name.
   * The write should be the first round trip: the check was just made.
   */
  send(requests: RecordRequest[]): Promise<Outcome[]>;

  /** Runs one of `Abilities.tools`, or `generate_image`, whose outcome's `id` is the new storage id. */
  callTool?(operation: CallOperation): Promise<Outcome>;
  /** The site's own `db_query`, unguarded: its data as the site gave it. */
  forwardSql?(sql: string): Promise<JsonObject>;
  notifyAdmin?(message: string): Promise<void>;

  close(): Promise<void>;
}

/** Small facts that a driver keeps across restarts. They are stored encrypted, and written before `set` returns. */
export interface DriverNotes {
  get(key: string): Json | undefined;
  set(key: string, value: Json | undefined): void;
}

export interface DriverContext {
  notes: DriverNotes;
  database?: SiteDatabase;
}
