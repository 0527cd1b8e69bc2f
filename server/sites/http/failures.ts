import type { ProblemCode } from '../../common/problem-codes/index.ts';
import { codeOf, Problem, SiteUnavailable, toProblem } from '../../common/problem.ts';
import type { Outcome } from '../contract/operation.ts';

export type Failure = Extract<Outcome, { problem: Problem }>;

const neverRun = new WeakSet<Problem>();
const runToItsEnd = new WeakSet<Problem>();

/** Marks a failure after which the CMS has certainly changed nothing. */
export function notRun<Thrown extends Problem>(problem: Thrown): Thrown {
  neverRun.add(problem);
  return problem;
}

/** Marks a failure with which the CMS itself ended: it may have stored any part, but will store no more. */
export function ended<Thrown extends Problem>(problem: Thrown): Thrown {
  runToItsEnd.add(problem);
  return problem;
}

export function wasNotRun(error: unknown): boolean {
  return neverRun.has(error as Problem);
}

/**
 * The outcome of a write that threw. Anything unmarked is `unknown`. A failure before the CMS of this one
 * request, such as its being too large, is `refused`, since sending it later would fail the same way.
 */
export function failedWrite(error: unknown): Failure {
  if (wasNotRun(error)) return unsent(error);
  return { state: runToItsEnd.has(error as Problem) ? 'errored' : 'unknown', problem: toProblem(error) };
}

/** For whatever was thrown before a write went out. */
export function unsent(error: unknown): Failure {
  const problem = toProblem(error);
  return { state: problem instanceof SiteUnavailable ? 'not_sent' : 'refused', problem };
}

const NETWORK_FAULTS: [RegExp, ProblemCode, (host: string) => string][] = [
  [
    /^(ENOTFOUND|EAI_)/,
    'site_not_found',
    (host) => `The address ${host} could not be found. Check its spelling and your internet connection.`,
  ],
  [
    /^ECONNREFUSED/,
    'site_refused',
    (host) => `${host} refused the connection. The site may be down: check the address, or try again later.`,
  ],
  [
    /^E(NET|HOST)(UNREACH|DOWN)/,
    'site_unreachable',
    (host) => `${host} cannot be reached from this computer. Check your internet connection or VPN.`,
  ],
  [
    /TIMEOUT|TIMEDOUT/,
    'site_timeout',
    (host) => `${host} did not answer in time. The site may be overloaded: try again in a few minutes.`,
  ],
  [
    /^CERT_(HAS_EXPIRED|NOT_YET_VALID)/,
    'site_certificate',
    (host) =>
      `The security certificate of ${host} is out of date. Check this computer's date, then ask the site's host to renew it.`,
  ],
  [
    /CERT_ALTNAME/,
    'site_certificate',
    (host) =>
      `The security certificate of ${host} was made for another address. Check the address, with and without www, or ask the site's host for a certificate that covers it.`,
  ],
  [
    /^UNABLE_TO_(VERIFY|GET_ISSUER)/,
    'site_certificate',
    (host) =>
      `The security certificate of ${host} cannot be traced to an authority that this computer trusts. If the site opens in a browser, ask its host to send the full certificate chain.`,
  ],
  [
    /CERT|^INVALID_(CA|PURPOSE)|^PATH_LENGTH/,
    'site_certificate',
    (host) =>
      `The security certificate of ${host} is self-made or not trusted by this computer. Ask the site's host for one from a known authority.`,
  ],
  [
    /^(ERR_SSL|ERR_TLS|EPROTO)/,
    'site_tls',
    (host) => `A secure connection to ${host} could not be made. Ask the site's host whether it supports https.`,
  ],
];

/** Words whatever is not worded yet. Only the error's code is quoted: its text could hold the request's address, and with it a key. */
export function networkFailure(error: unknown, host: string): Problem {
  if (error instanceof Problem) return error;
  const reason = codeOf(error) || 'closed';
  const fault = NETWORK_FAULTS.find(([pattern]) => pattern.test(reason));
  if (fault) return new SiteUnavailable(fault[1], fault[2](host), { host, reason });
  return new SiteUnavailable(
    'site_reset',
    `The connection to ${host} broke before the whole answer arrived. Check your internet connection, then try again.`,
    { host, reason },
  );
}
