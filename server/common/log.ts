import { appendFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';

export const FAULT_LOG_FILE = 'faults.log';
const MAX_LOG_BYTES = 2_000_000;

/** Keeps unexpected failures for the doctor's report. Only the stack is written: other properties may hold secrets. */
export class FaultLog {
  readonly path: string;

  constructor(home: string) {
    this.path = join(home, FAULT_LOG_FILE);
  }

  fault(doing: string, error: unknown): void {
    const detail = error instanceof Error ? error.stack : String(error);
    try {
      appendFileSync(this.path, `${new Date().toISOString()} ${doing}: ${detail}\n`, { mode: 0o600 });
      if (statSync(this.path).size > MAX_LOG_BYTES) renameSync(this.path, `${this.path}.old`);
    } catch {
      // A full disk is reported by whatever else needed it.
    }
  }
}
