import { asText, type JsonObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import { quoteName } from '../../../sql/quoting.ts';
import type { PanelSummary } from '../../contract/panel.ts';
import { COLUMNS, TABLES, wrongGuess } from '../guesses.ts';
import { readPanelList } from '../schema/schema.ts';
import { first } from '../shapes.ts';
import { columnOf, ID, type SiteSql } from '../sql/site-sql.ts';
import { OwnTable, requireTable } from './own-tables.ts';

type TableOf<Name extends keyof typeof COLUMNS> = Promise<OwnTable<keyof (typeof COLUMNS)[Name] & string>>;

export function sessionTable(sql: SiteSql): TableOf<'session'> {
  return OwnTable.find(sql, 'session_table', TABLES.sessions, COLUMNS.session, ['admin', 'token', 'expires']);
}

export function tokenTable(sql: SiteSql): TableOf<'token'> {
  return OwnTable.find(sql, 'token_table', TABLES.tokens, COLUMNS.token, ['admin', 'token', 'expires', 'tools']);
}

export function logTable(sql: SiteSql): TableOf<'log'> {
  return OwnTable.find(sql, 'log_table', TABLES.log, COLUMNS.log, ['admin', 'call']);
}

export function chatTable(sql: SiteSql): TableOf<'chat'> {
  return OwnTable.find(sql, 'chat_table', TABLES.chat, COLUMNS.chat, ['admin', 'message']);
}

export async function adminName(sql: SiteSql, id: number): Promise<string> {
  const table = await requireTable(sql, 'admin_table', TABLES.admins);
  const column = columnOf(table, COLUMNS.admin.name);
  if (!column) throw wrongGuess('admin_table', `${table.name} has no column named ${COLUMNS.admin.name.join(' or ')}`);
  const [admin] = await sql.select(
    `SELECT ${quoteName(column.name)} AS name FROM ${quoteName(table.name)} WHERE ${ID} = ${id}`,
  );
  if (admin) return asText(admin.name);
  const message = `The site has no admin with the id ${id}. Look it up in the site's list of admins, and connect the site again.`;
  throw new Problem('unknown_admin', message, { id });
}

export async function listPanels(sql: SiteSql): Promise<PanelSummary[]> {
  const all = (table: { name: string }): Promise<JsonObject[]> => sql.select(`SELECT * FROM ${quoteName(table.name)}`);
  const [panels, options] = await Promise.all([
    requireTable(sql, 'panel_list', TABLES.panels).then(all),
    sql.findTable(TABLES.panelOptions).then((table) => (table ? all(table) : [])),
  ]);
  const byPanel = Map.groupBy(options, (option) => asText(first(option, COLUMNS.panelOption.panel)));
  return readPanelList(panels.map((panel) => ({ ...panel, options: byPanel.get(asText(panel.id)) ?? [] })));
}
