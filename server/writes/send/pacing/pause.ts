import type { Problem } from '../../../common/problem.ts';
import { MINUTE, SECOND } from '../../../common/time.ts';

const LONGEST_BACK_OFF = 30 * SECOND;
const LONGEST_ASKED_WAIT = 5 * MINUTE;
const BRIEF = { wait: 20 * SECOND, attempts: 4 };

/** Why a site's changes are not being sent, and for how long. */
export interface Pause {
  problem: Problem;
  wait: number;
  /** The site is up, and wants to be left alone for a while. */
  isTurnedAway: boolean;
  /** A write was turned away, so a read that works proves nothing. */
  concernsWrites: boolean;
  /** Likely to end while a person is still waiting for the outcome. */
  isBrief: boolean;
}

/** For a site that is down, or has yet to show what became of a write. */
export function lookAgainAfter(attempts: number): number {
  return attempts < 40 ? Math.min((SECOND * 2 ** attempts) / 4, 5 * SECOND) : MINUTE;
}

function askedWait({ extra }: Problem): number | undefined {
  return typeof extra?.retry_after === 'number' ? extra.retry_after * SECOND : undefined;
}

export function isTurnedAway(problem: Problem): boolean {
  // A maintenance page that names minutes is an outage, and is often gone in seconds.
  if (problem.code === 'site_maintenance') return (askedWait(problem) ?? Infinity) <= BRIEF.wait;
  return problem.code === 'site_busy' || problem.code === 'site_firewall';
}

/** `attempts` counts the pauses of its kind since a write last went through. */
export function pauseFor(problem: Problem, attempts: number, byWrite: boolean): Pause {
  if (!isTurnedAway(problem))
    return { problem, wait: lookAgainAfter(attempts), isTurnedAway: false, concernsWrites: false, isBrief: false };
  const wait = Math.max(
    Math.min(askedWait(problem) ?? 0, LONGEST_ASKED_WAIT),
    Math.min(SECOND * 2 ** attempts, LONGEST_BACK_OFF),
  );
  const isBrief = byWrite && wait <= BRIEF.wait && attempts < BRIEF.attempts;
  return { problem, wait, isTurnedAway: true, concernsWrites: byWrite, isBrief };
}
