import { escapeUTF8 } from 'entities';
import type { Database } from '../database/database.ts';
import type { Row } from '../database/engine.ts';
import { integer, isObject, likePattern, text, type Values } from '../php.ts';
import { inputsOf, refusal, reply, type Column, type Panel, type PanelReply, type PanelRequest } from './definition.ts';
import { faultOf, storedValue } from './fields.ts';

type Table = NonNullable<Panel['table']>;

const PER_PAGE = 20;

const tableId = (panel: Panel): string => `tbl_${panel.name}`;

function cell(column: Column, row: Row): string {
  const value = text(row[column.field]);
  const label = column.select_options?.[value];
  if (label) return `<span class="badge">${label}</span>`;
  return column.isHtml ? value : escapeUTF8(value);
}

function conditionsOf(table: Table, names: string[], params: Values): [sql: string, ...values: string[]][] {
  const conditions: [string, ...string[]][] = [['1 = 1']];
  if (text(params.q)) {
    const anywhere = table.search.map((name) => `${name} LIKE ?`).join(' OR ');
    conditions.push([`(${anywhere})`, ...table.search.map(() => likePattern(text(params.q)))]);
  }
  for (const [name, filter] of Object.entries(isObject(params.filters) ? params.filters : {})) {
    if (!names.includes(name) || filter === '') continue;
    if (!Array.isArray(filter)) {
      conditions.push([`${name} = ?`, text(filter)]);
      continue;
    }
    const [from, to] = filter.map(text);
    if (from) conditions.push([`${name} >= ?`, from]);
    if (to) conditions.push([`${name} <= ?`, to.replace(/^\d{4}-\d\d-\d\d$/, '$& 23:59:59')]);
  }
  return conditions;
}

async function getLines(db: Database, panel: Panel, table: Table, params: Values): Promise<PanelReply> {
  const names = ['id', ...table.columns.map((column) => column.field)];
  const conditions = conditionsOf(table, names, params);
  const from = `${table.name} WHERE ${conditions.map(([sql]) => sql).join(' AND ')}`;
  const values = conditions.flatMap(([, ...rest]) => rest);
  const orderBy = names.find((name) => name === params.order_by) ?? 'id';
  const direction = text(params.order_dir).toLowerCase() === 'asc' ? 'ASC' : 'DESC';
  const page = Math.max(1, integer(params.pgnm));
  const total = await db.count(from, values);
  const rows = await db.query(
    `SELECT ${names.join(', ')} FROM ${from} ORDER BY ${orderBy} ${direction}, id DESC LIMIT ${PER_PAGE} OFFSET ${(page - 1) * PER_PAGE}`,
    values,
  );
  return reply({
    tblID: tableId(panel),
    page,
    total_pages: Math.ceil(total / PER_PAGE),
    total_results: total,
    per_page: PER_PAGE,
    lines: rows.map((row) => ({
      id: row.id,
      cells: Object.fromEntries(table.columns.map((column) => [column.field, cell(column, row)])),
      actions: panel.form ? [{ title: 'Edit', url: `/admin/${panel.name}/${panel.form.page}/${row.id}` }] : [],
    })),
  });
}

/** Writes one column, without the form's hooks. */
async function editField(db: Database, panel: Panel, table: Table, id: number, params: Values): Promise<PanelReply> {
  const column = table.columns.find(({ field, editable }) => editable && field === params.field);
  if (!column) return refusal(400, `Column ${text(params.field)} is not editable`);
  const field = inputsOf(panel).find(({ name }) => name === column.field);
  const posted = text(params.value);
  const fault = field && (await faultOf(db, field, posted));
  if (fault) return refusal(422, `${column.field}: ${fault}`);
  await db.update(table.name, id, { [column.field]: field ? storedValue(field, posted) : posted });
  return reply({ action_result: true });
}

async function deleteRecord(db: Database, panel: Panel, table: Table, id: number): Promise<PanelReply> {
  if (!table.hasDelete) return refusal(403, 'This panel does not allow deleting');
  const reason = await panel.refuseDelete?.(db, id);
  if (reason) return refusal(409, reason);
  await db.remove(table.name, id);
  for (const { relation } of inputsOf(panel)) {
    if (relation) await db.query(`DELETE FROM ${relation} WHERE item_id = ?`, [id]);
  }
  return reply({ action_result: true });
}

/** Undefined where the request is a browser's, which gets the HTML page. */
export async function serveTable(db: Database, panel: Panel, request: PanelRequest): Promise<PanelReply | undefined> {
  const { table } = panel;
  const { params } = request;
  if (!table) return undefined;
  if (params.tbl_action === undefined) {
    if (request.purpose !== 'Table-Discovery') return undefined;
    return reply({
      tblID: tableId(panel),
      db_table: table.name,
      has_delete: table.hasDelete,
      per_page: PER_PAGE,
      columns: table.columns.map(({ field, title, editable = false, select_options }) => {
        return { field, title, editable, searchable: table.search.includes(field), select_options };
      }),
    });
  }
  if (params.tbl_action === 'get_lines') return getLines(db, panel, table, params);
  const id = integer(params.id);
  if (!(await db.find(table.name, id))) return refusal(404, 'Record not found');
  if (params.tbl_action === 'editable_field') return editField(db, panel, table, id, params);
  return params.tbl_action === 'DELETE' ? deleteRecord(db, panel, table, id) : refusal(400, 'Unknown tbl_action');
}
