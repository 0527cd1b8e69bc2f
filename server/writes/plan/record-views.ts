import type { Caller } from '../../agents/agent.ts';
import type { Reading } from '../../agents/readings.ts';
import { pick, textsIn } from '../../common/json.ts';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Fields, Panel, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import type { Change, PlannedChange } from '../model/change.ts';
import { editedInPart, isEditedInPart } from '../model/merge-field.ts';
import { isSimulatedId } from '../model/placeholders.ts';
import { AgentChanges } from '../store/agent-changes.ts';
import { withFinalIds } from '../transitions.ts';
import { changedSince, compareBaseline } from './baseline.ts';
import { IdResolver } from './id-resolver.ts';

/** Each write to a record is planned on top of all the agent's outstanding ones, which are loaded for that. */
export const MAX_OUTSTANDING_ON_A_RECORD = 200;
const MAX_OUTSTANDING_MEGABYTES = 100;

/** A record as one agent knows it: the site's, with that agent's outstanding changes on top. */
export interface RecordView {
  id: RecordId;
  key: string;
  /** Absent for a record that is yet to be inserted, or of which there is no copy while the site is down. */
  stored?: SiteRecord;
  record: SiteRecord;
  earlier: Change[];
  /** Set when `stored` is a dated copy. */
  copiedAt?: number;
  unread?: boolean;
}

export function withChange<Shape extends Reading>(record: Shape, plan: PlannedChange, allExact: boolean): Shape {
  const [values, cells] = [{ ...record.values }, { ...record.cells }];
  for (const [name, value] of Object.entries(plan.after)) {
    if (isEditedInPart(plan, name)) {
      const edited = editedInPart(plan, name, values[name]);
      if (edited !== undefined) values[name] = edited;
    } else if (allExact || name in values) values[name] = value;
    delete cells[name];
  }
  return { ...record, values, cells, ...(plan.wholeForm && { unset: undefined }) };
}

/** What a reviewer corrected is news to the agent from then on, though the site may not have it yet. */
export function withCorrections(stored: SiteRecord, earlier: Change[]): SiteRecord {
  return earlier.reduce((record, { corrected, plan }) => {
    if (!corrected) return record;
    // A correction in a paragraph that an earlier queued edit touches too cannot be placed, and must still show.
    const placed = Object.keys(plan.spans ?? {}).filter(
      (name) => editedInPart(plan, name, record.values[name]) !== undefined,
    );
    return withChange(record, { ...plan, spans: pick(plan.spans ?? {}, placed) }, false);
  }, stored);
}

export function recordNotFound(panel: Panel, id: RecordId): Problem {
  return new Problem(
    'record_not_found',
    `"${panel.address.panel}" has no record ${id} that this login may open. Take the id from list_rows.`,
  );
}

export class RecordViews {
  readonly ids: IdResolver;
  readonly #parts: WriteContext;
  readonly #connection: Connection;
  readonly #caller: Caller | undefined;
  readonly #own: AgentChanges;

  constructor(parts: WriteContext, connection: Connection, caller: Caller | undefined, dryRun = false) {
    this.ids = new IdResolver(parts, connection.id, caller?.agent.id, dryRun);
    this.#parts = parts;
    this.#connection = connection;
    this.#caller = caller;
    this.#own = new AgentChanges(parts.writes, caller?.agent.id);
  }

  /** The agent's inserts into the panel that have not been applied yet. */
  queuedInserts(panel: Panel, limit: number): Change[] {
    return this.#own.inserts(recordKey(panel, ''), limit);
  }

  /** Differs whenever the agent's own changes to the record have been added to or settled. */
  revision(key: string): string {
    return this.#own.revision(key);
  }

  outstandingWrites(key: string): number[] {
    return this.#own.outstandingWrites(key);
  }

  requireRoom({ earlier }: RecordView): void {
    if (earlier.length === 0) return;
    const texts = earlier.flatMap(({ plan }) => textsIn([plan.before, plan.after]));
    const megabytes = texts.reduce((bytes, text) => bytes + Buffer.byteLength(text), 0) / 1e6;
    if (earlier.length < MAX_OUTSTANDING_ON_A_RECORD && megabytes < MAX_OUTSTANDING_MEGABYTES) return;
    throw new Problem(
      'record_queue_full',
      `Nothing was written: ${earlier.length} of your writes to this record are waiting. Ask the admin to review them first. One edit_text takes many edits.`,
    );
  }

