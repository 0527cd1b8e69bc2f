import { randomBytes } from 'node:crypto';
import { asObject, asText } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import { MINUTE } from '../../../common/time.ts';
import { RestApi, hasSiteCode } from '../rest/rest-api.ts';
import type { Login, WordPressFile } from '../site-file.ts';
import { discoverWordPress } from './discover.ts';
import { homeAddress } from './home-address.ts';
import { newPasswordName, PASSWORDS, revokeOwnPassword } from './own-password.ts';

type Place = Pick<WordPressFile, 'url' | 'allowPlainHttp'>;

export type AuthorisationState = { state: 'waiting' | 'declined' | 'expired' } | { state: 'approved'; user: string };

interface Attempt extends Place {
  expiresAt: number;
  /** Ends when the password that the browser brought has been swapped. */
  answered?: Promise<void>;
  outcome?: Login | 'declined';
}

export const RETURN_PATH = '/authorised';
export const TIME_TO_APPROVE = 15 * MINUTE;
/** Long enough to go and look for the database's details. */
const TIME_TO_SAVE = 120 * MINUTE;

/** The page where the user approves Paneldesk. With nowhere to return to, it shows the password for copying. */
export async function authorisePage(url: string): Promise<URL> {
  const found = await discoverWordPress(url);
  if (found.isWordPress && found.problem) throw Problem.from(found.problem);
  const page = new URL(
    (found.isWordPress && found.authorizeUrl) || `${homeAddress(url)}/wp-admin/authorize-application.php`,
  );
  page.searchParams.set('app_name', newPasswordName());
  return page;
}

/** WordPress takes a return to `http://127.0.0.1` from 7.0. It tells nobody its version, but that one added this route. */
async function refusesLoopback(url: string): Promise<boolean> {
  const api = new RestApi({ url });
  try {
    await api.get('/wp/v2/icons', { _fields: 'name' });
    return false;
  } catch (error) {
    return hasSiteCode(error, 'rest_no_route');
  } finally {
    await api.http.close();
  }
}

/** The password came in an address, which a browser's history may keep, so it is swapped for one that never did. */
async function exchange(place: Place, travelled: Login): Promise<Login> {
  const api = new RestApi({ ...place, ...travelled });
  let login = travelled;
  try {
    const { uuid, name } = await api.get(`${PASSWORDS}/introspect`);
    const made = await api.writeJson(PASSWORDS, {}, { name: `${asText(name)} (desktop)` });
    const password = asText(asObject(made.body).password);
    if (!password) return login;
    login = { user: travelled.user, password };
    await api.writeJson(`${PASSWORDS}/${encodeURIComponent(asText(uuid))}`, { _method: 'DELETE' }, {});
  } catch (error) {
    // A plugin may forbid the swap. The login is still good, and its checks report anything worse.
    if (!(error instanceof Problem)) throw error;
  } finally {
    await api.http.close();
  }
  return login;
}

/** Logins that are under way in the user's browser. Their passwords stay here, and never reach the screens. */
export class Authorisations {
  readonly #attempts = new Map<string, Attempt>();

  /**
   * `port` is this server's. The id is the unguessable state that the browser must bring back. There is none where
   * WordPress would refuse to send the browser here, and the page then shows the password for pasting.
   */
  async begin(place: Place, port: number): Promise<{ id?: string; link: string }> {
    const page = await authorisePage(place.url);
    if (await refusesLoopback(place.url)) return { link: page.href };
    const id = randomBytes(24).toString('hex');
    const back = `http://127.0.0.1:${port}${RETURN_PATH}/${id}`;
    page.searchParams.set('success_url', back);
    page.searchParams.set('reject_url', back);
    this.#attempts.set(id, { ...place, expiresAt: Date.now() + TIME_TO_APPROVE });
    setTimeout(() => void this.abandon(id).then(() => this.forget(id)), TIME_TO_APPROVE + TIME_TO_SAVE).unref();
    return { id, link: page.href };
  }

  /** Takes the browser's answer, once. No `login` means that the user declined. One that comes too late is revoked. */
  answer(id: string, login: Login | undefined): Promise<void> | undefined {
    const attempt = this.#attempts.get(id);
    if (!attempt || attempt.answered) return undefined;
    if (!this.#live(id)) {
      Object.assign(attempt, { answered: Promise.resolve(), outcome: login });
      void this.abandon(id);
      return undefined;
    }
    attempt.expiresAt = Date.now() + TIME_TO_SAVE;
    const { url, allowPlainHttp } = attempt;
    return (attempt.answered = (async () => {
      attempt.outcome = login ? await exchange({ url, allowPlainHttp }, login) : 'declined';
    })());
  }

  stateOf(id: string): AuthorisationState {
    const attempt = this.#live(id);
    if (!attempt?.outcome) return { state: attempt ? 'waiting' : 'expired' };
    return attempt.outcome === 'declined' ? { state: 'declined' } : { state: 'approved', user: attempt.outcome.user };
  }

  /** Only for the site that gave it. */
  loginFor(id: string, url: unknown): Login {
    const attempt = this.#live(id);
    if (attempt && attempt.url === url && typeof attempt.outcome === 'object') return attempt.outcome;
    throw new Problem('authorisation_expired', 'The WordPress login has expired. Log in with WordPress again.');
  }

  /** Revokes a password that was approved and will not be saved. Where the site is out of reach, nobody holds it any more. */
  async abandon(id: string): Promise<void> {
    const attempt = this.#attempts.get(id);
    if (!attempt) return;
    attempt.expiresAt = 0;
    await attempt.answered?.catch(() => undefined);
    const { url, allowPlainHttp, outcome } = attempt;
    attempt.outcome = undefined;
    if (typeof outcome === 'object')
      await revokeOwnPassword({ url, allowPlainHttp, ...outcome }).catch(() => undefined);
  }

  async abandonAll(): Promise<void> {
    await Promise.all(this.#attempts.keys().map((id) => this.abandon(id)));
  }

  /** For a login that has been saved. */
  forget(id: string): void {
    this.#attempts.delete(id);
  }

  #live(id: string): Attempt | undefined {
    const attempt = this.#attempts.get(id);
    return attempt && attempt.expiresAt > Date.now() ? attempt : undefined;
  }
}
