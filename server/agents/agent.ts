export const MODES = ['approve_writes', 'auto', 'read_only'] as const;

export type Mode = (typeof MODES)[number];

export interface Agent {
  id: number;
  siteId: number;
  name: string;
  mode: Mode;
  /** Null allows every tool; an empty list allows none. */
  allowedTools: string[] | null;
  /** May use `db_query` and `db_schema`. */
  sql: boolean;
  /** The AI client that it was made for, if any. */
  client: string | null;
  expiresAt: number | null;
  /** For good: its unsent changes are rejected. */
  revokedAt: number | null;
  /** Its app's switch is off: it has no token, and keeps everything else. */
  switchedOffAt: number | null;
  /** With its present token. */
  lastUsedAt: number | null;
  createdAt: number;
}

/** One agent's stretch of calls. `name` is empty unless the client named it. */
export interface Run {
  id: number;
  agentId: number;
  name: string;
}

export interface Caller {
  agent: Agent;
  run: Run;
}

export function isActive({ revokedAt, switchedOffAt }: Agent): boolean {
  return revokedAt === null && switchedOffAt === null;
}

export function hasExpired({ expiresAt }: Agent): boolean {
  return expiresAt !== null && expiresAt <= Date.now();
}

/** `cms:list_rows` names `list_rows`. */
export function toolNamedBy(entry: string): string {
  return entry.slice(entry.indexOf(':') + 1);
}

/** It tells nothing that another tool has not answered, so it comes with any. */
export const READ_MORE = 'read_more';

export function allowsTool(agent: Agent, tool: string): boolean {
  if (tool === READ_MORE) return agent.allowedTools?.length !== 0;
  return agent.allowedTools?.some((entry) => entry === tool || toolNamedBy(entry) === tool) ?? true;
}
