import { randomBytes } from 'node:crypto';
import type { Database } from './database/database.ts';
import type { Parameter } from './database/engine.ts';

export const ADMIN_ID = 7;
export const EDITOR_ID = 8;

export interface Admin {
  id: number;
  uname: string;
  isDeveloper: boolean;
  /** `-1`, or panel ids with commas. */
  perms: string;
}

export interface TokenOptions {
  name?: string;
  adminId?: number;
  /** A string is stored as it is. */
  allowedTools?: string[] | string;
  expiresInSeconds?: number;
  /** Makes it an agent's token, for an agent of its own. */
  agent?: { approvalMode: 'auto' | 'approve_writes'; runId?: number };
}

export async function findAdmin(db: Database, id: Parameter): Promise<Admin | undefined> {
  const row = await db.first(
    'SELECT a.*, g.perms FROM CRM_adminPanel_admins a LEFT JOIN CRM_adminPanel_groups g ON g.id = a.group_id WHERE a.id = ?',
    [id],
  );
  return (
    row && { id: Number(row.id), uname: row.uname ?? '', isDeveloper: row.is_developer === '1', perms: row.perms ?? '' }
  );
}

export async function mayOpen(db: Database, admin: Admin, panelName: string): Promise<boolean> {
  const panel = await db.first('SELECT * FROM CRM_adminPanel_panels WHERE name = ?', [panelName]);
  if (!panel || (panel.perm_developer === '1' && !admin.isDeveloper)) return false;
  return admin.perms === '-1' || admin.perms.split(',').includes(String(panel.id));
}

export async function addToken(db: Database, options: TokenOptions = {}): Promise<string> {
  const { name = 'token', adminId = ADMIN_ID, allowedTools, expiresInSeconds, agent } = options;
  const token = randomBytes(32).toString('hex');
  const agentId =
    agent && (await db.insert('CRM_ai_agents', { name, admin_id: adminId, approval_mode: agent.approvalMode }));
  await db.insert('CRM_adminPanel_mcp_tokens', {
    admin_id: adminId,
    name,
    token,
    expires_at: expiresInSeconds === undefined ? null : await db.time(expiresInSeconds),
    allowed_tools: Array.isArray(allowedTools) ? JSON.stringify(allowedTools) : allowedTools,
    agent_id: agentId,
    run_id: agent?.runId ?? agentId,
  });
  return token;
}
