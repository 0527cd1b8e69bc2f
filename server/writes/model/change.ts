import type { Json } from '../../common/json.ts';
import type { ProblemData } from '../../common/problem.ts';
import type { FileUse, MediaCaption, StagedFile } from '../../sites/contract/media-store.ts';
import type { Caution, Operation, SearchResult } from '../../sites/contract/operation.ts';
import type { Field, Fields, RecordId } from '../../sites/contract/panel.ts';
import type { TextSpan } from '../../text/spans.ts';

/** In the order in which they decide the status of a write with several changes. */
export const STATUSES = [
  'pending',
  'sending',
  'approved',
  'uncertain',
  'stale',
  'failed',
  'queued_on_site',
  'applied',
  'rejected',
] as const;

export type Status = (typeof STATUSES)[number];

/** It has left, and only a look at the site, or a person, can tell what became of it. */
export const IN_DOUBT: readonly Status[] = ['uncertain', 'queued_on_site'];

/** It may be on the site already, or arrive there at any moment. */
export const SENT: readonly Status[] = ['sending', ...IN_DOUBT];

/** Its outcome is still to come, so later changes are planned on top of it and wait for it. */
export const OUTSTANDING: readonly Status[] = ['pending', 'approved', ...SENT];

/** An SQL condition on a write or a change. */
export function statusIn(statuses: readonly Status[]): string {
  return `status IN ('${statuses.join("', '")}')`;
}

export const IS_OUTSTANDING_SQL = statusIn(OUTSTANDING);

/** A person's word on a change that is in doubt. */
export const VERDICTS = ['applied', 'not_applied', 'send_again'] as const;

export type Verdict = (typeof VERDICTS)[number];

/** How a decision reached us. `auto` is an agent that needs no approval. */
export type Channel = 'app' | 'cli' | 'api' | 'auto';

/** A field as the reviewer sees it, with `names` for the ids and option keys in its values. */
export type ShownField = Pick<Field, 'label' | 'type' | 'role' | 'multiple' | 'siteManaged'> & {
  names?: Record<string, string>;
};

export type ListEdit = { add: Json[]; remove: Json[] };

/** A removed file's id and address, and the placeholder of the upload that brings it back. */
export type RemadeFile = { id: RecordId; address?: string; placeholder: number };

/**
 * One change to one record or file. Dry run, queue, diff, check, apply, verify and undo all work from this value,
 * and it holds everything that a reviewer needs with the site out of reach.
 */
export interface PlannedChange {
  operation: Operation;
  title: string;
  panelTitle?: string;
  link?: string;
  /** Visitors read its record as a page, or will. */
  hasPage?: boolean;
  /** Nobody asked for it: Paneldesk added it to complete another change of the write. */
  isCompanion?: boolean;
  /** Nobody sent it: it is what the site itself did to this record on applying that deletion. */
  causedBy?: number;
  /** Exact values of the fields that it writes; of the whole form when `wholeForm`. They must still hold at sending. */
  before: Fields;
  /** The same for fields that can only be read as the table shows them. Never written back. */
  lossyBefore: Fields;
  /** What those fields should hold afterwards. */
  after: Fields;
  /** For texts that are edited in part: spans of `before`, of which only the paragraphs must still hold. */
  spans?: Record<string, TextSpan[]>;
  /** For lists that are edited in part: done to whatever they hold at sending. */
  listEdits?: Record<string, ListEdit>;
  /** As the agent asked for it, where a reviewer has corrected it since. */
  uncorrected?: PlannedChange;
  wholeForm?: boolean;
  /** The record was in the trash when this was planned. Its having gone there since is a conflict. */
  inTrash?: boolean;
  shown: Record<string, ShownField>;
  searchResult?: SearchResult;
  cautions: Caution[];
  /** The negative id by which later changes name what this one makes. */
  placeholder?: number;
  /** Planned with the site out of reach and no copy of the record: it cannot be approved until that has been read. */
  unread?: boolean;
  /** Fields of `before` that nobody had set, so that undo hands them back to the site. */
  unset?: string[];
  /** For undoing an insert: its result's `unconfirmedFields`, which must be blank. */
  unconfirmedFields?: string[];
  /** For an undo: files that its texts name as they once were, and that have to be named as they are at sending. */
  remadeFiles?: RemadeFile[];
  /** For a removal or a move: where it was known to be in use, and a file's copy, from which undo uploads it again. */
  uses?: FileUse[];
  copy?: { file: StagedFile; caption: MediaCaption };
}

const FOR_A_PERSON: Caution['code'][] = ['fields_at_risk', 'overwrites_unread', 'runs_ability', 'maybe_edited'];

/** Whatever the agent's mode. */
export function needsPerson({ unread, cautions }: PlannedChange): boolean {
  return unread === true || cautions.some(({ code }) => FOR_A_PERSON.includes(code));
}

export type Discrepancy = {
  field: string;
  /** `changed` and `cleared` also cover fields that the write did not name. */
  kind: 'ignored' | 'altered' | 'cleared' | 'changed';
  asked?: Json;
  stored: Json;
};

export interface ChangeResult {
  /** The final id of the record or file. */
  id?: RecordId;
  mode?: string;
  /** Rises with each applied change, whatever the clock does, so that undo can go last first. */
  order?: number;
  /** Exact values just before sending, and afterwards, of every field that was written or that changed. */
  before?: Fields;
  after?: Fields;
  /** The table's cells afterwards, for fields with no exact reading. */
  lossyAfter?: Fields;
  /** Fields that it handed back to the site to fill in. */
  unset?: string[];
  link?: string;
  trashed?: boolean;
  discrepancies?: Discrepancy[];
  /** Written fields that could not be read back. */
  unverified?: string[];
  /** For an insert that was not read back as it was made: unset fields that a colleague may have filled since. */
  unconfirmedFields?: string[];
  /** Only a person's word says that the id is of what this made. */
  idTyped?: boolean;
  data?: Json;
  /** For `stale`: what the conflicting fields hold now. */
  present?: Fields;
  /** What it destroyed that no field holds, for whatever restores the record. Only the driver can read it. */
  undoData?: Json;
  /** Why it is stale, failed, uncertain or kept waiting; for an applied one, the error with which the site ended. */
  problem?: ProblemData;
}

export interface Change {
  id: number;
  writeId: number;
  siteId: number;
  recordKey: string;
  /** From 1. The command line names a part of a write as `<writeId>.<position>`. */
  position: number;
  status: Status;
  plan: PlannedChange;
  /** Of the plan. An approval that carries it holds only for that before and after. */
  fingerprint: string;
  result: ChangeResult;
  corrected: boolean;
  decision?: { at: number; door: Channel; reason?: string };
  /** The change that this one takes back. */
  undoes?: number;
}

/** Companions, each with its plan for what a person has made of the change that it completes, if it can have one. */
export type Following = Map<Change, PlannedChange | undefined>;

/** One tool call, undo or import. Its id is the agent's `approval_id`. */
export interface Write {
  id: number;
  siteId: number;
  agentId: number | null;
  runId: number | null;
  tool: string;
  title: string;
  reason: string | null;
  status: Status;
  size: number;
  createdAt: number;
  updatedAt: number;
}
