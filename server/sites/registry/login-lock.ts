import type { ProblemCode } from '../../common/problem-codes/index.ts';
import { asUnavailable, Problem, type ProblemData, SiteUnavailable } from '../../common/problem.ts';
import type { Store } from '../../store/store.ts';

const REFUSED_LOGINS = new Set<ProblemCode>([
  'application_passwords_off',
  'authorization_dropped',
  'bad_token',
  'basic_auth_plugin',
  'database_login_refused',
  'login_refused',
  'not_application_password',
  'site_gated',
  'ssh_login_refused',
]);

const NEXT_STEP =
  'Paneldesk will not try this login again until a person checks the site under Sites, or saves its login.';

/** Remembers that a site refused its login, also across a restart: hosts lock out an address that keeps failing. */
export class LoginLock {
  refusal: SiteUnavailable | undefined;
  readonly #store: Store;
  readonly #siteId: number;

  constructor(store: Store, siteId: number, stored: string | null) {
    this.#store = store;
    this.#siteId = siteId;
    if (stored !== null) this.refusal = asUnavailable(Problem.from(JSON.parse(stored) as ProblemData));
  }

  /** Success lifts the lock. Any other failure says nothing about the login. */
  note(failure: Problem | undefined): void {
    if (failure === this.refusal || (failure && !REFUSED_LOGINS.has(failure.code))) return;
    this.refusal = failure && new SiteUnavailable(failure.code, `${failure.message} ${NEXT_STEP}`, failure.extra);
    const stored = this.refusal ? JSON.stringify(this.refusal) : null;
    this.#store.run('UPDATE sites SET login_refusal = ? WHERE id = ?', stored, this.#siteId);
  }
}
