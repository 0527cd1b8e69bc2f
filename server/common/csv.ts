/**
 * With the mark by which Excel knows UTF-8, and with no cell that it would run as a formula. Rows that `continue` a
 * file come without the mark.
 */
export async function toCsv(rows: unknown[][], { continues = false } = {}): Promise<string> {
  const { stringify } = await import('csv-stringify/sync');
  return stringify(rows, { bom: !continues, escape_formulas: true, quoted_string: true, record_delimiter: 'windows' });
}
