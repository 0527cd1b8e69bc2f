import { Problem, SiteUnavailable } from '../../../common/problem.ts';
import type { RestApi } from '../rest/rest-api.ts';

/** What a site answers when it has no API at its own address: a page, a 404, or while it is private a 403. */
const NO_API = new Set(['site_not_json', 'site_refused_request', 'site_firewall']);

/** The cause of `failure`, where the site is on one of the WordPress.com plans that have neither API nor login for apps. */
export async function wordPressComProblem({ http, home }: RestApi, failure: unknown): Promise<Problem | undefined> {
  if (!(failure instanceof Problem && NO_API.has(failure.code))) return undefined;
  const page = await http.request({ url: `${home}/`, effect: 'read', anonymous: true }).catch(() => undefined);
  const { host, hostname } = new URL(home);
  const { 'host-header': hoster = '', link = '' } = page?.headers ?? {};
  // The plans with plugins are on the same host, and announce an API of their own.
  const hasOwnApi = link.includes('api.w.org') && !link.includes('public-api.wordpress.com');
  if (hasOwnApi || !(hostname.endsWith('.wordpress.com') || hoster === 'WordPress.com')) return undefined;
  return new SiteUnavailable(
    'wordpress_com',
    `${host} is hosted by WordPress.com, on a plan with no application passwords, so Paneldesk cannot log in to it. It can once the site is on a plan that allows plugins, with its hosting features activated.`,
    { host },
  );
}
