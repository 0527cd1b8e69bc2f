import { escapeUTF8 } from 'entities';
import { asObject, isObject } from '../../../common/json.ts';
import { type Problem, SiteUnavailable } from '../../../common/problem.ts';
import { notRun } from '../../http/failures.ts';
import { findJson } from '../../http/reply.ts';
import type { SiteHttp } from '../../http/site-http.ts';
import type { Login } from '../site-file.ts';

const APPLICATION_PASSWORD = /^[a-z\d]{24}$/i;
export const WRONG_LOGIN = /^(incorrect_password|invalid_username|invalid_email)$/;
const PROBE_TIMEOUT_MS = 8000;
const MAKE_ONE = 'Make a new one in WordPress under Users, Profile, Application Passwords, and connect the site again.';

/** Where each plugin keeps its switch, by the REST namespace that gives it away. */
const SECURITY_PLUGINS: [RegExp, string][] = [
  [/^wordfence/, 'Wordfence: All Options, Brute Force Protection, "Disable WordPress application passwords"'],
  [/^ithemes-security/, 'Solid Security: Settings, User Groups, your group, Two-Factor, "Application Passwords"'],
  [/^aios/, 'All-In-One Security: User Security, Additional settings, "Disable application password"'],
  [/^hostinger-tools/, 'Hostinger Tools: Security, "Disable application passwords"'],
];

export function passwordsOff(home: string, namespaces: string[]): SiteUnavailable {
  const installed = SECURITY_PLUGINS.filter(([pattern]) => namespaces.some((name) => pattern.test(name)));
  const switches = (installed.length > 0 ? installed : SECURITY_PLUGINS).map(([, place]) => place);
  const https = home.startsWith('http:') ? 'WordPress offers them only on a site that uses https. ' : '';
  return new SiteUnavailable(
    'application_passwords_off',
    `Application passwords are switched off on this site. ${https}A security plugin usually holds the switch. ${switches.join('; ')}.`,
    { switches },
  );
}

/** XML-RPC takes the same password in the request's body, so it can tell a lost header from a wrong password. */
async function worksWithoutHeader(http: SiteHttp, home: string, login: Login): Promise<boolean | undefined> {
  const params = [login.user, login.password].map(
    (text) => `<param><value><string>${escapeUTF8(text)}</string></value></param>`,
  );
  const reply = await http.request({
    url: `${home}/xmlrpc.php`,
    effect: 'read',
    timeoutMs: PROBE_TIMEOUT_MS,
    headers: { 'content-type': 'text/xml' },
    body: `<?xml version="1.0"?><methodCall><methodName>wp.getUsersBlogs</methodName><params>${params.join('')}</params></methodCall>`,
  });
  if (reply.text.includes('<name>blogid</name>')) return true;
  return reply.text.includes('<int>403</int>') ? false : undefined;
}

/** XML-RPC also takes the usual password, but only in an application password does WordPress ignore a dash. */
async function kindOfPassword(
  http: SiteHttp,
  home: string,
  login: Login,
): Promise<'application' | 'usual' | 'wrong' | undefined> {
  const works = await worksWithoutHeader(http, home, login);
  if (!works) return works === false ? 'wrong' : undefined;
  const dashed = await worksWithoutHeader(http, home, { ...login, password: `${login.password}-` });
  return dashed === false ? 'usual' : 'application';
}

async function findCause(http: SiteHttp, home: string, login: Login, status: number, siteCode = ''): Promise<Problem> {
  const extra = { user: login.user };
  const isWrong = WRONG_LOGIN.test(siteCode);
  // WordPress itself refuses with 401. This plugin hands on the error of the login form, which has no status.
  if (isWrong && status === 500) {
    const message = `A plugin on the site, usually "JSON Basic Authentication", turns the application password away before WordPress sees it. Deactivate it under Plugins: WordPress no longer needs it.`;
    return new SiteUnavailable('basic_auth_plugin', message, extra);
  }
  const index = await http
    .request({
      url: `${home}/?rest_route=/&_fields=authentication,namespaces`,
      effect: 'read',
      timeoutMs: PROBE_TIMEOUT_MS,
    })
    .then(
      ({ text }) => findJson(text),
      () => undefined,
    );
  const namespaces = isObject(index) && Array.isArray(index.namespaces) ? index.namespaces.map(String) : undefined;
  const isOffered = 'application-passwords' in asObject(asObject(index).authentication);
  if (siteCode.startsWith('application_passwords_disabled') || (namespaces && !isOffered)) {
    return passwordsOff(home, namespaces ?? []);
  }
  const hasItsShape = APPLICATION_PASSWORD.test(login.password.replaceAll(/[^a-z\d]/gi, ''));
  const kind = hasItsShape ? await kindOfPassword(http, home, login).catch(() => undefined) : 'usual';
  if (kind === 'usual') {
    const message = `WordPress did not accept the password of "${login.user}". It needs an application password (24 letters and digits), not the one you log in with. ${MAKE_ONE}`;
    return new SiteUnavailable('not_application_password', message, extra);
  }
  if (kind === 'application' && !isWrong) {
    const message = `The password is right, but the site's web server drops the Authorization header that carries it. In WordPress open Settings, Permalinks and press Save; if that does not help, ask the site's host to pass that header on to PHP.`;
    return new SiteUnavailable('authorization_dropped', message, extra);
  }
  const otherCause =
    kind || isWrong ? '' : " If that fails too, ask the site's host whether it drops the Authorization header.";
  const message = `WordPress did not accept the application password of "${login.user}": it was revoked, or the name or password is mistyped${kind ? '' : ', or it is the password that you log in with'}. ${MAKE_ONE}${otherCause}`;
  return new SiteUnavailable('login_refused', message, extra);
}

/** WordPress answers a wrong password, a lost header and a switched-off feature alike, with "not logged in". */
export async function explainRejection(...facts: Parameters<typeof findCause>): Promise<Problem> {
  return notRun(await findCause(...facts));
}
