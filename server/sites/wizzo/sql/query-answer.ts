import type { Json, JsonObject } from '../../../common/json.ts';
import { KEYS, wrongGuess } from '../guesses.ts';
import { first, isOn, listIn } from '../shapes.ts';

const SITE_ANSWER_BYTES = 20_000;

export function queryRows(answer: Json): JsonObject[] {
  const rows = listIn(answer, KEYS.rows);
  if (!rows) throw wrongGuess('query_rows', 'no rows were found in the answer');
  return rows;
}

/** As PHP's json_encode writes it, with six bytes for a Hebrew letter and two for a slash. */
function escapedBytes(row: JsonObject): number {
  return (
    JSON.stringify(row)
      .replace(/[^ -~]/g, '______')
      .replaceAll('/', '__').length + 1
  );
}

/** The pages do not say how `db_query` tells of a cut, so an answer that another row would have overfilled counts as cut. */
export function wasCut(answer: Json, rows: JsonObject[]): boolean {
  if (isOn(first(answer, KEYS.wasCut)) || Number(first(answer, KEYS.rowCount)) > rows.length) return true;
  const sizes = rows.map(escapedBytes);
  const [total, largest] = [sizes.reduce((sum, size) => sum + size, 0), Math.max(0, ...sizes)];
  // Well past the limit, the site evidently measures its answer before the escapes.
  return rows.length > 1 && total + largest > SITE_ANSWER_BYTES && total <= SITE_ANSWER_BYTES + largest;
}
