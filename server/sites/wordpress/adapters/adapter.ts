import type { Json, JsonObject } from '../../../common/json.ts';
import type { Problem } from '../../../common/problem.ts';
import type { Caution, Dependant, Forecast, Outcome, RecordRequest } from '../../contract/operation.ts';
import type { Field, Fields, Panel, RecordId, SiteRecord } from '../../contract/panel.ts';
import type { Reader } from '../rest/paging.ts';
import type { Query, RestApi } from '../rest/rest-api.ts';
import type { Catalogue, Resource, Shape, SiteIndex } from '../schema/shape.ts';
import type { StatusAction } from './statuses.ts';

/** How several calls go in one request. */
export type Batching = {
  route: string;
  pack(calls: Call[]): JsonObject;
  unpack(answer: Json): { status: number; body: Json }[];
};

/** One write as the REST API takes it. */
export type Call = {
  method: 'POST' | 'DELETE';
  route: string;
  query: Query;
  body: JsonObject;
  /** It rewrites a setting that other records share, so writes at the same moment would undo each other. */
  inTurn?: boolean;
  /** For a route that does not answer with the record: finds its id in the answer. The record is then read back. */
  idIn?: (answer: Json) => Json | undefined;
  /** For a plugin's route, which WordPress's own batches do not take. */
  batching?: Batching;
  /** For a call that goes `inTurn`: more of its body, which depends on what the calls before it have saved. */
  lateBody?: (api: RestApi) => Promise<JsonObject>;
};

/** The record's own call, and those that go in turn once it has succeeded. They get its id and its answer. */
export type Calls = [own: Call, ...further: ((id: RecordId, saved: JsonObject) => Call)[]];

/** What records are read for. Only a live reading has to hold the fields that are `readApart`. */
export type Purpose = 'live' | 'without_apart' | 'mirror';

/** What adapters ask while they look for the records that deletions will affect. */
export type Survey = {
  site: () => Promise<Catalogue>;
  /** The rows of every status that the filter selects, with these fields. A list that is asked for again is shared. */
  rows(resource: Resource, filter: Query, fields: string[]): Promise<JsonObject[]>;
};

/** A panel's schema in the making. */
export type Description = { fields: Field[]; shape: Shape; canDelete: boolean; note?: string };

/**
 * What one resource or plugin adds to the way in which the driver treats any REST collection. A panel has the adapter
 * that owns it, and then each that joins it. At every step they amend the same draft, in that order.
 */
export interface Adapter {
  /** Stored with cached schemas. */
  name: string;
  /** Whether it has a part in another adapter's panel. `properties` are those of that panel's REST schema. */
  joins?(resource: Resource, site: Catalogue, properties: JsonObject): boolean;
  describe?(draft: Description, from: { api: RestApi; site: Catalogue; properties: JsonObject }): void | Promise<void>;
  /** What its plugin holds on this site and keeps from this login, for the site's check and for searches. Asked of every adapter. */
  unreachable?(site: Catalogue, api: RestApi): Problem[] | Promise<Problem[]>;

  /** Of several adapters that have one, the last counts. */
  reader?: Reader;
  /** Amends the query of `list_rows`. */
  list?(query: Query): void;
  /** Amends a record from its row. A row of a list holds only some of the fields. */
  read?(record: SiteRecord, row: JsonObject, panel: Panel): void;
  /** Adds to whole records the values that take requests of their own. */
  readMore?(api: RestApi, panel: Panel, records: SiteRecord[], purpose: Purpose): Promise<void>;

  /** Respells what an agent sent, before each value is held to its field's type. */
  accept?(fields: Fields, request: RecordRequest): Fields;
  /** Makes no request. Throws a `Problem` for what the site would refuse. */
  forecast?(draft: Forecast, request: RecordRequest, now: number): void;
  /** See `Site.inspect`. */
  inspect?(api: RestApi, requests: RecordRequest[], site: () => Promise<Catalogue>): Promise<Caution[][]>;
  /** See `Site.readUndoData`. Each adapter is later handed its own part as `undoData`. */
  readUndoData?(api: RestApi, requests: RecordRequest[]): Promise<(Json | undefined)[]>;
  /** Amends the calls that make a write. */
  write?(calls: Calls, request: RecordRequest, now: number): void;
  /** Runs after any write that may have been saved. Answers a warning about what it could not do. */
  followUp?(api: RestApi, request: RecordRequest, outcome: Outcome): Promise<string | undefined>;
}

/** An adapter with panels of its own. */
export interface PanelAdapter extends Adapter {
  /** Its panels on this site, for this login. Of two adapters that offer one name, the earlier listed has it. */
  panels(site: SiteIndex): Omit<Resource, 'adapter'>[];
  /** What a table row shows. */
  cells: string[];
  titleField: string;
  /** The `status` that selects what a list shows, and everything that can be read. */
  statuses?: { listed: string; readable: string };
  /** `edit` unless given. */
  context?: 'view';
  /** Where deleted records go to a trash: whether that only moves one, or also saves it. */
  trash?: 'moves' | 'saves';
  actions?: StatusAction[];
  /** REST properties that are secret, personal, or a second spelling of another. */
  omitted?: string[];
  /** The site's search also matches what is never shown, which it would give away letter by letter. */
  searchesSecrets?: true;
  /** REST properties that cannot be written, but are worth showing. */
  shownOnly?: string[];
  /** What the REST schema does not say about its fields. */
  traits?: Record<string, Partial<Field>>;
  /** See `Site.readDependants`. Asked for each record that is about to be deleted. */
  dependantsOf?(id: number, shape: Shape, survey: Survey): Promise<Dependant[]>;
}
