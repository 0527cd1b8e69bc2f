import { AMONG } from '../../../store/statements.ts';
import type { Change, Status, Write } from '../../model/change.ts';
import { BLOCKER } from './review-changes.ts';
import { IS_TROUBLED } from './review-queue.ts';
import { NAMED_COLUMNS, NAMED_WRITES, type WriteReader } from '../write-reader.ts';

export type NamedWrite = Write & { agent: string | null; site: string };

interface Notes {
  open: number;
  unread: number;
  isLeftOut: number;
  /** The reviewer has chosen for a passage of its conflict, or begun to write one. */
  hasChoices: number;
  /** The site did not store it as asked. */
  deviates: number;
  blockedBy: number | null;
}

export interface OpenedWrites {
  writes: NamedWrite[];
  /** Every change of those writes, with just enough to decide it. */
  index: (Pick<Change, 'id' | 'writeId' | 'status' | 'fingerprint'> & Notes)[];
  /** The first of them in full. `needs` are the changes of other writes that must be applied before. */
  changes: (Change & { needs: { writeId: number; title: string; status: Status }[] })[];
}

export function openChange(stored: WriteReader, id: number): OpenedWrites['changes'][number] {
  const change = stored.change(id);
  const needs = stored.store.all<{ writeId: number; title: string; status: Status }>(
    `SELECT DISTINCT w.id AS writeId, w.title, c.status FROM dependencies d
       CROSS JOIN changes c ON c.id = d.needs CROSS JOIN writes w ON w.id = c.write_id
       WHERE d.change_id = ? AND w.id != ? AND c.status != 'applied'`,
    id,
    change.writeId,
  );
  return { ...change, needs };
}

export function openWrites(stored: WriteReader, writeIds: number[], limit: number): OpenedWrites {
  const ids = JSON.stringify(writeIds);
  // What still needs a person comes first, or a conflict could lie beyond the first page of a large write.
  const index = stored.store.all<OpenedWrites['index'][number]>(
    `SELECT id, write_id AS writeId, status, fingerprint, open, unread, left_out AS isLeftOut, deviates,
       choices IS NOT NULL OR id IN (SELECT change_id FROM unsaved_edits WHERE passage <> '') AS hasChoices,
       ${BLOCKER} AS blockedBy FROM changes c WHERE write_id ${AMONG}
     ORDER BY NOT (${IS_TROUBLED} AND open), id`,
    ids,
  );
  const changes = index.slice(0, limit).map(({ id }) => openChange(stored, id));
  const sql = `SELECT ${NAMED_COLUMNS} FROM ${NAMED_WRITES} WHERE w.id ${AMONG} ORDER BY w.id`;
  return { writes: stored.store.all<NamedWrite>(sql, ids), index, changes };
}
