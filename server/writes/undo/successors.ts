import type { Fields, Panel, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf, sameValue } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import type { Change } from '../model/change.ts';
import { mapIds } from '../model/placeholders.ts';
import { fileKey } from '../plan/plan-file.ts';
import { withFinalIds } from '../transitions.ts';

const REMADE = `status = 'applied' AND kind IN ('insert', 'upload')
  AND undoes IN (SELECT id FROM changes WHERE record_key = ? AND site_id = ? AND id > ?) ORDER BY c.id LIMIT 1`;

/** Undo brings a deleted record or file back under a new id, which the undoing of earlier changes must then use. */
export class Successors {
  readonly #parts: WriteContext;
  readonly #connection: Connection;
  readonly #planned = new Map<string, number>();

  constructor(parts: WriteContext, connection: Connection) {
    this.#parts = parts;
    this.#connection = connection;
  }

  /** The undo that is being planned makes it again, under this placeholder. */
  add(key: string, placeholder: number): void {
    this.#planned.set(key, placeholder);
  }

  /** What has become of a record or file since the change `since`. */
  idOf(key: string, id: RecordId, since: number): RecordId {
    const planned = this.#planned.get(key);
    if (planned !== undefined) return planned;
    const [remade] = this.#parts.writes.where(REMADE, key, this.#connection.id, since);
    return remade?.result.id === undefined ? id : this.idOf(remade.recordKey, remade.result.id, remade.id);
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
}
