import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../common/json.ts';
import { version } from '../common/layout.ts';
import { FAULT_LOG_FILE } from '../common/log.ts';

const MAX_FAULTS = 10;
const MAX_FRAMES = 5;

export interface Finding {
  area: 'store' | 'sites' | 'clients';
  /** Stable snake_case name of what was checked. */
  id: string;
  /** For the person at this computer: with `detail`, it may name their sites and folders. */
  name: string;
  status: 'passed' | 'warning' | 'failed';
  detail: string;
  /** Of the problem, if there is one. */
  code?: string;
  /** The values in `detail`, for the screens to translate it with. As private as `detail`. */
  extra?: JsonObject;
  /** What was checked, in words that give nothing away, such as "site 2 (wordpress)". */
  subject: string;
}

export interface Diagnosis {
  ok: boolean;
  checks: (Finding & { ok: boolean })[];
  /** Safe to share. */
  report: string;
}

/** When and where in the code the latest unexpected failures happened. Their messages may quote a site, and are left out. */
function recentFaults(home: string): string[] {
  let log: string;
  try {
    log = readFileSync(join(home, FAULT_LOG_FILE), 'utf8');
  } catch {
    return [];
  }
  const faults = log.split(/^(?=\d{4}-\d\d-\d\dT[\d:.]{12}Z )/m).filter((fault) => /^\d{4}-/.test(fault));
  return faults.slice(-MAX_FAULTS).map((fault) => {
    const frames = [...fault.matchAll(/^ {4}at .{0,500}[/\\]([\w.-]{1,80}\.[cm]?[jt]s:\d+):\d+\)?$/gm)];
    return `fault ${fault.slice(0, 24)}: ${frames
      .slice(0, MAX_FRAMES)
      .map((frame) => frame[1])
      .join(' < ')}`;
  });
}

/** The report is built only from fixed words, codes and counts, so there is nothing in it to redact. */
export function diagnosis(home: string, findings: Finding[]): Diagnosis {
  const runtime = process.versions.electron ? `Electron ${process.versions.electron}` : `Node ${process.versions.node}`;
  const lines = findings.map(
    ({ status, subject, id, code }) => `${status}: ${subject}, ${id}${code ? ` (${code})` : ''}`,
  );
  return {
    ok: findings.every(({ status }) => status !== 'failed'),
    checks: findings.map((finding) => ({ ...finding, ok: finding.status !== 'failed' })),
    report: [
      `Paneldesk ${version} on ${process.platform} ${process.arch}, ${runtime}`,
      ...lines,
      ...recentFaults(home),
    ].join('\n'),
  };
}
