import type { Fields, Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf, sameValue } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import type { Change, RemadeFile } from '../model/change.ts';
import { mapIds } from '../model/placeholders.ts';
import { fileKey } from '../plan/plan-file.ts';
import { filesBroughtBack, remakerOf } from '../store/history/history-undos.ts';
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
    for (const [name, value] of Object.entries({ ...kept, ...values })) {
      const { type, references } = fieldsOf(panel.schema).get(name) ?? {};
      const target = references && (await this.#connection.open({ panel: references }).catch(() => undefined));
      if (!target && type !== 'file' && type !== 'gallery') continue;
      const now = mapIds(value, (id) => this.idOf(target ? recordKey(target, id) : fileKey(id), id, change.id));
      if (!sameValue(now, value)) values[name] = now;
    }
    return values;
  }

  #latest(key: string, since: number): { id: RecordId; placeholder?: number } | undefined {
    const planned = this.#planned.get(key);
    if (planned !== undefined) return { id: planned, placeholder: planned };
    const remade = remakerOf(this.#parts.writes, this.#connection.id, key, since);
    if (remade?.result.id === undefined) return undefined;
    return this.#latest(remade.recordKey, remade.id) ?? { id: remade.result.id, placeholder: remade.plan.placeholder };
  }
}
