import { asText } from '../../../common/json.ts';
import { quoteName } from '../../../sql/quoting.ts';
import type { FileUse } from '../../contract/media-store.ts';
import type { Panel } from '../../contract/panel.ts';
import type { Gateway } from '../gateway.ts';
import { findRecordTable } from '../records/record-table.ts';
import { idsWhere, readRecords } from '../records/records.ts';
import { formFields } from '../schema.ts';
import { contains, ID } from '../sql/site-sql.ts';

const MAX_USES_PER_PANEL = 50;

/** The records of one panel that hold the file: in a file field, in a gallery, or by its name in an article's HTML. */
export async function usesIn(gateway: Gateway, panel: Panel, id: number, name: string | undefined): Promise<FileUse[]> {
  const source = await findRecordTable(gateway.sql, panel);
  if (!source) return [];
  const spellings = name ? [...new Set([name, encodeURIComponent(name)])].map((each) => `/${each}`) : [];
  const conditions = [
    ...source.stored.flatMap(({ field, column }) => {
      if (field.type === 'file') return [`${quoteName(column.name)} = ${id}`];
      return field.type === 'html' ? spellings.map((spelling) => contains(column.name, spelling)) : [];
    }),
    ...source.galleries.map(
      ({ table, record, file }) => `${ID} IN (SELECT ${record} FROM ${table} WHERE ${file} = ${id})`,
    ),
  ];
  const ids = await idsWhere(gateway.sql, source, conditions, MAX_USES_PER_PANEL);
  const records = await readRecords(gateway, panel, ids.slice(0, MAX_USES_PER_PANEL));
  return records.flatMap((record) =>
    formFields(panel)
      .filter(({ name: field, type }) => {
        const value = record.values[field];
        if (type === 'html') return spellings.some((spelling) => asText(value).includes(spelling));
        return (type === 'file' || type === 'gallery') && [value].flat().includes(id);
      })
      .map((field) => ({ panel: panel.address.panel, id: record.id, title: record.title, field: field.name })),
  );
}