  /** By id as text; records that do not exist are left out. With `offline`, a dated copy stands in for a site that is down. */
  async load(panel: Panel, ids: RecordId[], offline: boolean, needed?: string[]): Promise<Map<string, RecordView>> {
    const onSite = ids.filter((id) => typeof id === 'string' || id >= 0);
    const fresh = await this.#connection.read(panel, onSite, needed).catch((error: unknown) => {
      if (offline && error instanceof SiteUnavailable) return undefined;
      throw error;
    });
    const views = new Map<string, RecordView>();
    for (const id of ids) {
      const exists = typeof id === 'string' || id >= 0;
      const copy = exists && !fresh ? this.#connection.copies.find(panel, id) : undefined;
      const stored = fresh?.get(String(id)) ?? copy?.record;
      if (exists && fresh && !stored) continue;
      views.set(String(id), { ...this.of(panel, id, stored), copiedAt: copy?.readAt, unread: exists && !stored });
    }
    return views;
  }

  of(panel: Panel, id: RecordId, stored: SiteRecord | undefined): RecordView {
    const key = recordKey(panel, id);
    const simulated = isSimulatedId(id) ? this.#parts.simulations.find(id, this.#caller?.agent.id) : undefined;
    let record = stored ?? simulated ?? { id, title: '', values: {}, cells: {} };
    const earlier: Change[] = [];
    for (const change of this.#own.outstanding(key)) {
      const plan = withFinalIds(this.#parts, change.plan);
      if (stored && this.#isDoomed(change, plan, record)) continue;
      record = withChange(record, plan, !stored && this.#connection.capabilities?.exactReads === true);
      record.title ||= plan.title;
      earlier.push({ ...change, plan });
    }
    return { id, key, stored, record, earlier };
  }

  /** The fields that the plan relies on, and that somebody changed after the agent read them. */
  changedSinceRead(view: RecordView, plan: PlannedChange, checked: string[]): string[] {
    if (!view.stored) return [];
    const read = this.seen(view) ?? { values: {}, cells: {} };
    const rewritten = Object.keys(plan.after).filter(
      (name) => plan.shown[name]?.type === 'html' && !plan.spans?.[name] && !(name in read.values),
    );
    const seen = { ...read, values: { ...this.#authored(view.key, rewritten), ...read.values } };
    const known = view.earlier.reduce((reading, change) => withChange(reading, change.plan, false), seen);
    return changedSince(seen, withCorrections(view.stored, view.earlier), checked, plan).filter((name) => {
      const [spans, text] = [plan.spans?.[name], known.values[name]];
      return !spans || (typeof text === 'string' && editedInPart(plan, name, text) === undefined);
    });
  }

  seen(view: RecordView): Reading | undefined {
    return this.#caller && this.#parts.readings.get(this.#caller.run, view.key);
  }

  /** An agent rewrites an article of its own from memory, without reading it, so what it wrote stands for its reading. */
  #authored(key: string, names: string[]): Fields {
    if (names.length === 0) return {};
    const known: Fields = {};
    for (const { plan, result, corrected } of this.#own.appliedToOwnRecord(key)) {
      for (const [name, stored] of Object.entries(pick(result.after ?? {}, names))) {
        // Null stands for a text that holds words which the agent has never seen.
        const isNews = corrected || (plan.spans?.[name] && result.before?.[name] !== known[name]);
        known[name] = isNews ? null : stored;
      }
    }
    return known;
  }

  /** A queued change that a colleague has overtaken will go stale, so nothing should be built on it. */
  #isDoomed(change: Change, plan: PlannedChange, record: SiteRecord): boolean {
    if (change.status !== 'pending' && change.status !== 'approved') return false;
    if (compareBaseline(plan, record).conflicts.length === 0) return false;
    const applied = this.#parts.writes
      .needsOf(change.id)
      .filter((need) => need.status === 'applied' && need.recordKey === change.recordKey);
    return compareBaseline(plan, record, applied).conflicts.length > 0;
  }
}
