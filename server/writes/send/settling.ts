import { pick } from '../../common/json.ts';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Fields, RecordId } from '../../sites/contract/panel.ts';
import { lettersOf } from '../../sites/contract/values.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import { type Change, type ChangeResult, type Channel, IN_DOUBT, type Verdict } from '../model/change.ts';
import { fileKey } from '../plan/plan-file.ts';
import { wrongStatus } from '../review/review.ts';
import { abandon, enforcePowers, markApplied, withFinalIds } from '../transitions.ts';
import { readSideEffects, recordSideEffects, type SideEffect } from '../undo/side-effects.ts';
import { isNewerThan } from './doubt/evidence.ts';
import { reconcile } from './doubt/reconcile.ts';
import { findUnconfirmedFields } from './unconfirmed-fields.ts';

/** The record or file that a person says a change made. With `title`, they have seen what that id names. */
export interface Named {
  id: RecordId;
  title?: string;
}

/** About one change, or about all that is in doubt in a write. */
export interface Settlement {
  change?: number;
  write?: number;
  verdict: Verdict;
  named?: Named;
}

/** What stands under an id where the change would have made its record or file. */
export async function lookAt(
  connection: Connection,
  { plan: { operation } }: Change,
  id: RecordId,
): Promise<{ key: string; title: string; values: Fields } | undefined> {
  if (!('address' in operation)) {
    const [file] = await connection.use((site) => site.media.read([id]));
    return file && { key: fileKey(id), title: file.name, values: {} };
  }
  const panel = await connection.open(operation.address);
  const record = (await connection.read(panel, [id])).get(String(id));
  return record && { key: recordKey(panel, id), title: record.title, values: { ...record.cells, ...record.values } };
}

function sharesText({ plan }: Change, values: Fields): boolean {
  return Object.entries(plan.after).some(([name, asked]) => {
    const [type, stored] = [plan.shown[name]?.type, values[name]];
    if ((type !== 'text' && type !== 'html') || typeof asked !== 'string' || typeof stored !== 'string') return false;
    return lettersOf(asked) !== '' && lettersOf(asked) === lettersOf(stored);
  });
}

/** Later changes, and undo, act on whatever the id names, so a mistyped one must not pass. */
async function requirePlausible(
  parts: WriteContext,
  connection: Connection,
  change: Change,
  named: Named,
): Promise<void> {
  const { id } = named;
  const found = await lookAt(connection, change, id);
  if (!found) throw new Problem('nothing_under_id', `The site has nothing under ${id} there. Check the id.`, { id });
  const { key, title, values } = found;
  if (
    !isNewerThan(parts.writes.intentOf(change.id)?.knownIds)(id) ||
    parts.writes.queue.isClaimed(connection.id, key)
  ) {
    throw new Problem(
      'not_the_new_record',
      `${id} is "${title}", which was there before this was sent, or was made by another write. Check the id.`,
      { id, title },
    );
  }
  if (named.title === title || sharesText(change, values)) return;
  throw new Problem(
    'title_not_confirmed',
    `${id} is "${title}", which has none of the texts that this wrote. If it is the one, give that title along with the id.`,
    { id, title },
  );
}

/** What to store for a change that only a person's word says was applied. */
async function resultOfManualSettling(parts: WriteContext, change: Change, named?: Named): Promise<ChangeResult> {
  const connection = parts.sites.get(change.siteId);
  const { operation, before, after, placeholder } = withFinalIds(parts, change.plan);
  // A text edit was moved onto the text as it was at sending, which is what undo has to bring back.
  const { record, asked: sent = after, undoData } = parts.writes.intentOf(change.id) ?? {};
  const was = { ...before, ...pick(record?.values ?? {}, Object.keys(sent)) };
  const result = { before: was, after: sent, undoData, unverified: Object.keys(sent) };
  if ('id' in operation) return { ...result, id: operation.id };
  if (!named || placeholder === undefined) return result;
  await requirePlausible(parts, connection, change, named);
  const panel = 'address' in operation ? await connection.open(operation.address) : undefined;
  return { ...result, id: named.id, idTyped: true, unconfirmedFields: panel && findUnconfirmedFields(panel, change) };
}

/** Takes a person's word on changes of unknown outcome, save those that the site has answered for by now. Answers their write. */
export async function settle(
  parts: WriteContext,
  { verdict, named, ...subject }: Settlement,
  channel: Channel,
): Promise<number> {
  const { store, writes, sites, agents } = parts;
  const chosen =
    subject.write === undefined
      ? [writes.change(subject.change ?? 0)]
      : writes.changesOf(writes.write(subject.write).id);
  const asked = chosen.filter(({ status }) => IN_DOUBT.includes(status));
  if (!asked[0])
    throw chosen[0]
      ? wrongStatus(chosen[0], { verb: 'settled' })
      : new Problem('unknown_change', 'That write holds no change.');
  const { id: writeId, siteId, agentId } = writes.write(asked[0].writeId);
  if (named && asked.length > 1)
    throw new Problem(
      'usage',
      `An id belongs to one change. Name the part that made it, such as ${writeId}.${asked[0].position}.`,
    );
  await reconcile(
    parts,
    sites.get(siteId),
    asked.map(({ id }) => id),
  ).catch((error: unknown) => {
    // A person's word does for the record, but nothing is sent again without a last look.
    if (verdict === 'send_again' || !(error instanceof SiteUnavailable)) throw error;
  });
  const isInDoubt = ({ id, status }: Change): boolean => writes.statusOf(id) === status;
  const results = new Map<Change, ChangeResult>();
  const sideEffects = new Map<Change, SideEffect[]>();
  for (const change of verdict === 'applied' ? asked.filter(isInDoubt) : []) {
    results.set(change, await resultOfManualSettling(parts, change, named));
    sideEffects.set(change, await readSideEffects(parts, sites.get(siteId), writes.intentOf(change.id) ?? {}, false));
  }
  const problem = new Problem('not_applied', 'A person found that this did not reach the site.').toJSON();
  store.durably(() => {
    for (const change of asked.filter(isInDoubt)) {
      recordSideEffects(parts, change, sideEffects.get(change) ?? []);
      if (verdict !== 'applied') writes.decide(change, { door: channel });
      if (verdict === 'applied') markApplied(parts, change, results.get(change) ?? {});
      else if (verdict === 'send_again') writes.setStatus(change, 'approved');
      else abandon(parts, change, 'rejected', { problem });
    }
    if (agentId !== null) enforcePowers(parts, agents.get(agentId));
  });
  return writeId;
}
