import { type ProblemData, toProblem } from './problem.ts';

export interface CheckResult {
  /** Stable snake_case name, by which the screens translate `title`. */
  id: string;
  title: string;
  status: 'passed' | 'warning' | 'failed';
  problem?: ProblemData;
}

export type Severity = 'failed' | 'warning';

export class Checklist {
  readonly results: CheckResult[] = [];

  get failed(): boolean {
    return this.results.some((result) => result.status === 'failed');
  }

  /** Does nothing once a check has failed. */
  async run<Value>(
    id: string,
    title: string,
    severity: Severity,
    test: () => Promise<Value>,
  ): Promise<Value | undefined> {
    if (this.failed) return undefined;
    try {
      const value = await test();
      this.results.push({ id, title, status: 'passed' });
      return value;
    } catch (error) {
      this.results.push({ id, title, status: severity, problem: toProblem(error).toJSON() });
      return undefined;
    }
  }
}
