import { integer, likePattern, text, type Values } from '../php.ts';
import { limitedList, limitedText, ToolError, type Caller, type Tool } from './tool.ts';

const MESSAGES_PER_RUN = 3;

function agentOf({ agentId }: Caller): string {
  if (!agentId) throw new ToolError('Only an agent has a memory');
  return agentId;
}

export async function memorise(caller: Caller, kind: string, name: string, value: string): Promise<Values> {
  const agentId = agentOf(caller);
  await caller.db.query('DELETE FROM CRM_ai_agents_memory WHERE agent_id = ? AND kind = ? AND name = ?', [
    agentId,
    kind,
    name,
  ]);
  await caller.db.insert('CRM_ai_agents_memory', { agent_id: agentId, kind, name, value });
  return { key: name, saved: true };
}

const notifyAdmin: Tool = {
  name: 'notify_admin',
  description: 'Writes a message in the admin chat.',
  input: { message: 'string' },
  required: ['message'],
  write: 'direct',
  async run({ db, admin, runId }, input) {
    const message = limitedText(input, 'message', 2000);
    if ((await db.count('CRM_admin_chat WHERE run_id = ?', [runId])) >= MESSAGES_PER_RUN) {
      throw new ToolError(`At most ${MESSAGES_PER_RUN} messages a run`);
    }
    await db.insert('CRM_admin_chat', { admin_id: admin.id, run_id: runId, message, date_created: await db.time() });
    return { sent: true };
  },
};

const remember: Tool = {
  name: 'remember',
  description: "Stores a value in the agent's memory.",
  input: { key: 'string', value: 'string' },
  required: ['key', 'value'],
  write: 'direct',
  run: (caller, input) => memorise(caller, 'work', limitedText(input, 'key', 190), limitedText(input, 'value', 5000)),
};

const recall: Tool = {
  name: 'recall',
  description: "Reads the agent's memory, by key or by prefix.",
  input: { key: 'string', prefix: 'string' },
  async run(caller, input) {
    if (input.value !== undefined) return remember.run(caller, input);
    const [test, wanted] = input.key ? ['=', text(input.key)] : ['LIKE', likePattern(text(input.prefix)).slice(1)];
    const memories = await caller.db.query(
      `SELECT name AS \`key\`, value FROM CRM_ai_agents_memory WHERE agent_id = ? AND kind = 'work' AND name ${test} ? ORDER BY name`,
      [agentOf(caller), wanted],
    );
    return { memories };
  },
};

/** Not marked as a write, so it runs in a dry run too. */
const updatePlaybook: Tool = {
  name: 'update_playbook',
  description: "Replaces the agent's playbook.",
  input: { playbook: 'string' },
  required: ['playbook'],
  run: (caller, input) => memorise(caller, 'playbook', 'playbook', limitedText(input, 'playbook', 4000)),
};

const claimItems: Tool = {
  name: 'claim_items',
  description: 'Takes an expiring lease on records, so that other runs leave them alone.',
  input: { panel: 'string', ids: 'array', minutes: 'integer' },
  required: ['panel', 'ids'],
  write: 'direct',
  async run({ db, runId }, input) {
    const minutes = Math.min(120, Math.max(1, integer(input.minutes ?? 10)));
    const lease = { run_id: integer(runId), panel: text(input.panel), expires_at: await db.time(minutes * 60) };
    const claimed = [];
    const blocked = [];
    await db.query('DELETE FROM CRM_ai_agents_claims WHERE expires_at < NOW()');
    for (const id of limitedList(input, 'ids', 200).map(integer)) {
      const held = await db.first('SELECT * FROM CRM_ai_agents_claims WHERE panel = ? AND item_id = ?', [
        lease.panel,
        id,
      ]);
      if (held && integer(held.run_id) !== lease.run_id) {
        blocked.push(id);
        continue;
      }
      if (held) await db.update('CRM_ai_agents_claims', held.id, lease);
      else await db.insert('CRM_ai_agents_claims', { ...lease, item_id: id });
      claimed.push(id);
    }
    return { claimed, blocked, expires_at: lease.expires_at };
  },
};

export const AGENT_TOOLS = [notifyAdmin, remember, recall, updatePlaybook, claimItems];
