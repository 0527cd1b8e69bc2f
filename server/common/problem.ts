import type { JsonObject } from './json.ts';
import type { ProblemCode } from './problem-codes/index.ts';

export interface ProblemData {
  /** Names the cause and the next step. Never holds a secret. */
  error: string;
  /** The screens translate by it, filling in values from `extra`. */
  code: ProblemCode;
  extra?: JsonObject;
}

/** A failure that a person or an agent can act on. Anything else that is thrown is a bug or a local fault. */
export class Problem extends Error {
  readonly code: ProblemCode;
  readonly extra: JsonObject | undefined;

  constructor(code: ProblemCode, message: string, extra?: JsonObject) {
    super(message);
    this.code = code;
    this.extra = extra;
  }

  static from({ code, error, extra }: ProblemData): Problem {
    return new Problem(code, error, extra);
  }

  toJSON(): ProblemData {
    return { error: this.message, code: this.code, extra: this.extra };
  }
}

/** The whole site cannot be used for now: down, overloaded or refusing our login. Decisions wait for it. */
export class SiteUnavailable extends Problem {}

/** A failure of one request, record or panel, after which work on the others can go on. */
export function isRefusal(error: unknown): error is Problem {
  return error instanceof Problem && !(error instanceof SiteUnavailable);
}

/** The site's own code failed, which may pass, and says nothing of what the site offers. */
export function isCrash({ code }: Problem): boolean {
  return code === 'site_error' || code === 'site_broke_off';
}

/** For `catch`, where the work can do without an answer that the site refuses. An outage is still thrown. */
export function unlessRefused(error: unknown): undefined {
  if (isRefusal(error)) return undefined;
  throw error;
}

/** For `catch`, where the work can do without the answer, whatever the reason. Only a bug is still thrown. */
export function unlessProblem(error: unknown): undefined {
  if (error instanceof Problem) return undefined;
  throw error;
}

export function asUnavailable({ code, message, extra }: Problem): SiteUnavailable {
  return new SiteUnavailable(code, message, extra);
}

const STORE_FAULTS: [RegExp, ProblemCode, string][] = [
  [/^(SQLITE_FULL|ENOSPC)/, 'disk_full', 'The disk is full. Free some space, then try again.'],
  [
    /^(SQLITE_READONLY|SQLITE_CANTOPEN|EROFS)/,
    'store_read_only',
    "Paneldesk cannot write to its data folder. Check the folder's permissions, then try again.",
  ],
  [
    /^SQLITE_(CORRUPT|NOTADB)/,
    'store_damaged',
    "Paneldesk's database is damaged, and was left as it is. Restore paneldesk.db from a backup of the data folder.",
  ],
  [
    /^SQLITE_IOERR/,
    'disk_error',
    'The disk refused a write to the data folder. Check that it is connected and has free space, then try again.',
  ],
];

/** The `code` that Node and most libraries put on their errors, or empty text. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  const fault = STORE_FAULTS.find(([pattern]) => pattern.test(codeOf(error)));
  if (fault) return new Problem(fault[1], fault[2]);
  const detail = error instanceof Error ? error.message : String(error);
  return new Problem('internal', `Paneldesk failed unexpectedly (${detail}). Run "paneldesk doctor" if it repeats.`);
}
