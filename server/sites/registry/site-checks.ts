import type { CheckResult } from '../../common/checklist.ts';
import { Problem } from '../../common/problem.ts';
import { drivers, type OpenSite, type SiteFile } from './drivers.ts';

/** A check's title says what holds when it passes, and this what holds when it does not. The others are bare subjects. */
const NOT_PASSED: Record<string, string> = {
  reach: 'The site cannot be used',
  login: 'WordPress refuses the login',
  panels: 'This user cannot edit content',
  unfiltered_html: 'Saving removes embedded videos and scripts',
  ssh_login: 'The SSH login failed',
  database_login: 'The database login failed',
  database_encryption: 'The database connection is not encrypted',
  wizzo_token: 'The token could not be used',
  wizzo_tools: 'The token may not read the panels',
  wizzo_exact_reads: 'Whole records cannot be read',
};

/** `optional` marks a check of a database that the site works without. */
export type SiteCheck = CheckResult & { optional?: boolean };

const isOfDatabase = ({ id }: CheckResult): boolean => id === 'ssh_login' || id === 'database_login';

export async function runChecks(
  { site, database }: Pick<OpenSite, 'site' | 'database'>,
  file: SiteFile,
): Promise<SiteCheck[]> {
  const optional = !drivers.get(file.kind)?.needsDatabase?.(file);
  const ofDatabase = (await database?.check()) ?? [];
  const ofSite = optional || !firstFailure(ofDatabase) ? await site.check() : [];
  const checks = optional
    ? [...ofSite, ...ofDatabase.map((check) => ({ ...check, optional }))]
    : [...ofDatabase, ...ofSite];
  return checks.map((check) =>
    check.status === 'passed' ? check : { ...check, title: NOT_PASSED[check.id] ?? check.title },
  );
}

export function firstFailure(checks: CheckResult[]): Problem | undefined {
  const failed = checks.find((check) => check.status === 'failed');
  return (
    failed &&
    new Problem(failed.problem?.code ?? 'check_failed', failed.problem?.error ?? failed.title, failed.problem?.extra)
  );
}

export function siteFailure(checks: SiteCheck[]): Problem | undefined {
  return firstFailure(checks.filter(({ optional }) => !optional));
}

export function databaseFailure(checks: SiteCheck[]): Problem | undefined {
  return firstFailure(checks.filter(isOfDatabase));
}
