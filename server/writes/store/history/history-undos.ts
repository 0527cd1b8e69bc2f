import type { RecordId } from '../../../sites/contract/panel.ts';
import type { Store } from '../../../store/store.ts';
import type { Change, PlannedChange, Status } from '../../model/change.ts';
import { selectChanges } from '../change-rows.ts';
import type { WriteReader } from '../write-reader.ts';

/** A change, one of its undos, an undo of those, or what it itself undoes. */
export interface Relative {
  /** The change that was asked about. */
  of: number;
  id: number;
  /** It pulls the other way. */
  opposes: number;
  status: Status;
  open: number;
  order: number | null;
  /** None of it happened, whatever else the site changed on saving. */
  isIgnored: number;
  /** Some of it did not happen as planned, or cannot be taken back. */
  isPartial: number;
}

/** A person kept some of what was there, or the site did. */
const FELL_SHORT = `(c.corrected OR c.deviates AND EXISTS (
  SELECT 1 FROM json_each(r.result, '$.discrepancies') WHERE value ->> 'kind' = 'ignored'))`;

/** A field that it wrote has changed. One that the site fills in, such as a date, counts only if it is as asked. */
const TOOK_EFFECT = `EXISTS (
  SELECT 1 FROM change_plans p CROSS JOIN json_each(p.plan, '$.after') asked
    JOIN json_each(r.result, '$.after') stored USING (key)
    LEFT JOIN json_each(r.result, '$.before') was USING (key)
    LEFT JOIN json_each(p.plan, '$.shown') field USING (key)
  WHERE p.change_id = c.id AND stored.value IS NOT was.value
    AND (field.value ->> 'siteManaged' IS NOT 1 OR stored.value IS asked.value
      OR asked.key IN (SELECT value FROM json_each(r.result, '$.unset'))))`;

function relatives(store: Store, condition: string, id: number): Relative[] {
  return store.all<Relative>(
    `WITH RECURSIVE
       up(start, id, undoes, depth) AS (
         SELECT id, id, undoes, 0 FROM changes c WHERE ${condition} AND status = 'applied'
           AND (undoes IS NOT NULL OR EXISTS (SELECT 1 FROM changes WHERE undoes = c.id))
         UNION ALL SELECT start, c.id, c.undoes, depth + 1 FROM up CROSS JOIN changes c ON c.id = up.undoes),
       family(start, id, depth) AS (
         SELECT start, id, max(depth) FROM up GROUP BY start
         UNION ALL SELECT start, c.id, depth + 1 FROM family CROSS JOIN changes c ON c.undoes = family.id)
     SELECT start AS "of", c.id, depth % 2 AS opposes, status, open, r.result ->> 'order' AS "order",
       CASE WHEN c.kind = 'update' AND ${FELL_SHORT} THEN NOT ${TOOK_EFFECT} ELSE 0 END AS isIgnored,
       CASE WHEN c.undoes IS NOT NULL THEN ${FELL_SHORT} ELSE c.kind = 'update' AND EXISTS (
         SELECT 1 FROM change_plans p, json_each(p.plan, '$.cautions')
         WHERE p.change_id = c.id AND value ->> 'code' = 'partly_undoable') END AS isPartial
     FROM family CROSS JOIN changes c ON c.id = family.id CROSS JOIN change_results r ON r.change_id = c.id`,
    id,
  );
}

/** Empty for a change that no undo concerns. */
export function relativesOfChange(store: Store, changeId: number): Relative[] {
  return relatives(store, 'id = ?', changeId);
}

export function relativesInWrite(store: Store, writeId: number): Relative[] {
  return relatives(store, 'write_id = ?', writeId);
}

export function appliedInRun(writes: WriteReader, runId: number): Change[] {
  return selectChanges(
    writes.store,
    "write_id IN (SELECT id FROM writes WHERE run_id = ?) AND +status = 'applied'",
    runId,
  );
}

export function companionsNeeding(writes: WriteReader, changeId: number): Change[] {
  const condition = `c.id IN (SELECT change_id FROM dependencies WHERE needs = @changeId) AND plan ->> 'isCompanion'
    AND +write_id = (SELECT write_id FROM changes WHERE id = @changeId)`;
  return selectChanges(writes.store, condition, { changeId });
}

/** What deletions of other records did to this one, after the change was applied. */
export function sideEffectsAfter(writes: WriteReader, { siteId, recordKey, result }: Change): Change[] {
  const condition = `record_key = ? AND +site_id = ? AND +status = 'applied' AND result ->> 'order' > ? AND plan ->> 'causedBy'`;
  return selectChanges(writes.store, condition, recordKey, siteId, result.order ?? 0);
}

/** The first change that made a record or file again, after it was removed by a change later than `since`. */
export function remakerOf(writes: WriteReader, siteId: number, recordKey: string, since: number): Change | undefined {
  const condition = `status = 'applied' AND kind IN ('insert', 'upload')
    AND undoes IN (SELECT id FROM changes WHERE record_key = ? AND site_id = ? AND id > ?) ORDER BY c.id LIMIT 1`;
  return selectChanges(writes.store, condition, recordKey, siteId, since)[0];
}

/** The files that were removed after the change `since`, and have been uploaded again by an undo. Oldest first. */
export function filesBroughtBack(
  store: Store,
  siteId: number,
  since: number,
): { removal: number; id: RecordId; address: string | null }[] {
  return store.all(
    `SELECT c.id AS removal, plan ->> '$.operation.id' AS id, plan ->> 'link' AS address
     FROM changes u CROSS JOIN changes c ON c.id = u.undoes CROSS JOIN change_plans p ON p.change_id = c.id
     WHERE u.undoes > ? AND +u.site_id = ? AND u.kind = 'upload' AND +u.status = 'applied' ORDER BY c.id`,
    since,
    siteId,
  );
}

/** Neither a copy nor the file's address is part of what was approved. */
export function storeCopy(
  store: Store,
  changeId: number,
  kept: Required<Pick<PlannedChange, 'copy'>> & { link?: string },
): void {
  store.run('UPDATE change_plans SET plan = json_patch(plan, ?) WHERE change_id = ?', JSON.stringify(kept), changeId);
  store.run('UPDATE changes SET file_hash = ? WHERE id = ?', kept.copy.file.sha256, changeId);
}

/** The upload or removal that last happened to a file. */
export function lastChangeOfFile(writes: WriteReader, siteId: number, fileKey: string): Change | undefined {
  return selectChanges(
    writes.store,
    "record_key = ? AND +site_id = ? AND +status = 'applied' ORDER BY c.id DESC LIMIT 1",
    fileKey,
    siteId,
  )[0];
}
