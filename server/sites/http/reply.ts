import { parseJson, type Json } from '../../common/json.ts';
import type { ProblemCode } from '../../common/problem-codes/index.ts';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import { proxyWantsLogin } from '../../common/network/through-proxy.ts';
import { ended, notRun } from './failures.ts';

export interface Reply {
  status: number;
  /** By lower-case name. */
  headers: Record<string, string | undefined>;
  text: string;
  /** May hold a key: never put it in a message. */
  url: URL;
  effect: 'read' | 'write';
  /** Takes the connection's secrets out of text from the site, before it is quoted. */
  redact(text: string): string;
}

const MAX_JSON_STARTS = 10;
const INSPECTED_LENGTH = 20_000;
/** A script is taken whole, so that nothing in it passes for the answer. */
const SCRIPT_OR_JSON_START = /<script\b.*?(?:<\/script>|$)|(?<=^|[\n>\uFEFF])(?:\{["}]|\[[{"\]])/gis;
const WHOLE_PAGE = /<(?:!doctype|html)/i;
const PHP_ERROR = /(?:Fatal error|Parse error|Warning|Notice|Deprecated)(?:<\/b>)?: [^\n]{1,300}/;
const PHP_DEATH = /(?:Fatal|Parse) error(?:<\/b>)?: |class="wp-die-message"/;
const FIREWALL = /firewall|cloudflare|wordfence|sucuri|mod_?security|imunify|incapsula|captcha|access denied/i;
/** Statuses with which a web server turns a request away before PHP sees it. */
const TURNED_AWAY = new Set([403, 405, 406, 415, 418, 501]);

/** The JSON in a reply's text, also between the notices, scripts and stray byte-order marks that PHP code prints. */
export function findJson(text: string): Json | undefined {
  const whole = parseJson(text.trim());
  if (whole !== undefined) return whole;
  let rest = text.trimEnd();
  while (rest.endsWith('</script>')) rest = rest.slice(0, Math.max(0, rest.lastIndexOf('<script'))).trimEnd();
  const end = Math.max(rest.lastIndexOf('}'), rest.lastIndexOf(']')) + 1;
  const starts = rest.matchAll(SCRIPT_OR_JSON_START).filter(([found]) => !found.startsWith('<'));
  for (const { index } of starts.take(MAX_JSON_STARTS)) {
    if (WHOLE_PAGE.test(text.slice(0, index))) break;
    const inner = parseJson(text.slice(index, end));
    if (inner !== undefined) return inner;
  }
  return undefined;
}

/** The reply's JSON, whatever its status. Throws what {@link unexpectedReply} makes of anything else. */
export function readJson(reply: Reply): Json {
  const json = findJson(reply.text);
  if (json === undefined) throw unexpectedReply(reply);
  return json;
}

export function retryAfterMs({ headers }: Pick<Reply, 'headers'>): number | undefined {
  const value = headers['retry-after'] ?? '';
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Words a reply that did not come from the CMS's API, marked for `failedWrite` where the CMS cannot have run. */
export function unexpectedReply(reply: Reply): Problem {
  const { status, headers } = reply;
  const { host } = reply.url;
  const page = reply.redact(reply.text.slice(0, INSPECTED_LENGTH));
  const wait = retryAfterMs(reply);
  const extra = { host, status, retry_after: wait === undefined ? undefined : Math.ceil(wait / 1000) };
  const unavailable = (code: ProblemCode, message: string): Problem => new SiteUnavailable(code, message, extra);

  if (status === 429) {
    return notRun(unavailable('site_busy', `${host} asks for fewer requests. Try again in a few minutes.`));
  }
  if (status === 503 && (headers['retry-after'] || /maintenance|תחזוקה/i.test(page))) {
    return notRun(unavailable('site_maintenance', `${host} is busy or closed for maintenance. Try again later.`));
  }
  if (status === 407) return notRun(proxyWantsLogin());
  if (status === 413) {
    const message = `${host} refused the request as too large. Send a smaller file or text, or ask the site's host to raise the limit.`;
    return notRun(new Problem('too_large_for_site', message, extra));
  }
  if (status === 401) {
    const message = `${host} is behind a second password, set on its web server. Ask the site's host to let Paneldesk through.`;
    return notRun(unavailable('site_gated', message));
  }
  if (TURNED_AWAY.has(status)) {
    const message = `A firewall in front of ${host} blocked the request (${status}). Ask the site's host, or whoever runs its security plugin, to allow it.`;
    // A plugin may end a request like this after the save, and only PHP's own mark tells its page from a firewall's.
    const mayHaveSaved = reply.effect === 'write' && /php/i.test(headers['x-powered-by'] ?? '') && !FIREWALL.test(page);
    return mayHaveSaved ? ended(unavailable('site_firewall', message)) : notRun(unavailable('site_firewall', message));
  }
  if (status > 501) {
    const message = `The server of ${host} is down or overloaded (error ${status}). Try again in a few minutes.`;
    return unavailable('site_down', message);
  }
  const detail = PHP_ERROR.exec(page)?.[0].replaceAll(/<\/?\w+ ?\/?>/g, '');
  if (detail !== undefined || status === 500) {
    const message = `The code of ${host} failed (${detail ?? 'error 500'}). Tell whoever maintains the site.`;
    const problem = new Problem('site_error', message, { ...extra, detail });
    // A bare 500 may be a web server's that has stopped waiting, while PHP goes on.
    return PHP_DEATH.test(page) ? ended(problem) : problem;
  }
  const kind = FIREWALL.test(page) ? 'a firewall page' : 'something other than data, such as a maintenance page';
  return unavailable(
    'site_not_json',
    `${host} answered with ${kind} (status ${status}). Check the site's address, and that the site opens in a browser.`,
  );
}
