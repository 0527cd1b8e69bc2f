import type { Events } from '../common/events.ts';
import { Problem } from '../common/problem.ts';
import type { Store } from '../store/store.ts';

export type MemoryKind = 'work' | 'playbook' | 'feedback';

export interface Memory {
  id: number;
  kind: MemoryKind;
  key: string;
  value: string;
  updatedAt: number;
}

export const MAX_PLAYBOOK_LENGTH = 4000;
const MAX_NOTES = 10_000;
const FEEDBACK_SHOWN = 5;
const SELECT = 'SELECT id, kind, key, value, updated_at AS updatedAt FROM memories WHERE agent_id = ?';

/** What an agent keeps between chats: its notes, its playbook and reviewers' reasons for rejecting. */
export class AgentMemory {
  readonly #store: Store;
  readonly #events: Events;

  constructor(store: Store, events: Events) {
    this.#store = store;
    this.#events = events;
  }

  set(agentId: number, kind: MemoryKind, key: string, value: string): void {
    if (kind === 'work' && !this.get(agentId, kind, key) && this.#countNotes(agentId) >= MAX_NOTES) {
      throw new Problem(
        'memory_full',
        `This agent keeps ${MAX_NOTES} notes already. Reuse a key, or clear one with an empty value.`,
      );
    }
    if (value === '')
      this.#store.run('DELETE FROM memories WHERE agent_id = ? AND kind = ? AND key = ?', agentId, kind, key);
    else this.#store.run('REPLACE INTO memories VALUES (NULL, ?, ?, ?, ?, ?)', agentId, kind, key, value, Date.now());
    this.#events.changed('agents');
  }

  get(agentId: number, kind: MemoryKind, key: string): Memory | undefined {
    return this.#store.get<Memory>(`${SELECT} AND kind = ? AND key = ?`, agentId, kind, key);
  }

  /** Newest first. */
  list(agentId: number, kind: MemoryKind, { prefix = '', limit }: { prefix?: string; limit: number }): Memory[] {
    const sql = `${SELECT} AND kind = ? AND substr(key, 1, length(?)) = ? ORDER BY id DESC LIMIT ?`;
    return this.#store.all<Memory>(sql, agentId, kind, prefix, prefix, limit);
  }

  setPlaybook(agentId: number, playbook: string): void {
    this.set(agentId, 'playbook', 'playbook', playbook);
  }

  /** What the agent should know at the start of a chat. */
  briefing(agentId: number): { playbook?: string; recent_feedback?: string[] } {
    const feedback = this.list(agentId, 'feedback', { limit: FEEDBACK_SHOWN }).map((memory) => memory.value);
    return {
      playbook: this.get(agentId, 'playbook', 'playbook')?.value,
      recent_feedback: feedback.length > 0 ? feedback : undefined,
    };
  }

  #countNotes(agentId: number): number {
    const sql = "SELECT count(*) AS total FROM memories WHERE agent_id = ? AND kind = 'work'";
    return this.#store.get<{ total: number }>(sql, agentId)?.total ?? 0;
  }
}
