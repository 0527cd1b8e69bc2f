import type { Mirrors } from '../../mirror/mirrors.ts';
import { type NamedRecord, usesOfRecord, withinACall } from '../../mirror/references/uses.ts';
import type { FileUse } from '../../sites/contract/media-store.ts';
import type { Panel } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { PlannedChange } from '../model/change.ts';

const NAMED_USES = 5;

/** A record that goes to the trash, or was never on the site, takes nothing from those that name it. */
export function goneForGood(
  connection: Connection,
  panel: Panel,
  { operation }: PlannedChange,
): NamedRecord | undefined {
  if (operation.kind !== 'delete' || Number(operation.id) < 0) return undefined;
  return connection.site.forecast({ panel, operation }).toTrash
    ? undefined
    : { panel: panel.address.panel, id: operation.id };
}

export function listed(uses: FileUse[]): string {
  const titles = uses.slice(0, NAMED_USES).map((use) => use.title);
  return titles.join(', ') + (uses.length > NAMED_USES ? ` +${uses.length - NAMED_USES}` : '');
}

/** Tells the reviewer of a deletion which records name the one that goes. */
export async function noteUses(
  mirrors: Mirrors,
  connection: Connection,
  panel: Panel,
  plan: PlannedChange,
): Promise<PlannedChange> {
  const record = goneForGood(connection, panel, plan);
  const uses = record ? await usesOfRecord(mirrors, connection.id, record, withinACall()) : [];
  if (uses.length === 0) return plan;
  const detail = listed(uses);
  plan.cautions.unshift({
    code: 'record_in_use',
    message: `Other records are filed under it, or link to it: ${detail}.`,
    detail,
  });
  return Object.assign(plan, { uses });
}
