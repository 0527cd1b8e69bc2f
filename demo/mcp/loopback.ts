import type { Options, PanelReply, PanelRequest } from '../panels/definition.ts';
import { servePanel } from '../panels/serve.ts';
import { isObject, text, type Values } from '../php.ts';
import { ToolError, type Caller } from './tool.ts';

const CACHE_SECONDS = 30 * 86_400;

export type TableJson = { tblID: string; has_delete: boolean; columns: { field: string; editable: boolean }[] };
export type FieldJson = { name: string; type: string; required: boolean; options?: Options; fields?: FieldJson[] };
export type FormJson = { db_table: string; fields: FieldJson[]; actions: { title: string; func: string }[] };

export interface OpenForm {
  form: FormJson;
  page: string;
  createsFirst: boolean;
}

/** Sends a request to the panel that the tool's `input` names, with the tool's `params`. */
export function loopback(caller: Caller, input: Values, request: Partial<PanelRequest>): Promise<PanelReply> {
  const params = isObject(input.params) ? input.params : {};
  for (const [key, value] of Object.entries(params)) {
    if (!/^\w+$/.test(key) || typeof value === 'object') throw new ToolError(`Invalid params entry: ${key}`);
  }
  return servePanel(caller.db, caller.admin, {
    panel: text(input.panel),
    page: text(input.page),
    id: 0,
    method: 'GET',
    ...request,
    params: { ...params, ...request.params },
  });
}

/** The JSON of a successful reply. `whenHtml` is the error for a page that did not understand the request. */
export function jsonOf({ status, headers, body }: PanelReply, whenHtml = 'The panel did not answer with JSON'): Values {
  if (status === 302) throw new ToolError('HTTP 302: no permission for this panel, or it does not exist');
  if (status !== 200) {
    const reason = headers['AI-Error'] && decodeURIComponent(headers['AI-Error']);
    throw new ToolError(`HTTP ${status}: ${reason ?? /Call to undefined method \S+/.exec(text(body))?.[0]}`);
  }
  if (typeof body === 'string') throw new ToolError(whenHtml);
  return body;
}

export async function discoverTable(caller: Caller, input: Values): Promise<TableJson> {
  const reply = await loopback(caller, input, { purpose: 'Table-Discovery' });
  return jsonOf(reply, 'This panel has no panel_table (it is a custom screen)') as TableJson;
}

/** Where a create-then-edit panel sends the browser after making a row. */
export function createdRow(reply: PanelReply): { page: string; id: number } | undefined {
  const [, page, id] = /^\/admin\/\w+\/(\w+)\/(\d+)$/.exec(reply.headers.Location ?? '') ?? [];
  return page ? { page, id: Number(id) } : undefined;
}

/** Reads the form of the record `id`, or with 0 of a new one. On a create-then-edit panel that may make the ghost row. */
export async function discoverForm(caller: Caller, input: Values, id: number): Promise<OpenForm> {
  const { db } = caller;
  const open = (page: string, recordId: number): Promise<PanelReply> =>
    loopback(caller, input, { page, id: recordId, purpose: 'Form-Discovery' });
  const formOf = (reply: PanelReply): FormJson => jsonOf(reply, 'This panel has no AJAX form') as FormJson;

  const page = text(input.form_page) || 'insert';
  const cacheName = `form:${text(input.panel)}/${page}`;
  const cached = await db.first('SELECT value FROM CRM_cache WHERE name = ? AND expires_at > NOW()', [cacheName]);
  if (cached) {
    const [editPage = '', table] = text(cached.value).split(' ');
    const recordId = id || Number((await db.first(`SELECT MAX(id) AS id FROM ${table}`))?.id);
    if (recordId) return { form: formOf(await open(editPage, recordId)), page: editPage, createsFirst: true };
  }

  const reply = await open(page, id);
  const ghost = createdRow(reply);
  if (!ghost) return { form: formOf(reply), page, createsFirst: false };
  const form = formOf(await open(ghost.page, ghost.id));
  // Straight from the table, so the rows that the panel's hook made stay behind.
  await db.remove(form.db_table, ghost.id);
  const value = `${ghost.page} ${form.db_table}`;
  await db.insert('CRM_cache', { name: cacheName, value, expires_at: await db.time(CACHE_SECONDS) });
  return { form: id ? formOf(await open(ghost.page, id)) : form, page: ghost.page, createsFirst: true };
}
