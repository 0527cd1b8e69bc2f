import type { ProblemData } from '../../common/problem.ts';

export interface Health {
  state: 'unknown' | 'online' | 'offline';
  /** When it entered that state, and when it was last tried. */
  since: number;
  checkedAt: number;
  problem?: ProblemData;
  /** What a person has to do, where waiting will not help: give a new login, or mend the cause and check again. */
  needs?: 'login' | 'check';
}

const NEEDS_LOGIN = new Set([
  'bad_token',
  'database_login_refused',
  'login_refused',
  'not_application_password',
  'secrets_key_lost',
  'ssh_login_refused',
]);

export function unknownHealth(): Health {
  return { state: 'unknown', since: Date.now(), checkedAt: 0 };
}

/** `isLocked` where the login will not be tried again unasked. */
export function healthAfter(before: Health, problem: ProblemData | undefined, isLocked = false): Health {
  const state = problem ? 'offline' : 'online';
  const now = Date.now();
  const needsCheck = isLocked || problem?.code === 'host_key_changed';
  const needs = NEEDS_LOGIN.has(problem?.code ?? '') ? 'login' : needsCheck ? 'check' : undefined;
  return { state, since: state === before.state ? before.since : now, checkedAt: now, problem, needs };
}

export function differs(before: Health, after: Health): boolean {
  return before.state !== after.state || before.problem?.code !== after.problem?.code;
}
