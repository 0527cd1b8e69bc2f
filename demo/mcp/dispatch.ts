import { randomInt } from 'node:crypto';
import { findAdmin } from '../accounts.ts';
import { integer, messageOf, text, type Values } from '../php.ts';
import type { Site } from '../site.ts';
import { AGENT_TOOLS, memorise } from './agent-tools.ts';
import { presentRecord, queueForApproval } from './approvals.ts';
import { DATABASE_TOOLS } from './database-tools.ts';
import { EXTRA_TOOLS } from './extra-tools.ts';
import { MEDIA_TOOLS } from './media-tools.ts';
import { PANEL_TOOLS } from './panel-tools.ts';
import { ToolError, type Caller, type Envelope, type Tool } from './tool.ts';

export const TOOLS: Tool[] = [...PANEL_TOOLS, ...DATABASE_TOOLS, ...AGENT_TOOLS, ...MEDIA_TOOLS, ...EXTRA_TOOLS];

async function dispatch(caller: Caller, tool: Tool, { __dry_run, __tool_call_id, ...input }: Values): Promise<Values> {
  const missing = tool.required?.filter((name) => text(input[name]) === '') ?? [];
  if (missing.length > 0) throw new ToolError(`Missing required input: ${missing.join(', ')}`);
  if (!tool.write) return tool.run(caller, input);
  if (__dry_run === true || integer(input.id) < 0) {
    const id = input.id ?? (tool.name === 'save_record' ? -randomInt(1, 1_000_000) : undefined);
    return { dry_run: true, tool: tool.name, arguments: input, id };
  }

  const { db, runId } = caller;
  const callId = runId && text(__tool_call_id);
  if (callId) {
    const done = await db.first('SELECT result FROM CRM_ai_agents_tool_ledger WHERE run_id = ? AND tool_call_id = ?', [
      runId,
      callId,
    ]);
    if (done) return JSON.parse(text(done.result));
  }
  const held = caller.needsApproval && tool.write === 'queued';
  const data = await (held ? queueForApproval(caller, tool.name, input) : tool.run(caller, input));
  if (callId)
    await db.insert('CRM_ai_agents_tool_ledger', { run_id: runId, tool_call_id: callId, result: JSON.stringify(data) });
  return data;
}

export async function callTool(caller: Caller, tool: Tool, input: Values): Promise<Envelope> {
  try {
    return { ok: true, data: await dispatch(caller, tool, input) };
  } catch (error) {
    return { ok: false, error: messageOf(error), extra: error instanceof ToolError ? error.extra : null };
  }
}

/** What an admin of the site does with a write in its own queue. Answers the new status. */
export async function decideApproval(site: Site, id: number, approve: boolean, reason = ''): Promise<string> {
  const { db } = site;
  const approval = await db.find('CRM_ai_agents_approvals', id);
  const admin = await findAdmin(db, (await db.find('CRM_ai_agents', approval?.agent_id))?.admin_id);
  const tool = TOOLS.find(({ name }) => name === approval?.tool);
  if (approval?.status !== 'pending' || !admin || !tool) throw new Error(`No approval ${id} is pending.`);
  const caller = { ...site, admin, agentId: text(approval.agent_id), runId: null, needsApproval: false };
  const input: Values = JSON.parse(text(approval.payload));

  let status = 'rejected';
  if (!approve) await memorise(caller, 'feedback', `approval ${id}`, reason);
  else if ((await presentRecord(db, input)).signature !== approval.signature) status = 'stale';
  else status = (await callTool(caller, tool, input)).ok ? 'approved' : 'failed';
  await db.update('CRM_ai_agents_approvals', id, { status });
  return status;
}
