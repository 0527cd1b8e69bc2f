import { hash, randomBytes } from 'node:crypto';
import type { Events } from '../common/events.ts';
import { Problem } from '../common/problem.ts';
import { unknownName } from '../common/input/suggest.ts';
import { SECOND } from '../common/time.ts';
import type { Store } from '../store/store.ts';
import { type Agent, hasExpired } from './agent.ts';

export type AgentPowers = Partial<Pick<Agent, 'mode' | 'allowedTools' | 'sql' | 'expiresAt'>>;
export type NewAgent = Pick<Agent, 'name' | 'siteId'> & AgentPowers & { client?: string };

type AgentRow = Omit<Agent, 'allowedTools' | 'sql'> & { allowedTools: string | null; sql: number };

const SELECT = `SELECT id, site_id AS siteId, name, mode, allowed_tools AS allowedTools, sql, client,
  expires_at AS expiresAt, revoked_at AS revokedAt, switched_off_at AS switchedOffAt,
  last_used_at AS lastUsedAt, created_at AS createdAt FROM agents`;

const newToken = (): string => randomBytes(32).toString('hex');

function fromRow(row: AgentRow): Agent {
  return { ...row, allowedTools: JSON.parse(row.allowedTools ?? 'null') as string[] | null, sql: row.sql === 1 };
}

export class Agents {
  readonly #store: Store;
  readonly #events: Events;
  readonly #powerListeners: ((agent: Agent) => void)[] = [];

  constructor(store: Store, events: Events) {
    this.#store = store;
    this.#events = events;
  }

  /** The token is shown this once; only its hash is kept. */
  add(details: NewAgent): { agent: Agent; token: string } {
    if (this.#store.get('SELECT 1 FROM agents WHERE name = ? AND revoked_at IS NULL', details.name)) {
      throw new Problem(
        'agent_exists',
        `An agent named "${details.name}" exists. Pick another name, or remove that one.`,
        {
          name: details.name,
        },
      );
    }
    const token = newToken();
    const { id } = this.#store.durably(() =>
      this.#store.run(
        `INSERT INTO agents (site_id, name, token_hash, mode, allowed_tools, sql, client, expires_at, created_at)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
        details.siteId,
        details.name,
        hash('sha256', token),
        details.mode ?? 'approve_writes',
        JSON.stringify(details.allowedTools ?? null),
        Number(details.sql ?? false),
        details.client ?? null,
        details.expiresAt ?? null,
        Date.now(),
      ),
    );
    this.#events.changed('agents');
    return { agent: this.get(id), token };
  }

  list(): Agent[] {
    return this.#store.all<AgentRow>(`${SELECT} ORDER BY id`).map(fromRow);
  }

  get(id: number): Agent {
    const row = this.#store.get<AgentRow>(`${SELECT} WHERE id = ?`, id);
    if (!row) throw new Problem('unknown_agent', 'That agent no longer exists. Pick one from the list of agents.');
    return fromRow(row);
  }

  named(name: string): Agent {
    const row = this.#store.get<AgentRow>(`${SELECT} WHERE name = ? AND revoked_at IS NULL`, name);
    if (row) return fromRow(row);
    const names = this.list().flatMap((agent) => (agent.revokedAt === null ? [agent.name] : []));
    throw unknownName('agent', name, names);
  }

  /** The agent that holds this token and is neither revoked nor switched off. The token may have expired. */
  holding(token: string): Agent | undefined {
    const row = this.#store.get<AgentRow>(
      `${SELECT} WHERE token_hash = ? AND revoked_at IS NULL AND switched_off_at IS NULL`,
      hash('sha256', token),
    );
    return row && fromRow(row);
  }

  /** The agent whose live token this is. Records the use. */
  authenticate(token: string): Agent | undefined {
    const agent = this.holding(token);
    const now = Date.now();
    if (!agent || hasExpired(agent)) return undefined;
    if (Math.abs(now - (agent.lastUsedAt ?? 0)) > SECOND) {
      this.#store.run('UPDATE agents SET last_used_at = ? WHERE id = ?', now, agent.id);
      this.#events.changed('agents');
      if (agent.client && agent.lastUsedAt === null) this.#events.changed('clients');
    }
    return agent;
  }

  update(id: number, powers: AgentPowers): Agent {
    const given = Object.entries(powers).filter(([, value]) => value !== undefined);
    const { mode, allowedTools, sql, expiresAt } = { ...this.get(id), ...(Object.fromEntries(given) as AgentPowers) };
    return this.#changePowers(
      id,
      'mode = ?, allowed_tools = ?, sql = ?, expires_at = ?',
      mode,
      JSON.stringify(allowedTools),
      Number(sql),
      expiresAt,
    );
  }

  revoke(id: number): Agent {
    return this.#changePowers(id, 'revoked_at = coalesce(revoked_at, ?)', Date.now());
  }

  switchOff(id: number): void {
    this.#changePowers(id, 'switched_off_at = coalesce(switched_off_at, ?)', Date.now());
  }

  /** Answers a token in place of the agent's last one, which never works again. */
  reissue(id: number, client: string): string {
    const token = newToken();
    const assignments = 'token_hash = ?, client = ?, switched_off_at = NULL, last_used_at = NULL';
    this.#changePowers(id, assignments, hash('sha256', token), client);
    return token;
  }

  /** The listener runs in the same transaction as the change. */
  onPowersChanged(listener: (agent: Agent) => void): void {
    this.#powerListeners.push(listener);
  }

  #changePowers(id: number, assignments: string, ...values: unknown[]): Agent {
    const agent = this.#store.durably(() => {
      this.#store.run(`UPDATE agents SET ${assignments} WHERE id = ?`, ...values, id);
      const changed = this.get(id);
      for (const listener of this.#powerListeners) listener(changed);
      return changed;
    });
    this.#events.changed('agents');
    return agent;
  }
}
