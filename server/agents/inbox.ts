import type { Events } from '../common/events.ts';
import { Problem } from '../common/problem.ts';
import type { Store } from '../store/store.ts';
import type { Caller } from './agent.ts';

const MESSAGES_A_RUN = 3;

export interface Message {
  id: number;
  runId: number;
  agent: string;
  site: string;
  text: string;
  createdAt: number;
  readAt: number | null;
}

/** Agents' messages to the person. */
export class Inbox {
  readonly #store: Store;
  readonly #events: Events;

  constructor(store: Store, events: Events) {
    this.#store = store;
    this.#events = events;
  }

  /** Answers how many more the run may send. */
  post({ agent, run }: Caller, text: string, dryRun: boolean): number {
    const sent = this.#count('run_id = ?', run.id);
    if (sent >= MESSAGES_A_RUN) {
      throw new Problem(
        'message_limit',
        `A run may send ${MESSAGES_A_RUN} messages, and this one has. Tell the user in the chat.`,
      );
    }
    if (dryRun) return MESSAGES_A_RUN - sent;
    this.#store.run('INSERT INTO messages (run_id, text, created_at) VALUES (?, ?, ?)', run.id, text, Date.now());
    this.#events.alert({ kind: 'message', agent: agent.name, text });
    return MESSAGES_A_RUN - sent - 1;
  }

  /** Newest first. */
  list(limit: number, before = Number.MAX_SAFE_INTEGER): Message[] {
    return this.#store.all<Message>(
      `SELECT m.id, run_id AS runId, a.name AS agent, s.name AS site, text, m.created_at AS createdAt, read_at AS readAt
       FROM messages m JOIN runs r ON r.id = run_id JOIN agents a ON a.id = r.agent_id JOIN sites s ON s.id = a.site_id
       WHERE m.id < ? ORDER BY m.id DESC LIMIT ?`,
      before,
      limit,
    );
  }

  unread(): number {
    return this.#count('read_at IS NULL');
  }

  markRead(upToId: number): void {
    this.#store.run('UPDATE messages SET read_at = ? WHERE read_at IS NULL AND id <= ?', Date.now(), upToId);
    this.#events.changed('inbox');
  }

  #count(condition: string, ...parameters: unknown[]): number {
    const sql = `SELECT count(*) AS total FROM messages WHERE ${condition}`;
    return this.#store.get<{ total: number }>(sql, ...parameters)?.total ?? 0;
  }
}
