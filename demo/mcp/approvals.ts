import { hash } from 'node:crypto';
import type { Database } from '../database/database.ts';
import type { Row } from '../database/engine.ts';
import { panelNamed } from '../panels/catalogue.ts';
import { integer, text, type Values } from '../php.ts';
import type { Caller } from './tool.ts';

export async function presentRecord(db: Database, input: Values): Promise<{ before: Row | null; signature: string }> {
  const table = panelNamed(text(input.panel))?.table;
  const before = (table && (await db.find(table.name, integer(input.id)))) ?? null;
  return { before, signature: hash('md5', JSON.stringify(before)) };
}

export async function queueForApproval({ db, agentId, runId }: Caller, tool: string, input: Values): Promise<Values> {
  const { before, signature } = await presentRecord(db, input);
  const id = await db.insert('CRM_ai_agents_approvals', {
    agent_id: agentId,
    run_id: runId,
    tool,
    payload: JSON.stringify({ ...input, __before: before }),
    signature,
    status: 'pending',
  });
  return {
    queued_for_approval: true,
    approval_id: id,
    note: 'The change waits for an admin of the site to approve it',
  };
}
