import { copiesOf } from '../../../mirror/files/copies-of.ts';
import type { FileOperation } from '../../../sites/contract/operation.ts';
import type { Panel, RecordId, SiteRecord } from '../../../sites/contract/panel.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import { recordKey } from '../../../sites/registry/record-copies.ts';
import type { WriteContext } from '../../context.ts';
import type { Change, ChangeResult } from '../../model/change.ts';
import { markApplied } from '../../transitions.ts';
import { readSideEffects, recordSideEffects, type SideEffect } from '../../undo/side-effects.ts';
import { recordApplied } from '../applied.ts';
import { operationOf } from '../check.ts';
import { findUnconfirmedFields } from '../unconfirmed-fields.ts';
import type { Intent } from '../verify.ts';
import { isNewerThan, ownEffect, showsEffect, showsNoEffect, showsThirdValue } from './evidence.ts';

export type Sought = { change: Change; intent: Intent };

/** How to record a change that was found; `absent` where the site shows that nothing of it is there; or neither. */
export type Finding = ((facts: ChangeResult) => void) | 'absent' | undefined;

/** Reads the site once for changes of one sort, and answers what that shows of each. */
export type Search = (
  parts: WriteContext,
  connection: Connection,
  sought: Sought[],
) => Promise<(one: Sought) => Finding>;

function panelOf(connection: Connection, [first]: Sought[]): Promise<Panel> {
  return connection.open(operationOf((first as Sought).change).address, { access: 'write' });
}

function idOf({ change }: Sought): RecordId {
  return (change.plan.operation as { id: RecordId }).id;
}

export const searchRecords: Search = async (parts, connection, sought) => {
  const panel = await panelOf(connection, sought);
  const records = await connection.read(panel, sought.map(idOf));
  const sideEffects = new Map<Sought, SideEffect[]>();
  for (const one of sought.filter((each) => !records.has(String(idOf(each)))))
    sideEffects.set(one, await readSideEffects(parts, connection, one.intent, one.change.status === 'sending'));
  return (one) => {
    const [{ change, intent }, id] = [one, idOf(one)];
    const { kind } = change.plan.operation;
    const record = records.get(String(id));
    if (kind === 'delete') {
      if (record && (!record.trashed || intent.record?.trashed)) return 'absent';
      return (facts) => {
        recordSideEffects(parts, change, sideEffects.get(one) ?? []);
        recordApplied(parts, panel, change, intent, record ?? null, { ...facts, id });
      };
    }
    if (!record) return undefined;
    if (!showsEffect(panel, intent, record)) return showsNoEffect(panel, intent, record) ? 'absent' : undefined;
    // Straight after the write that is the site's doing. Later, it may be a colleague's, which undo must not take back.
    if (change.status !== 'sending' && showsThirdValue(panel, intent, record)) return undefined;
    return (facts) => {
      const mode = kind === 'update' ? kind : undefined;
      recordApplied(parts, panel, change, intent, ownEffect(panel, intent, record), { ...facts, id, mode });
      connection.copies.keep(panel, [record]);
    };
  };
};

/** Takes the one new record that fits, unless another insert, whose id is not known either, could have made it. */
export const searchInserts: Search = async (parts, connection, sought) => {
  const { writes } = parts;
  const panel = await panelOf(connection, sought);
  const newest = await connection.use((site) => site.newestIds(panel));
  const candidatesOf = ({ intent }: Sought): RecordId[] =>
    newest
      .filter(isNewerThan(intent.knownIds))
      .filter((id) => !writes.queue.isClaimed(connection.id, recordKey(panel, id)));
  const records = await connection.read(panel, [...new Set(sought.flatMap(candidatesOf))]);
  return (one) => {
    const { change, intent } = one;
    const candidates = candidatesOf(one);
    // The list is one page, which proves an absence only if it reaches back to what was there before.
    const reachesBack =
      newest.length === 0 ? intent.knownIds?.length === 0 : !newest.every(isNewerThan(intent.knownIds));
    if (candidates.length === 0) return reachesBack ? 'absent' : undefined;
    const fits = (other: Intent | undefined, record: SiteRecord): boolean =>
      other !== undefined && !other.knownIds?.includes(record.id) && showsEffect(panel, other, record);
    const [match, another] = candidates
      .flatMap((id) => records.get(String(id)) ?? [])
      .filter((record) => fits(intent, record));
    if (!match || another) return undefined;
    const rivals = writes.queue.insertsUnderWay(connection.id, recordKey(panel, '')).filter((id) => id !== change.id);
    if (rivals.some((id) => fits(writes.intentOf(id), match))) return undefined;
    const unconfirmedFields = findUnconfirmedFields(panel, change, match);
    return (facts) =>
      recordApplied(parts, panel, change, intent, match, { ...facts, id: match.id, mode: 'insert', unconfirmedFields });
  };
};

export const searchUploads: Search = async (parts, connection, sought) => {
  const uploads = sought.map(({ change }) => change.plan.operation as Extract<FileOperation, { kind: 'upload' }>);
  const copies = await copiesOf(
    parts.mirrors,
    connection.id,
    uploads.map(({ file }) => file),
  );
  const found = await connection.use(({ media }) =>
    Promise.all(
      uploads.map(async ({ file, caption }, index) => {
        const item = copies[index]?.[0];
        return item && media.finishUpload(item, file, caption);
      }),
    ),
  );
  return (one) => {
    const item = found[sought.indexOf(one)];
    return item ? (facts) => markApplied(parts, one.change, { ...facts, id: item.id, data: item }) : 'absent';
  };
};

export const searchRemovals: Search = async (parts, connection, sought) => {
  const left = new Set((await connection.use((site) => site.media.read(sought.map(idOf)))).map(({ id }) => String(id)));
  return (one) =>
    left.has(String(idOf(one))) ? 'absent' : (facts) => markApplied(parts, one.change, { ...facts, id: idOf(one) });
};
