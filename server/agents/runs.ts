import { MINUTE, SECOND } from '../common/time.ts';
import type { Store } from '../store/store.ts';
import type { Run } from './agent.ts';

const IDLE_LIMIT = 30 * MINUTE;
const MAX_NAME_LENGTH = 190;

export interface RunSummary extends Run {
  status: 'running' | 'waiting_approval' | 'finished';
  startedAt: number;
  lastCallAt: number;
}

export function runNameOf(given = ''): string {
  return given.slice(0, MAX_NAME_LENGTH);
}

export class Runs {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  /** The run that this call belongs to. A named run is taken up again after any pause, so its ledger still holds. */
  enter(agentId: number, givenName?: string): Run {
    const name = runNameOf(givenName);
    const now = Date.now();
    const last = this.#store.get<{ id: number; at: number }>(
      'SELECT id, last_call_at AS at FROM runs WHERE agent_id = ? AND name = ? ORDER BY id DESC LIMIT 1',
      agentId,
      name,
    );
    if (!last || (name === '' && now - last.at > IDLE_LIMIT)) {
      const sql = 'INSERT INTO runs (agent_id, name, started_at, last_call_at) VALUES (?, ?, ?, ?)';
      return { id: this.#store.run(sql, agentId, name, now, now).id, agentId, name };
    }
    if (Math.abs(now - last.at) > SECOND)
      this.#store.run('UPDATE runs SET last_call_at = ? WHERE id = ?', now, last.id);
    return { id: last.id, agentId, name };
  }

  get(id: number): Run | undefined {
    return this.#store.get<Run>('SELECT id, agent_id AS agentId, name FROM runs WHERE id = ?', id);
  }

  recent(agentId: number, awaitsApproval: (runId: number) => boolean): RunSummary[] {
    const runs = this.#store.all<Omit<RunSummary, 'status'>>(
      `SELECT id, agent_id AS agentId, name, started_at AS startedAt, last_call_at AS lastCallAt
       FROM runs WHERE agent_id = ? ORDER BY id DESC LIMIT 50`,
      agentId,
    );
    return runs.map((run) => {
      if (Date.now() - run.lastCallAt < IDLE_LIMIT) return { ...run, status: 'running' };
      return { ...run, status: awaitsApproval(run.id) ? 'waiting_approval' : 'finished' };
    });
  }
}
