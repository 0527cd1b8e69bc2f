import type { JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Field, Fields, Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import { type Change, type PlannedChange, OUTSTANDING } from '../model/change.ts';
import { holdsIds, idsIn, isPlaceholder, isSimulatedId, mapIds, toRecordId } from '../model/placeholders.ts';

const ID_LIKE = /-\d{7,15}/;
const TAG_OR_SHORTCODE = /<[^<>]*>|\[[^[\]]*\]/g;

function fitsField({ type, references, referencesOthers }: Field, { plan: { operation } }: Change): boolean {
  const takesFiles = type === 'file' || type === 'gallery';
  if (operation.kind !== 'insert') return takesFiles || type === 'widget';
  return !takesFiles && (referencesOthers === true || !references || references === operation.address.panel);
}

/** Gives out one call's negative ids, and resolves those that it names: only the agent's own, and only where they fit. */
export class IdResolver {
  /** True for a dry run, and from the moment that the call names a dry run's id. */
  simulated: boolean;
  readonly #parts: WriteContext;
  readonly #siteId: number;
  readonly #agentId: number | undefined;
  readonly #issued = new Set<RecordId>();

  constructor(parts: WriteContext, siteId: number, agentId: number | undefined, dryRun = false) {
    this.#parts = parts;
    this.#siteId = siteId;
    this.#agentId = agentId;
    this.simulated = dryRun;
  }

  issue(plan: PlannedChange): number {
    const { simulations, writes } = this.#parts;
    const record = { title: plan.title, values: plan.after, cells: {} };
    plan.placeholder = this.simulated ? simulations.add(this.#agentId, record) : writes.nextPlaceholder();
    this.#issued.add(plan.placeholder);
    return plan.placeholder;
  }

  ofRecord(panel: Panel, id: RecordId): RecordId {
    return this.#resolve(id, (maker) => maker.recordKey === recordKey(panel, maker.result.id ?? id));
  }

  ofFile(id: RecordId): RecordId {
    return this.#resolve(id, (maker) => maker.plan.operation.kind !== 'insert');
  }

  inFields(panel: Panel, fields: Fields): Fields {
    const resolved = { ...fields };
    for (const [name, value] of Object.entries(fields)) {
      const field = fieldsOf(panel.schema).get(name);
      if (field?.type === 'html' && typeof value === 'string') this.#refuseInMarkup(value, name);
      if (!field || !holdsIds(field.type)) continue;
      const takesOtherValues = field.type === 'select' || field.type === 'widget';
      resolved[name] = mapIds(value, (typed) => {
        const id = toRecordId(typed);
        const isOurs = isPlaceholder(id) || isSimulatedId(id) || (!takesOtherValues && Number(id) < 0);
        return isOurs && !this.#issued.has(id) ? this.#resolve(id, (maker) => fitsField(field, maker)) : typed;
      });
    }
    return resolved;
  }

  /** Where nothing says which values are ids, a placeholder cannot be resolved, and must not reach the site. */
  refuseIn(input: JsonObject, place: string): void {
    for (const id of idsIn(input).map(toRecordId)) {
      if (isSimulatedId(id) && this.#parts.simulations.find(id, this.#agentId)) this.simulated = true;
      if (!isPlaceholder(id) || !this.#parts.writes.makerOf(id)) continue;
      throw new Problem(
        'unknown_id',
        `${id} stands for a queued record, and cannot go in ${place}. Once it is approved, use its id from approval_status.`,
      );
    }
  }

  /** Text is never resolved, so a picture or a gallery named this way would be broken on the site. */
  #refuseInMarkup(html: string, field: string): void {
    if (!ID_LIKE.test(html)) return;
    const ids = (html.match(TAG_OR_SHORTCODE) ?? []).flatMap((markup) => markup.match(new RegExp(ID_LIKE, 'g')) ?? []);
    for (const id of ids.map(Number)) if (isPlaceholder(id)) this.refuseIn({ id }, `the markup of "${field}"`);
  }

  /** The real id, once the change that a placeholder stands for has been applied. */
  #resolve(typed: RecordId, fits: (maker: Change) => boolean): RecordId {
    const id = toRecordId(typed);
    if (isSimulatedId(id)) this.simulated = true;
    if (typeof id === 'string' || id >= 0 || isSimulatedId(id)) return id;
    const { writes } = this.#parts;
    const maker = isPlaceholder(id) ? writes.makerOf(id) : undefined;
    const isOwn = maker?.siteId === this.#siteId && writes.write(maker.writeId).agentId === (this.#agentId ?? null);
    if (isOwn && maker.plan.operation.kind === 'upload' && !fits(maker)) {
      throw new Problem(
        'unknown_id',
        `${id} stands for a queued file, and fits only a file or gallery field. Give its caption to import_media, or use its id from approval_status once it is approved.`,
      );
    }
    if (!maker || !isOwn || !fits(maker)) {
      throw new Problem(
        'unknown_id',
        `${id} is not the id of something of this kind that you queued. Use the id from that write's answer.`,
      );
    }
    if (OUTSTANDING.includes(maker.status)) return id;
    if (maker.status === 'applied' && maker.result.id !== undefined) return maker.result.id;
    throw new Problem(
      'unknown_id',
      `${id} was never made: write ${maker.writeId} is ${maker.status}. See approval_status, and make it again.`,
    );
  }
}
