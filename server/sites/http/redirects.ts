import { type Problem, SiteUnavailable } from '../../common/problem.ts';
import { notRun } from './failures.ts';
import type { Reply } from './reply.ts';

export const MAX_REDIRECTS = 5;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export function redirectTarget({ status, headers, url }: Pick<Reply, 'status' | 'headers' | 'url'>): URL | undefined {
  const target = REDIRECTS.has(status) && headers.location ? URL.parse(headers.location, url.href) : null;
  return target && /^https?:$/.test(target.protocol) ? target : undefined;
}

/** The same page at another origin, as when a site insists on https or www. */
export function isMove(from: URL, to: URL): boolean {
  return to.origin !== from.origin && to.pathname === from.pathname;
}

export function redirectProblem(reply: Reply, target: URL, site: URL): Problem {
  const { host } = reply.url;
  if (isMove(reply.url, target)) {
    const address = target.origin + site.pathname.replace(/\/$/, '');
    const message = `${host} sends its visitors on to ${address}. If that is your site, connect it with that address.`;
    return notRun(new SiteUnavailable('site_moved', message, { host, address }));
  }
  const address = reply.redact(target.origin + target.pathname);
  const problem = new SiteUnavailable(
    'site_redirects',
    `${host} sent the request on to ${address} instead of answering. Check the site's address, and whether a login or maintenance page stands in front of it.`,
    { host, address },
  );
  // PHP code commonly answers 302 or 303 after it has saved.
  return reply.status === 302 || reply.status === 303 ? problem : notRun(problem);
}
