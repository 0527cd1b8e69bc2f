import { escapeUTF8 } from 'entities';
import { mayOpen, type Admin } from '../accounts.ts';
import type { Database } from '../database/database.ts';
import { panelNamed } from './catalogue.ts';
import { redirect, reply, type PanelReply, type PanelRequest } from './definition.ts';
import { createRecord, serveForm } from './form.ts';
import { serveTable } from './table.ts';

export function adminPage(title: string): PanelReply {
  return reply(
    `<!doctype html><title>${title}</title><h1>${title}</h1><p>This stand-in has no admin screens for people.</p>`,
  );
}

/** The one implementation of the panels, behind both `/admin/` and `/system/mcp`. */
export async function servePanel(db: Database, admin: Admin, request: PanelRequest): Promise<PanelReply> {
  const panel = panelNamed(request.panel);
  if (!panel || !(await mayOpen(db, admin, panel.name))) return redirect('/admin/');
  const page = request.page || 'index';

  if (page === 'index') return (await serveTable(db, panel, request)) ?? adminPage(panel.title);
  if (page === panel.form?.page) return (await serveForm(db, panel, request)) ?? adminPage(panel.title);
  if (page === 'insert' && panel.table && panel.create === 'create_then_edit') {
    return redirect(`/admin/${panel.name}/edit/${await createRecord(db, panel, panel.table.name, {})}`);
  }
  const method = `${panel.name}::${escapeUTF8(page)}()`;
  return { status: 500, headers: {}, body: `<b>Fatal error</b>: Uncaught Error: Call to undefined method ${method}` };
}
