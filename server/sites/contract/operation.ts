import type { Json, JsonObject } from '../../common/json.ts';
import type { Problem } from '../../common/problem.ts';
import type { MediaCaption, StagedFile } from './media-store.ts';
import type { Fields, Panel, PanelAddress, RecordId, SiteRecord } from './panel.ts';

export type RecordOperation =
  | { kind: 'insert'; address: PanelAddress; fields: Fields }
  /**
   * `tool` is the one that the agent called, for a CMS that has more than one way to save.
   * Without `allowShrink` the old text could not be measured here, so the site's own size guard must stay on.
   */
  | {
      kind: 'update';
      address: PanelAddress;
      id: RecordId;
      fields: Fields;
      tool?: string;
      allowShrink?: boolean;
    }
  | { kind: 'action'; address: PanelAddress; id: RecordId; action: string }
  | { kind: 'delete'; address: PanelAddress; id: RecordId };

export type FileOperation =
  | { kind: 'upload'; file: StagedFile; caption: MediaCaption }
  | { kind: 'remove_file'; id: RecordId };

/** One of the site's own tools, `generate_image` among them. */
export type CallOperation = {
  kind: 'call';
  tool: string;
  arguments: JsonObject;
  /** A tool that a program added in process. It never goes to the site. */
  local?: boolean;
};

export type Operation = RecordOperation | FileOperation | CallOperation;

export type CautionCode =
  | 'fields_at_risk'
  | 'newer_autosave'
  | 'autosave_unasked'
  | 'scheduled'
  | 'publishes'
  | 'unchecked'
  | 'not_undoable'
  | 'partly_undoable'
  | 'new_id_on_undo'
  | 'file_in_use'
  | 'record_in_use'
  | 'caption_not_stored'
  | 'maybe_duplicate'
  | 'maybe_edited'
  | 'may_hold_scripts'
  | 'looks_damaged'
  | 'spends_credits'
  | 'runs_ability'
  | 'dated_copy'
  | 'overwrites_unread'
  | 'may_not_show'
  | 'shows_late'
  | 'front_page_hidden'
  | 'address_lost'
  | 'address_redirected'
  | 'shrinks';

/** Something that the reviewer and the agent should know before a change is applied. */
export type Caution = {
  code: CautionCode;
  /** In English; the screens word it from `code`, `fields` and `detail`. */
  message: string;
  fields?: string[];
  /** A time or a list of places, which needs no translation. */
  detail?: string;
};

/** What it takes to draw a record as a search engine lists it. Each `value` is that field's before the change. */
export type SearchResult = Record<'title' | 'description', { field: string; value: string }> & {
  /** What the variables in those texts stand for, by name. */
  variables: Record<string, string>;
};

/** What a driver expects its site to do with an operation. */
export interface Forecast {
  /** With values spelt as the site stores them, and any field that has to go along (a scheduled date's status). */
  operation: RecordOperation;
  /** For an action: the values that it sets, where they are known. */
  effects?: Fields;
  /** For a deletion: the record goes to a trash, from which an update brings it back. */
  toTrash?: boolean;
  searchResult?: SearchResult;
  /** `fields_at_risk` and `overwrites_unread` hold the write for a person, in `auto` too. */
  cautions: Caution[];
}

export interface RecordRequest {
  panel: Panel;
  operation: RecordOperation;
  /** As read for the check a moment ago. Absent for an insert. */
  record?: SiteRecord;
  /**
   * When a change is first planned: whether its texts were written whole, edited in part, or taken from an earlier version.
   * Without it they have been planned already, or an undo puts them back, and they are to stay as they are.
   */
  origin?: 'written' | 'edited' | 'restored';
  /** What `Site.readUndoData` gave for the change that put the record into its present state. */
  undoData?: Json;
}

/** A record that the site itself changes when another is deleted for good. */
export type Dependant = {
  panel: string;
  id: RecordId;
  title: string;
  /** The one that names what is deleted, and what that holds beforehand. */
  field: string;
  value: Json;
  /**
   * - `unlisted`: its list loses the id, and may be given a default if that leaves it empty.
   * - `moved_up`: it takes what the deleted record held in the same field.
   * - `orphaned`: it keeps an id that names nothing any more.
   * - `deleted`: it goes too.
   */
  fate: 'unlisted' | 'moved_up' | 'orphaned' | 'deleted';
  /** Values that the deletion leaves alone, and that any save of the record changes. */
  lastSave?: Fields;
  trashed?: boolean;
};

/**
 * Called at the last moment before a request that writes leaves this machine. It throws a `Problem` once the check is
 * too old or the write has been cancelled, and the outcome is then `not_sent`. A request that only completes what has
 * been saved already needs none.
 */
export type SendGuard = () => void;

export type Outcome =
  /** `record` is the state afterwards where the reply holds it, null if it is gone; otherwise the caller reads it. */
  | { state: 'done'; id?: RecordId; mode?: string; record?: SiteRecord | null; data?: Json }
  /** The site said no, provably before it saved anything. */
  | { state: 'refused'; problem: Problem }
  /** It certainly did not reach the CMS, so it may be sent later. */
  | { state: 'not_sent'; problem: Problem }
  /** The CMS ran it and ended with an error. It may have stored any part, but will store no more. */
  | { state: 'errored'; problem: Problem }
  /** It may have reached the CMS, or may yet. Never send it again on a guess. */
  | { state: 'unknown'; problem: Problem }
  | { state: 'queued_on_site'; data: Json };
