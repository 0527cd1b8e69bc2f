import type { ProblemData } from '../../../common/problem.ts';
import { AMONG } from '../../../store/statements.ts';
import type { Store } from '../../../store/store.ts';
import type { Channel, Status, Write } from '../../model/change.ts';
import { unpacker } from '../long-texts.ts';
import { STAGED } from '../staging.ts';
import { NAMED_COLUMNS, NAMED_WRITES } from '../write-reader.ts';

export interface WriteSummary extends Write {
  site: string;
  agent: string | null;
  appliedAt: number | null;
  door: Channel | null;
  /** How many of its changes have each status. */
  counts: Partial<Record<Status, number>>;
  /** Why its first unsuccessful change did not go through. */
  problem: ProblemData | null;
  /** The site did not store exactly what was asked. */
  notAsAsked: boolean;
}

const END = Number.MAX_SAFE_INTEGER;

const SELECT = `SELECT ${NAMED_COLUMNS}, applied_at AS appliedAt,
  (SELECT door FROM changes WHERE write_id = w.id AND door IS NOT NULL) AS door,
  (SELECT json_group_object(status, total) FROM (SELECT status, count(*) AS total FROM changes WHERE write_id = w.id GROUP BY status)) AS counts,
  (SELECT result -> 'problem' FROM changes c CROSS JOIN change_results ON change_id = c.id
     WHERE write_id = w.id AND c.status IN ('approved', 'uncertain', 'stale', 'failed', 'rejected')
       AND result -> 'problem' IS NOT NULL) AS problem,
  EXISTS (SELECT 1 FROM changes WHERE write_id = w.id AND deviates) AS notAsAsked
  FROM ${NAMED_WRITES}`;

type Row = Omit<WriteSummary, 'counts' | 'problem' | 'notAsAsked'> & {
  counts: string;
  problem: string | null;
  notAsAsked: number;
};

/** `condition` is Paneldesk's own SQL on `writes w`, and may end in ORDER BY and LIMIT. */
function summariseWrites(store: Store, condition: string, ...parameters: unknown[]): WriteSummary[] {
  return store.all<Row>(`${SELECT} WHERE ${condition}`, ...parameters).map((row) => ({
    ...row,
    counts: JSON.parse(row.counts) as WriteSummary['counts'],
    problem: unpacker(store)(row.problem ?? 'null') as ProblemData | null,
    notAsAsked: row.notAsAsked === 1,
  }));
}

export function writesById(store: Store, ids: number[]): WriteSummary[] {
  return summariseWrites(store, `w.id ${AMONG} ORDER BY w.id`, JSON.stringify(ids));
}

export function newestWrites(store: Store, limit: number, status?: Status, beforeId = END): WriteSummary[] {
  const condition = `w.id < ? AND +w.status != '${STAGED}' AND ${status ? '+w.status = ?' : '? IS NULL'} ORDER BY w.id DESC LIMIT ?`;
  return summariseWrites(store, condition, beforeId, status ?? null, limit);
}

/** The latest first, from before the time and id of `cursor`. */
export function appliedWrites(store: Store, limit: number, cursor = [END, END]): WriteSummary[] {
  const condition =
    'applied_at IS NOT NULL AND (applied_at, w.id) < (?, ?) ORDER BY applied_at DESC, w.id DESC LIMIT ?';
  return summariseWrites(store, condition, ...cursor, limit);
}
