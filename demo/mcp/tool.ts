import type { Admin } from '../accounts.ts';
import { characters, text, type Values } from '../php.ts';
import type { Site } from '../site.ts';

export interface Caller extends Site {
  admin: Admin;
  agentId: string | null;
  runId: string | null;
  /** The agent's `approval_mode` is `approve_writes`. */
  needsApproval: boolean;
}

export type Envelope = { ok: true; data: Values } | { ok: false; error: string; extra: Values | null };

type InputType = 'string' | 'integer' | 'boolean' | 'object' | 'array' | 'any';

export interface Tool {
  name: string;
  description: string;
  input: Record<string, InputType>;
  required?: string[];
  /** A dry run simulates both kinds; `approve_writes` holds only the `queued` kind. */
  write?: 'direct' | 'queued';
  /** Published as `readOnlyHint`. */
  saysReadOnly?: boolean;
  run(caller: Caller, input: Values): Promise<Values>;
}

export class ToolError extends Error {
  readonly extra: Values | null;

  constructor(message: string, extra: Values | null = null) {
    super(message);
    this.extra = extra;
  }
}

export function limitedText(input: Values, name: string, limit: number): string {
  const value = text(input[name]);
  if (characters(value).length > limit) throw new ToolError(`${name} is longer than ${limit} characters`);
  return value;
}

export function limitedList(input: Values, name: string, limit: number): unknown[] {
  const list = input[name];
  if (!Array.isArray(list) || list.length > limit) throw new ToolError(`${name} must be a list of up to ${limit}`);
  return list;
}
