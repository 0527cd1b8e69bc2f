import type { Request, RequestHandler } from 'express';
import { findAdmin } from '../accounts.ts';
import type { Database } from '../database/database.ts';
import { redirect, type PanelReply } from '../panels/definition.ts';
import { adminPage, servePanel } from '../panels/serve.ts';
import { integer } from '../php.ts';

const PURPOSES = ['Table-Discovery', 'Form-Discovery', 'Form-Insert'] as const;

async function answer(db: Database, request: Request): Promise<PanelReply> {
  const [panel, ...rest] = request.path.split('/').filter(Boolean);
  if (panel === 'login') return adminPage('Sign in');
  const token = /(?:^|;\s*)CRM_admin_session=([^;]+)/.exec(request.get('Cookie') ?? '')?.[1];
  const session = await db.first(
    'SELECT admin_id FROM CRM_adminPanel_sessions WHERE token = ? AND expires_at > NOW()',
    [token],
  );
  const admin = session && (await findAdmin(db, session.admin_id));
  if (!admin) return redirect('/admin/login');
  if (!panel) return adminPage('Admin');

  const id = /^\d+$/.test(rest.at(-1) ?? '') ? integer(rest.pop()) : 0;
  return servePanel(db, admin, {
    panel,
    page: rest.join('/'),
    id,
    method: request.method,
    purpose: PURPOSES.find((purpose) => request.get(`AI-${purpose}`) !== undefined),
    params: { ...request.query, ...request.body },
  });
}

export function adminEndpoint(db: Database): RequestHandler {
  return async (request, response) => {
    const { status, headers, body } = await answer(db, request);
    response.status(status).set(headers).send(body);
  };
}
