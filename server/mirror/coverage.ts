import type { JsonObject } from '../common/json.ts';
import type { ProblemData } from '../common/problem.ts';
import { FILES } from './store/sources.ts';
import type { SourceSync } from './sync/source-sync.ts';

const BROKEN_NAMED = 10;

/** How far the mirror can answer for one panel, or for the files. */
export type PartCoverage = {
  name: string;
  held: number;
  /** Null where the site has not told, or shows only some. */
  total: number | null;
  /** All of it has been read. */
  isWhole: boolean;
  /** When the site last told what had changed. */
  asOf: number | null;
  /** Why it could not be read since. */
  problem?: ProblemData;
};

export type Coverage = Omit<PartCoverage, 'name' | 'total'> & {
  total: number;
  /** It caught up with the site for this answer. */
  isCurrent: boolean;
  /** In words, what the mirror does not hold and never will, or could not read. */
  unseen: string[];
  parts: PartCoverage[];
};

function partOf({ source: { name, state }, entries, isWhole }: SourceSync): PartCoverage {
  const { total = null, checkedAt: asOf = null, problem } = state;
  return { name: name === FILES ? 'files' : name, held: entries.count, total, isWhole, asOf, problem };
}

function unseenIn(sync: SourceSync): string[] {
  const { name, problem } = partOf(sync);
  const broken = sync.entries.broken(BROKEN_NAMED);
  return [
    ...(sync.source.state.unseen ?? []),
    ...(problem ? [`${name}: ${problem.error}`] : []),
    ...(broken.length > 0 ? [`${name}: ${broken.join(', ')}, which the site fails to give`] : []),
  ];
}

/** A part that the site refuses is named in `unseen`, and keeps the others from being neither whole nor current. */
export function coverageOf(syncs: SourceSync[], askedAt: number, problem?: ProblemData): Coverage {
  const parts = syncs.map(partOf);
  const readable = parts.filter((part) => !part.problem);
  const times = readable.flatMap((part) => part.asOf ?? []);
  return {
    held: readable.reduce((sum, part) => sum + part.held, 0),
    total: readable.reduce((sum, part) => sum + Math.max(part.total ?? 0, part.held), 0),
    isWhole: parts.length > 0 && readable.every((part) => part.isWhole),
    isCurrent: parts.length > 0 && syncs.every((sync) => sync.source.state.problem || sync.answeredAt > askedAt),
    asOf: times.length > 0 ? Math.min(...times) : null,
    problem,
    unseen: [...new Set(syncs.flatMap(unseenIn))],
    parts,
  };
}

/** What an agent is told with an answer that is dated or covers only part of the site. Otherwise it is empty. */
export function freshnessOf({ isCurrent, isWhole, asOf, held, total, problem }: Coverage): JsonObject {
  const dated = {
    as_of: asOf === null ? null : new Date(asOf).toISOString(),
    note: `This is from Paneldesk's copy, which could not catch up with the site. ${problem?.error ?? 'The site is slow to answer.'}`,
  };
  return { ...(!isCurrent && dated), ...(!isWhole && { covered: { records: held, of: total, newest_first: true } }) };
}
