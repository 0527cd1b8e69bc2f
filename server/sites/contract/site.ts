import type { CheckResult } from '../../common/checklist.ts';
import type { Json, JsonObject } from '../../common/json.ts';
import type { Feed } from './feed.ts';
import type { MediaCapabilities, MediaStore } from './media-store.ts';
import type { CallOperation, Caution, Dependant, Forecast, Outcome, RecordRequest, SendGuard } from './operation.ts';
import type {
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

/** Something that WordPress or a plugin offers to do. It is called as a tool of its `name`. */
export type Ability = { name: string; label: string; description: string; readOnly: boolean };

/** What a site can do for this login. It is cached; tools and screens follow from it. */
export type Capabilities = {
  /** Who the site takes us for. A change of identity empties the schema cache. */
  identity: string;
  title?: string;
  /** Whole records can be read byte for byte. */
  exactReads: boolean;
  /** The site has a `db_query` of its own. */
  forwardsSql: boolean;
  tablePrefix?: string;
  /** Describing a panel for the first time may make, and then remove, an empty record. */
  probesForms: boolean;
  media: MediaCapabilities | null;
  generatesImages: boolean;
  /** The site's tools that are not core tools. */
  tools: SiteTool[];
  /** Absent where there are none. */
  abilities?: Ability[];
};

/** What the caller may do to the site. */
export type Access = 'read' | 'write';

/**
 * A CMS, as the rest of Paneldesk sees it. A driver only translates: queueing, staleness, verification and undo
 * are the write pipeline's. Reads throw `SiteUnavailable` when the whole site is out of use, and otherwise a `Problem`.
 * Writes never throw; they answer an {@link Outcome}.
 */
export interface Site {
  readonly media: MediaStore;

  /** Read-only. Stops at the first failure that makes the rest meaningless. */
  check(): Promise<CheckResult[]>;
  /** The cheapest request that proves the site is up and takes our login. */
  ping(): Promise<void>;
  capabilities(): Promise<Capabilities>;

  listPanels(): Promise<PanelSummary[]>;
  /** With `read` access, throws `schema_not_cached` rather than leave any trace on the site. */
  describePanel(address: PanelAddress, access: Access): Promise<PanelSchema>;
  listRows(panel: Panel, query: RowQuery): Promise<RowPage>;
  /**
   * Fresh from the site, in as few round trips as it allows. Leaves out records that are gone or not ours to see.
   * `without_apart` leaves out the fields that are `readApart`.
   */
  readRecords(panel: Panel, ids: RecordId[], extent?: 'without_apart'): Promise<SiteRecord[]>;
  /** The most recently made records, by which an insert of unknown outcome is looked for. */
  newestIds(panel: Panel): Promise<RecordId[]>;
  /** What exists and what has changed, for the mirror. */
  feed(panel: Panel): Feed<SiteRecord>;

  /**
   * Makes no request, so it works offline. It runs when a change is planned, and again just before sending.
   * Throws a `Problem` for what the site would refuse, with the code `stale` if time alone has spoilt it.
   * When planning, ids may still be negative placeholders, and the record may be one that is yet to be inserted.
   */
  forecast(request: RecordRequest): Forecast;
  /**
   * What a forecast cannot know without requests, asked only when a person will review: the cautions of each request, all
   * on one panel. Throws `exists_already` where the site would refuse an insert because of a record that it has.
   */
  inspect(requests: RecordRequest[]): Promise<Caution[][]>;
  /** For each request, whatever it is about to destroy that no field holds. It is stored with the change. */
  readUndoData(requests: RecordRequest[]): Promise<(Json | undefined)[]>;
  /** For each request, all on one panel: the other records that it is about to change or delete. */
  readDependants(requests: RecordRequest[]): Promise<Dependant[][]>;
  /**
   * One outcome for each request, which are on different records. An update keeps every field that it does not name.
   * The write should be the first round trip: the check was just made.
   */
  send(requests: RecordRequest[], guard: SendGuard): Promise<Outcome[]>;

  /**
   * Runs one of the site's own tools, and answers nothing where this login has no such tool. Beside `Capabilities.tools`,
   * a site may have these of Paneldesk's: `generate_image`, whose outcome's `id` is the new storage id; `db_query`,
   * unguarded, whose data is `{rows, truncated}`; `claim_items`, whose data is the ids that it got; `notify_admin`; and
   * `describe_ability`, whose data is `{description, input_schema}`. Without a `guard`, an ability may only read.
   */
  callTool(operation: CallOperation, guard?: SendGuard): Promise<Outcome | undefined>;

  close(): Promise<void>;
}
