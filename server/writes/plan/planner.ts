import type { Caller } from '../../agents/agent.ts';
import { type JsonObject, pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import type { MediaCaption, StagedFile } from '../../sites/contract/media-store.ts';
import type { Caution, RecordOperation } from '../../sites/contract/operation.ts';
import type { Fields, Panel, PanelAddress, RecordId, SiteRecord } from '../../sites/contract/panel.ts';
import type { Access } from '../../sites/contract/site.ts';
import { holdsLocalTime } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import { applySpans, type TextSpan } from '../../text/spans.ts';
import type { WriteContext } from '../context.ts';
import { type PlannedChange, OUTSTANDING } from '../model/change.ts';
import { requireDeletable, requireEditable, requireForm } from '../model/panel-rules.ts';
import { isPlaceholder, isSimulatedId, placeholdersIn } from '../model/placeholders.ts';
import type { Draft } from '../store/write-store.ts';
import { annotate, type RecordPlan } from './annotate.ts';
import { dependenciesOf } from './dependencies.ts';
import { checkedFields } from './field-input.ts';
import { takeListEdits } from './list-edits.ts';
import { LoadedRecords } from './loaded-records.ts';
import { fileKey, planCall, planFileRemoval, planUpload, planWithoutFields } from './plan-file.ts';
import { planOnView } from './plan-on-view.ts';
import { planRecordChange, type RecordDraft } from './plan-record.ts';
import { type RecordView, RecordViews } from './record-views.ts';

export interface PlannerOptions {
  /** Absent when a person makes the change, as in a bulk import. */
  caller?: Caller;
  dryRun?: boolean;
  access?: Access;
  /** A person will review it, so it may be planned while the site is down. */
  reviewed?: boolean;
}

export interface UpdateOptions {
  /** `set_field` takes only the table's editable columns. */
  tool?: string;
  allowShrink?: boolean;
  /** Parts of text fields to replace, as spans of the values in `view`. */
  spans?: Record<string, TextSpan[]>;
  origin?: 'edited' | 'restored';
}

/** Collects the changes of one write. Each method refuses what can be seen to be invalid, and sends nothing. */
export class Planner {
  readonly drafts: Draft[] = [];
  /** Tools that the agent needs besides the one that it called, such as `save_record` for attaching. */
  readonly needsTools = new Set<string>();
  /** Set for a write whose identical twins the reviewer should see as one card. */
  foldKey: string | undefined;
  /** The write's title, where that of its first change will not do. */
  title: string | undefined;
  readonly records: LoadedRecords;
  readonly #parts: WriteContext;
  readonly #connection: Connection;
  readonly #options: PlannerOptions;
  readonly #views: RecordViews;
  readonly #draftsOn = new Map<string, Draft[]>();
  readonly #refreshed = new Set<string>();
  readonly #recordPlans: RecordPlan[] = [];

  constructor(parts: WriteContext, connection: Connection, options: PlannerOptions) {
    this.#parts = parts;
    this.#connection = connection;
    this.#options = options;
    this.#views = new RecordViews(parts, connection, options.caller, options.dryRun);
    this.records = new LoadedRecords(this.#views, options.reviewed ?? false);
  }

  /** A dry run, or a call that builds on one. */
  get simulated(): boolean {
    return this.#views.ids.simulated;
  }

  /**
   * Runs a check against the panel's schema, and once more against a fresh one before it believes a refusal.
   * `input` are the values that are about to be planned.
   */
  async withPanel<Result>(
    address: PanelAddress,
    check: (panel: Panel) => Result,
    input: JsonObject = {},
  ): Promise<[Panel, Result]> {
    this.#views.ids.refuseIn(address.params ?? {}, 'params');
    const { access } = this.#options;
    const cached = await this.#connection.open(address, { access });
    const isFresh = this.#refreshed.has(address.panel);
    try {
      if (isFresh || !holdsLocalTime(cached.schema, input)) return [cached, check(cached)];
    } catch (error) {
      if (isFresh) throw error;
    }
    this.#refreshed.add(address.panel);
    const panel = await this.#connection.open(address, { access, refresh: true });
    return [panel, check(panel)];
  }

  /** The record with the agent's own queued changes on top. */
  async view(panel: Panel, typedId: RecordId): Promise<RecordView> {
    const [own] = this.#draftsOn.get(recordKey(panel, typedId)) ?? [];
    if (own?.plan.placeholder === typedId) {
      const record = { id: typedId, title: own.plan.title, values: own.plan.after, cells: {} };
      return { id: typedId, key: own.recordKey, earlier: [], record };
    }
    const view = await this.records.view(panel, this.#views.ids.ofRecord(panel, typedId));
    const deletion = view.earlier.find((change) => change.plan.operation.kind === 'delete');
    if (!deletion) return view;
    throw new Problem(
      'record_being_deleted',
      `Your write ${deletion.writeId} deletes this record, so it cannot be changed any more.`,
    );
  }

  /** Answers the id by which later changes can name the new record. */
  async insert(address: PanelAddress, input: JsonObject): Promise<number> {
    const [panel, typed] = await this.withPanel(
      address,
      (opened) => checkedFields(requireForm(opened), input, true),
      input,
    );
    const fields = this.#views.ids.inFields(panel, typed);
    takeListEdits(panel.schema, fields, {}, false);
    const plan = planRecordChange(this.#connection.site, {
      panel,
      operation: { kind: 'insert', address, fields },
      origin: 'written',
    });
    const id = this.#views.ids.issue(plan);
    this.#addDraft(recordKey(panel, id), plan, []);
    this.#recordPlans.push({ panel, plan });
    return id;
  }

  async update(
    address: PanelAddress,
    id: RecordId,
    input: JsonObject,
    { tool, allowShrink, spans, origin }: UpdateOptions = {},
  ): Promise<void> {
    const check = (opened: Panel): Fields => {
      const named = [...Object.keys(input), ...Object.keys(spans ?? {})];
      const schema = tool === 'set_field' ? requireEditable(opened, named) : requireForm(opened);
      return checkedFields(schema, input, false);
    };
    const [panel, typed] = await this.withPanel(address, check, input);
    const view = await this.view(panel, id);
    const fields = this.#views.ids.inFields(panel, typed);
    for (const [name, parts] of Object.entries(spans ?? {})) {
      const edited = checkedFields(
        panel.schema,
        { [name]: applySpans(view.record.values[name] as string, parts) },
        false,
      );
      Object.assign(fields, this.#views.ids.inFields(panel, edited));
    }
    const listEdits = takeListEdits(panel.schema, fields, view.record.values, view.stored !== undefined);
    if (Object.keys(fields).length === 0)
      throw new Problem('nothing_to_save', 'No field was given. Name at least one; panel_schema lists them.');
    this.#addRecordChange(
      panel,
      view,
      { kind: 'update', address, id: view.id, fields, tool, allowShrink },
      { spans, listEdits, origin: origin ?? (Object.keys(spans ?? {}).length > 0 ? 'edited' : 'written') },
    );
  }

  async action(address: PanelAddress, id: RecordId, title: string): Promise<void> {
    const [panel] = await this.withPanel(address, requireForm);
    const view = await this.view(panel, id);
    // The record's own buttons are known only while none of the agent's changes stands between.
    const buttons = view.earlier.length === 0 && !view.copiedAt ? view.record.actions : undefined;
    const matches = (button: string): boolean => button.toLowerCase() === title.trim().toLowerCase();
    const action = (buttons ?? panel.schema.form?.actions)?.find(matches);
    if (buttons && !action) throw unknownName('action', title, buttons, " in this record's present state");
    const { versionOf, values } = view.record;
    if (versionOf) await this.#restore(versionOf, values);
    else this.#addRecordChange(panel, view, { kind: 'action', address, id: view.id, action: action ?? title });
  }

  async remove(address: PanelAddress, id: RecordId): Promise<void> {
    const [panel] = await this.withPanel(address, requireDeletable);
    const view = await this.view(panel, id);
    this.#addRecordChange(panel, view, { kind: 'delete', address, id: view.id });
  }

  /** Answers the storage id by which later changes can attach the file. */
  upload(file: StagedFile, caption: MediaCaption = {}): number {
    const plan = planUpload(this.#connection, file, caption);
    const id = this.#views.ids.issue(plan);
    this.drafts.push({ plan, recordKey: fileKey(id), needs: [] });
    return id;
  }

  async removeFile(typedId: RecordId): Promise<void> {
    const id = this.#views.ids.ofFile(typedId);
    if (isPlaceholder(id))
      throw new Problem(
        'file_not_uploaded',
        'That file is still waiting for approval. Ask the reviewer to reject its import.',
      );
    const plan = isSimulatedId(id)
      ? planWithoutFields({ kind: 'remove_file', id }, String(id))
      : await planFileRemoval(this.#parts, this.#connection, id, !this.simulated);
    this.drafts.push({ plan, recordKey: fileKey(id), needs: [] });
  }

  /** One of the site's own tools. With `makesFile`, answers the storage id of what it will make. */
  call(
    tool: string,
    input: JsonObject,
    { makesFile = false, local = false, cautions = [] as Caution[] } = {},
  ): number | undefined {
    this.#views.ids.refuseIn(input, "a site tool's arguments");
    const plan = planCall({ kind: 'call', tool, arguments: input, local: local || undefined }, cautions);
    const id = makesFile ? this.#views.ids.issue(plan) : undefined;
    this.drafts.push({
      plan,
      recordKey: id === undefined ? `call#${this.#options.caller?.agent.id}` : fileKey(id),
      needs: [],
    });
    return id;
  }

  /** Adds what a reviewer needs beyond the values. Call it once, last. */
  finish(): Promise<void> {
    return annotate(this.#parts, this.#connection, this.#recordPlans, this.#options.reviewed ?? false);
  }

  /** False once another call of the same agent has queued or settled a change to one of these records. */
  isCurrent(): boolean {
    const makers = this.drafts
      .flatMap(({ plan }) => placeholdersIn(plan))
      .flatMap((id) => this.#parts.writes.makerOf(id) ?? []);
    const makersHold = makers.every((maker) => OUTSTANDING.includes(maker.status));
    return makersHold && this.records.areCurrent();
  }

  /** An earlier version goes back as any other edit of its record, and so is reviewed, checked and undone like one. */
  async #restore({ panel, id, fields }: NonNullable<SiteRecord['versionOf']>, values: Fields): Promise<void> {
    const [opened] = await this.withPanel({ panel }, requireForm);
    const { record } = await this.view(opened, id);
    const differing = fields.filter(
      (name) => name in record.values && name in values && values[name] !== record.values[name],
    );
    if (differing.length === 0)
      throw new Problem('nothing_to_save', 'The record holds the texts of this version already.');
    this.needsTools.add('save_record');
    await this.update({ panel }, id, pick(values, differing), { allowShrink: true, origin: 'restored' });
  }

  #addRecordChange(
    panel: Panel,
    view: RecordView,
    operation: RecordOperation,
    inPart?: Pick<RecordDraft, 'spans' | 'listEdits' | 'origin'>,
  ): void {
    const plan = planOnView(this.#connection.site, this.#views, view, { panel, operation, ...inPart });
    this.#addDraft(view.key, plan, dependenciesOf(plan, view.earlier));
    this.#recordPlans.push({ panel, plan, stored: view.stored });
    this.records.buildOn(view, plan);
  }

  #addDraft(key: string, plan: PlannedChange, needs: number[]): void {
    const earlier = this.#draftsOn.get(key) ?? [];
    const draft = { plan, recordKey: key, needs: [...needs, ...earlier] };
    this.#draftsOn.set(key, [...earlier, draft]);
    this.drafts.push(draft);
  }
}
