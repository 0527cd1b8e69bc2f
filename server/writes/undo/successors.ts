import { asText, pick } from '../../common/json.ts';
import type { Fields, Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf, sameValue } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import type { Change, RemadeFile } from '../model/change.ts';
import { idsIn, mapIds } from '../model/placeholders.ts';
import { fileKey } from '../plan/plan-file.ts';
import { filesBroughtBack, remakerOf, sideEffectsAfter } from '../store/history/history-undos.ts';
import { withFinalIds } from '../transitions.ts';

/** Undo brings a deleted record or file back under a new id, which the undoing of earlier changes must then use. */
export class Successors {
  readonly #parts: WriteContext;
  readonly #connection: Connection;
  readonly #planned = new Map<string, number>();
  readonly #plannedFiles: RemadeFile[] = [];

  constructor(parts: WriteContext, connection: Connection) {
    this.#parts = parts;
    this.#connection = connection;
  }

  /** The undo that is being planned makes again, under this placeholder, what `removal` removed. */
  add(key: string, placeholder: number, { plan: { operation, link } }: Change): void {
    this.#planned.set(key, placeholder);
    if (operation.kind === 'remove_file') this.#plannedFiles.push({ id: operation.id, address: link, placeholder });
  }

  /** What has become of a record or file since the change `since`. */
  idOf(key: string, id: RecordId, since: number): RecordId {
    return this.#latest(key, since)?.id ?? id;
  }

  /** The files that were removed after the change `since`, and are back or about to be. */
  filesSince(since: number): RemadeFile[] {
    const back = filesBroughtBack(this.#parts.store, this.#connection.id, since).flatMap(({ removal, id, address }) => {
      const placeholder = this.#latest(fileKey(id), removal - 1)?.placeholder;
      return placeholder === undefined ? [] : { id, address: address ?? undefined, placeholder };
    });
    return [...back, ...this.#plannedFiles];
  }

  /** The values from before the change, naming records and files by the ids that they have now. */
  async valuesBefore(panel: Panel, change: Change): Promise<Fields> {
    const values = { ...change.result.before };
    // A record in the trash keeps its values, but loses a category or a picture that is deleted meanwhile.
    const wentToTrash = change.plan.operation.kind === 'delete' && change.result.trashed;
    const kept = wentToTrash ? withFinalIds(this.#parts, change.plan).before : {};
    return { ...values, ...(await this.#renumbered(panel, change, { ...kept, ...values })) };
  }

  /** The change as it stands once the deletions that have since rewritten its fields are undone too. */
  async asItStands(panel: Panel, change: Change): Promise<Change> {
    const { after = {} } = change.result;
    const rewritten = sideEffectsAfter(this.#parts.writes, change).flatMap(({ plan }) => Object.keys(plan.before));
    const moved = await this.#renumbered(panel, change, pick(after, rewritten));
    return { ...change, result: { ...change.result, after: { ...after, ...moved } } };
  }

  /** The records that values name, by their keys. */
  async keysIn(panel: Panel, values: Fields): Promise<string[]> {
    const keys: string[] = [];
    for (const [name, value] of Object.entries(values)) {
      const keyOf = await this.#keyMaker(panel, name, values);
      if (keyOf) keys.push(...idsIn(value).map(keyOf));
    }
    return keys;
  }

  /** Undefined for a field that holds no ids. */
  async #keyMaker(panel: Panel, name: string, values: Fields): Promise<((id: RecordId) => string) | undefined> {
    const { type, references, referencesByKind: byKind } = fieldsOf(panel.schema).get(name) ?? {};
    const named = byKind ? byKind.panels[asText(values[byKind.field])] : references;
    const target = named && (await this.#connection.open({ panel: named }).catch(() => undefined));
    if (target) return (id) => recordKey(target, id);
    return type === 'file' || type === 'gallery' ? fileKey : undefined;
  }

  /** Those of the values that name something which has a new id by now. */
  async #renumbered(panel: Panel, { id: changeId, plan }: Change, values: Fields): Promise<Fields> {
    // A side effect is stored after its deletion, whose record it names.
    const since = plan.causedBy === undefined ? changeId : plan.causedBy - 1;
    const moved: Fields = {};
    for (const [name, value] of Object.entries(values)) {
      const keyOf = await this.#keyMaker(panel, name, values);
      const now = keyOf ? mapIds(value, (id) => this.idOf(keyOf(id), id, since)) : value;
      if (!sameValue(now, value)) moved[name] = now;
    }
    return moved;
  }

  #latest(key: string, since: number): { id: RecordId; placeholder?: number } | undefined {
    const planned = this.#planned.get(key);
    if (planned !== undefined) return { id: planned, placeholder: planned };
    const remade = remakerOf(this.#parts.writes, this.#connection.id, key, since);
    if (remade?.result.id === undefined) return undefined;
    return this.#latest(remade.recordKey, remade.id) ?? { id: remade.result.id, placeholder: remade.plan.placeholder };
  }
}
