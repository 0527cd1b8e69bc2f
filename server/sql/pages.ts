import type { JsonObject } from '../common/json.ts';

/** `source` is what follows FROM. */
export type PagedQuery = { columns: string; source: string; order: string; pageSize: number };

/** Reads through answers that may be cut short. Each row tells, in `total`, how many there are in all. */
export async function readPages(
  select: (sql: string) => Promise<JsonObject[]>,
  { columns, source, order, pageSize }: PagedQuery,
): Promise<JsonObject[]> {
  const rows: JsonObject[] = [];
  for (;;) {
    const page = await select(
      `SELECT ${columns}, (SELECT COUNT(*) FROM ${source}) AS total FROM ${source} ORDER BY ${order} LIMIT ${pageSize} OFFSET ${rows.length}`,
    );
    rows.push(...page);
    if (rows.length >= Number(page[0]?.total ?? 0)) return rows;
  }
}
