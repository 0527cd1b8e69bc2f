import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';

const SITE_FILE = process.env.PLUGIN_SITE_FILE;

/** For `describe.skipIf`. The variable names an administrator's site file of a throw-away WordPress with the plugins installed. */
export const lacksPluginSite = !SITE_FILE;

export const LOGINS = ['administrator', 'editor'] as const;
export type Login = (typeof LOGINS)[number];

type SiteFile = { url: string; user: string; password: string };

function readSiteFile(): SiteFile {
  const file = JSON.parse(readFileSync(SITE_FILE!, 'utf8'));
  if (!['127.0.0.1', 'localhost', '[::1]'].includes(new URL(file.url).hostname))
    throw new Error('These tests change the site, so PLUGIN_SITE_FILE must name one on this computer.');
  return file;
}

async function request({ url, user, password }: SiteFile, method: string, route: string, body?: unknown): Promise<any> {
  const contentHeaders: Record<string, string> =
    body instanceof File
      ? { 'content-disposition': `attachment; filename="${body.name}"`, 'content-type': body.type }
      : { 'content-type': 'application/json' };
  const reply = await fetch(`${url}/index.php?rest_route=${route.replace('?', '&')}`, {
    method,
    headers: { authorization: `Basic ${btoa(`${user}:${password}`)}`, ...contentHeaders },
    body: body instanceof File ? body : JSON.stringify(body),
  });
  const text = await reply.text();
  if (!reply.ok) throw new Error(`${method} ${route} answered ${reply.status}: ${text.slice(0, 500)}`);
  return text && JSON.parse(text);
}

type Rest = (method: string, route: string, body?: unknown) => Promise<any>;

/** The others go off, so that no test depends on what the one before it left on. */
async function activateOnly(rest: Rest, slugs: string[]) {
  const installed: { plugin: string; status: string }[] = await rest('GET', '/wp/v2/plugins');
  const wanted = slugs.map((slug) => {
    const found = installed.find(({ plugin }) => plugin.startsWith(`${slug}/`));
    if (!found) throw new Error(`The site lacks the plugin ${slug}.`);
    return found;
  });
  for (const { plugin, status } of installed.filter((other) => !wanted.includes(other)))
    if (status === 'active') await rest('POST', `/wp/v2/plugins/${plugin}`, { status: 'inactive' });
  for (const { plugin, status } of wanted)
    if (status !== 'active') await rest('POST', `/wp/v2/plugins/${plugin}`, { status: 'active' });
}

async function newEditor(rest: Rest) {
  const user = `editor${randomBytes(4).toString('hex')}`;
  const account = { username: user, email: `${user}@example.invalid`, password: randomBytes(16).toString('hex') };
  const { id } = await rest('POST', '/wp/v2/users', { ...account, roles: ['editor'] });
  const { password } = await rest('POST', `/wp/v2/users/${id}/application-passwords`, { name: 'tests' });
  return { user, password };
}

/** Paneldesk for one `describe`, on the site of an administrator's file, once `prepare` has run. */
export function useSiteAs(login: Login, siteFile: () => SiteFile, prepare?: (rest: Rest) => unknown) {
  const rest: Rest = (method, route, body) => request(siteFile(), method, route, body);
  const site = {
    url: '',
    desk: undefined as unknown as Desk,
    /** Its writes wait for approval. */
    agent: undefined as unknown as TestAgent,
    /** The REST API as the administrator, behind Paneldesk's back. Throws on an error status. */
    rest,
    /** What a visitor gets at a link or a path. Redirects are not followed. */
    async visit(link: string) {
      const reply = await fetch(new URL(link, `${site.url}/`), {
        redirect: 'manual',
        headers: { accept: 'text/html' },
      });
      return { status: reply.status, location: reply.headers.get('location'), html: await reply.text() };
    },
    /** Queues and approves one call. `id` is that of the record that its first change made or changed. */
    async apply(tool: string, input: Record<string, unknown>) {
      const write: number = (await site.agent.call(tool, input)).approval_id;
      await site.desk.approve(write);
      const changes = await site.desk.changesOf(write);
      return { write, changes, id: changes[0]!.result?.id as number };
    },
    undo: (...applied: { write: number }[]) => site.desk.undo(...applied.map(({ write }) => write)),
  };
  beforeAll(async () => {
    await prepare?.(rest);
    const file = { ...siteFile(), ...(login === 'editor' && (await newEditor(rest))), name: 'site' };
    site.url = file.url;
    site.desk = await startDesk();
    await site.desk.addSite(file);
    site.agent = await site.desk.addAgent('site');
  });
  afterAll(() => site.desk?.close());
  return site;
}

export type TestSite = ReturnType<typeof useSiteAs>;

/** What a plugin needs once it is on, by slug. Paneldesk connects afterwards, so it finds the plugin ready. */
const SETUP: Record<string, (rest: Rest) => Promise<unknown>> = {
  // Its pages would name Google's fonts, and tests stay on this machine.
  elementor: (rest) => rest('POST', '/elementor/v1/settings/elementor_google_font', { value: '0' }),
  // It can save its page's template only for someone who is logged in. Until then visitors see no dates.
  'the-events-calendar': (rest) => rest('GET', '/wp/v2/templates'),
  // It joins the REST index only with its first language.
  async polylang(rest) {
    const present = (await rest('GET', '/pll/v1/languages')).map(({ locale }: { locale: string }) => locale);
    for (const locale of ['en_US', 'he_IL'])
      if (!present.includes(locale)) await rest('POST', '/pll/v1/languages', { locale });
    await rest('POST', '/pll/v1/settings', { default_lang: 'en' });
  },
  // What its setup wizard does.
  async redirection(rest) {
    for (let step = 0; step < 10 && (await rest('POST', '/redirection/v1/plugin/data', {})).inProgress; step++);
  },
};

/** On the site with the real plugins, where only those of these slugs are switched on. */
export function usePluginSite(login: Login, plugins: string[]) {
  return useSiteAs(login, readSiteFile, async (rest) => {
    await activateOnly(rest, plugins);
    for (const slug of plugins) await SETUP[slug]?.(rest);
  });
}
