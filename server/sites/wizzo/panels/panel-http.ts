import { asText, isObject, parseJson, type Json, type JsonObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { SendGuard } from '../../contract/operation.ts';
import type { PanelAddress, RecordId } from '../../contract/panel.ts';
import { failedWrite, notRun, type Failure } from '../../http/failures.ts';
import { redirectTarget } from '../../http/redirects.ts';
import { findJson, type Reply, unexpectedReply } from '../../http/reply.ts';
import type { SiteHttp } from '../../http/site-http.ts';
import { KEYS, PANEL_HTTP } from '../guesses.ts';
import { beforeSending, refusal, crashed, lateRefusal } from '../outcomes.ts';
import { entriesOf, firstText } from '../shapes.ts';
import type { TokenSource } from '../token/mcp-endpoint.ts';

const WRITE_TIMEOUT_MS = 60_000;

export interface PanelRequest {
  address: PanelAddress;
  page?: string;
  id?: RecordId;
  effect: 'read' | 'write';
  header?: 'AI-Table-Discovery' | 'AI-Form-Discovery' | 'AI-Form-Insert';
  /** Makes it a POST. */
  form?: JsonObject;
  guard?: SendGuard;
}

/** Requests to the admin panel, as WIZZO's own server makes them. */
export class PanelHttp {
  readonly #http: SiteHttp;
  readonly #adminRoot: URL;
  readonly #session: Required<TokenSource>;

  constructor(http: SiteHttp, adminRoot: URL, session: Required<TokenSource>) {
    this.#http = http;
    this.#adminRoot = adminRoot;
    this.#session = session;
  }

  /** Redirects are not followed. One that leads to a record of the same panel is handed back; any other is a refusal. */
  async send(request: PanelRequest, mayRevive = true): Promise<Reply> {
    const { address, page, id, effect, header, form, guard } = request;
    const url = new URL(pathOf(address.panel, page, id), this.#adminRoot);
    url.search = new URLSearchParams(address.params).toString();
    const session = await beforeSending(this.#session.get());
    const reply = await this.#http.request({
      url,
      effect,
      guard,
      redirects: 'manual',
      timeoutMs: effect === 'write' ? WRITE_TIMEOUT_MS : undefined,
      headers: {
        cookie: `CRM_admin_session=${session}`,
        'AI-Client': 'mcp',
        ...(header && { [header]: PANEL_HTTP.headerValue }),
        ...(form && { 'content-type': 'application/x-www-form-urlencoded' }),
      },
      body:
        form && new URLSearchParams(Object.entries(form).flatMap(([name, value]) => formPairs(name, value))).toString(),
    });
    const target = redirectTarget(reply);
    if (!target || reply.headers['ai-new-id'] || this.recordAt(address, target)) return reply;
    if (mayRevive && (await beforeSending(this.#session.revive(session)))) return this.send(request, false);
    const message = `This admin may not open the panel "${address.panel}", or it does not exist. Ask the site's owner for the permission.`;
    throw notRun(new Problem('panel_forbidden', message, { panel: address.panel }));
  }

  /** The page and id in a link to one of this panel's records. */
  recordAt({ panel }: PanelAddress, link: URL | string | undefined): { page: string; id: number } | undefined {
    const start = new URL(`${pathOf(panel)}/`, this.#adminRoot).pathname;
    const path = link === undefined ? undefined : URL.parse(link, this.#adminRoot)?.pathname;
    const [, page, id] = (path?.startsWith(start) && /^([\w-]+)\/(\d+)\/?$/.exec(path.slice(start.length))) || [];
    return page ? { page, id: Number(id) } : undefined;
  }
}

function pathOf(...parts: (RecordId | undefined)[]): string {
  const segments = parts.flatMap((part) => (part === undefined ? [] : String(part).split('/')));
  if (segments.some((segment) => /^\.{0,2}$/.test(segment))) {
    throw notRun(new Problem('invalid_page', 'A page is a plain name, such as "insert". Take it from list_panels.'));
  }
  return segments.map(encodeURIComponent).join('/');
}

/** With PHP's brackets. An empty list has no pairs of its own, so it goes as empty text. */
function formPairs(name: string, value: Json | undefined): [string, string][] {
  if (value === undefined) return [];
  if (typeof value === 'boolean') return [[name, String(Number(value))]];
  const entries = entriesOf(value);
  if (entries.length === 0) return [[name, asText(value)]];
  return entries.flatMap(([key, item], at) =>
    formPairs(`${name}[${key ?? (typeof item === 'object' ? at : '')}]`, item),
  );
}

function headerText(reply: Reply, name: string): string | undefined {
  const value = reply.headers[name];
  return value && reply.redact(new URLSearchParams(`v=${value.replaceAll('&', '%26')}`).get('v') ?? value);
}

/** The failure that a reply tells of, if any. An error of the site's own code may have come after it saved. */
export function failureIn(reply: Reply, requiredButEmpty: string[] = []): Failure | undefined {
  const invalid = headerText(reply, 'ai-form-error');
  if (invalid) {
    const errors = parseJson(invalid) ?? invalid;
    const reason = isObject(errors) ? Object.keys(errors).join(', ') : invalid;
    return refusal(reason, { validation_errors: errors, required_but_empty: requiredButEmpty });
  }
  if (redirectTarget(reply)) return crashed('the panel sent us on to another page');
  const stated = headerText(reply, 'ai-error');
  if (reply.status < 400 && !stated) return undefined;
  const noPage = /Call to undefined method[^\n<]{0,100}/.exec(reply.text)?.[0];
  const reason = stated ?? firstText(findJson(reply.redact(reply.text)), KEYS.error) ?? noPage;
  if (reason === undefined) return reply.status === 404 ? refusal('HTTP 404') : failedWrite(unexpectedReply(reply));
  // A missing method may be the page itself, or something that a hook called after the save.
  const isNoPage = noPage !== undefined && namesPage(noPage, reply.url);
  return (isNoPage ? refusal : reply.status < 500 ? lateRefusal : crashed)(`HTTP ${reply.status}: ${reason}`);
}

function namesPage(error: string, url: URL): boolean {
  return url.pathname.split('/').some((segment) => error.includes(`::${segment}(`));
}
