import { searchTerm } from '../../../agents/text-search.ts';
import type { CautionCode, Operation } from '../../../sites/contract/operation.ts';
import type { Store } from '../../../store/store.ts';
import type { Write } from '../../model/change.ts';
import { NAMED_COLUMNS, NAMED_WRITES } from '../write-reader.ts';

export type HistoryRow = Write & { agent: string | null; site: string; at: number; open: number; differs: number };

/** What a write did, or would have: by its applied changes where it has any. */
export interface Gist {
  tool: string;
  /** The write's own, such as an import's folder. */
  writeTitle: string;
  /** Unlike `applied`, it leaves out what its deletions did to other records. */
  count: number;
  applied: number;
  kinds: Operation['kind'][];
  /** Of the first change. */
  kind: Operation['kind'];
  title: string;
  action: string | null;
  cautions: CautionCode[];
  trashed: number | null;
  /** Set where all the changes are of one panel. */
  panel: string | null;
  /** For a replacement. */
  find: string | null;
  /** For an undo: the writes that it takes back. */
  undoes: number[];
}

const MATCHES = `(finds(concat_ws(char(10), w.title, w.reason), @term) OR EXISTS (
  SELECT 1 FROM changes c CROSS JOIN change_titles t ON t.change_id = c.id
  WHERE c.write_id = w.id AND finds(concat_ws(char(10), t.title, c.decision_reason), @term)))`;

const NAMED = `${NAMED_COLUMNS}, w.open, coalesce(w.applied_at, w.updated_at) AS at,
  EXISTS (SELECT 1 FROM changes WHERE write_id = w.id AND deviates) AS differs
  FROM ${NAMED_WRITES}`;

/** Newest first: the writes that reached a site, or else those that were closed without reaching it. */
export function historyRows(store: Store, query: { applied: boolean; text: string; limit: number }): HistoryRow[] {
  const page = (condition: string, time: string): HistoryRow[] =>
    store.all<HistoryRow>(
      `SELECT ${NAMED} WHERE ${condition} AND (@term = '' OR finds(concat_ws(char(10), a.name, s.name), @term) OR ${MATCHES})
       ORDER BY ${time} DESC, w.id DESC LIMIT @limit`,
      { term: searchTerm(query.text), limit: query.limit },
    );
  if (!query.applied) return page('w.applied_at IS NULL AND NOT w.open AND w.size > 0', 'w.updated_at');
  return page('w.applied_at IS NOT NULL', 'w.applied_at');
}

export function historyRow(store: Store, writeId: number): HistoryRow | undefined {
  return store.get<HistoryRow>(`SELECT ${NAMED} WHERE w.id = ?`, writeId);
}

/** Those of the writes whose titles or reasons hold the text. */
export function writesMatching(store: Store, writeIds: number[], text: string): number[] {
  const sql = `SELECT id FROM writes w WHERE id IN (SELECT value FROM json_each(@ids)) AND ${MATCHES}`;
  return store.all<{ id: number }>(sql, { ids: JSON.stringify(writeIds), term: searchTerm(text) }).map(({ id }) => id);
}

export function gistOf(store: Store, writeId: number): Gist | undefined {
  const row = store.get<Omit<Gist, 'kinds' | 'cautions' | 'undoes'> & Record<'kinds' | 'cautions' | 'undoes', string>>(
    `WITH own AS (
       SELECT c.id, kind, c.status, record_key, undoes, NOT EXISTS (
         SELECT 1 FROM dependencies d CROSS JOIN changes n ON n.id = d.needs CROSS JOIN change_plans p ON p.change_id = c.id
         WHERE d.change_id = c.id AND n.kind = 'delete' AND w.tool != 'undo' AND plan ->> 'causedBy') AS wasSent
       FROM changes c CROSS JOIN writes w ON w.id = c.write_id
       WHERE write_id = @id AND (c.status = 'applied' OR w.applied_at IS NULL OR w.tool = 'undo')),
     totals AS (
       SELECT count(*) AS count, (SELECT count(*) FROM own WHERE status = 'applied') AS applied,
         json_group_array(DISTINCT kind) AS kinds, min(id) AS first,
         count(DISTINCT substr(record_key, 1, instr(record_key, '#'))) AS collections FROM own WHERE wasSent)
     SELECT tool, w.title AS writeTitle, count, applied, kinds, c.kind, plan ->> 'title' AS title,
       plan ->> '$.operation.action' AS action, r.result ->> 'trashed' AS trashed,
       (SELECT json_group_array(value ->> 'code') FROM json_each(plan, '$.cautions')) AS cautions,
       CASE collections WHEN 1 THEN plan ->> '$.operation.address.panel' END AS panel,
       CASE tool WHEN 'replace_text' THEN w.arguments ->> 'find' END AS find,
       (SELECT json_group_array(DISTINCT u.write_id) FROM own CROSS JOIN changes u ON u.id = own.undoes) AS undoes
     FROM totals CROSS JOIN writes w ON w.id = @id CROSS JOIN changes c ON c.id = first
       CROSS JOIN change_plans p ON p.change_id = c.id CROSS JOIN change_results r ON r.change_id = c.id`,
    { id: writeId },
  );
  return (
    row && { ...row, kinds: JSON.parse(row.kinds), cautions: JSON.parse(row.cautions), undoes: JSON.parse(row.undoes) }
  );
}
