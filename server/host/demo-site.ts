import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { StandIn } from '../../demo/index.ts';
import { isObject } from '../common/json.ts';
import { freeName } from '../common/text.ts';
import type { Core } from '../core.ts';
import type { Connection } from '../sites/registry/connection.ts';

const SITE_NAME = 'demo';
const AGENT_NAME = 'demo';
const SETTING = 'demoSite';

interface DemoSite {
  standIn: StandIn;
  connection: Connection;
}

const running = new WeakMap<Core, Promise<DemoSite>>();

/** The demo's site, unless it has been removed or pointed elsewhere since. */
function savedSite(core: Core): Connection | undefined {
  const saved = core.settings.internal(SETTING);
  return isObject(saved) ? core.sites.list().find(({ id, url }) => id === saved.id && url === saved.url) : undefined;
}

async function start(core: Core): Promise<DemoSite> {
  const { startStandIn } = await import('../../demo/index.ts');
  const saved = savedSite(core);
  const folder = join(core.home, 'demo-site');
  if (!saved) rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  const storage = { sqliteFile: join(folder, 'site.db') };
  const port = saved && Number(new URL(saved.url).port);
  // If something else has taken its port, the site moves.
  const standIn = await startStandIn({ storage, port }).catch(() => startStandIn({ storage }));
  if (saved?.url === standIn.url) return { standIn, connection: saved };
  try {
    const name =
      saved?.name ??
      freeName(
        (suffix) => SITE_NAME + suffix,
        '-',
        (taken) => core.sites.find(taken) !== undefined,
      );
    const connection = await core.sites.addOwn(
      { name, kind: 'wizzo', url: standIn.url, token: standIn.tokens.full },
      saved?.id,
    );
    core.settings.setInternal(SETTING, { id: connection.id, url: connection.url });
    return { standIn, connection };
  } catch (error) {
    await standIn.close();
    throw error;
  }
}

/** Runs the stand-in site from the data folder and adds it as a site. Calls take turns, and share one stand-in. */
export async function startDemoSite(core: Core): Promise<Connection> {
  const before = running.get(core)?.catch(() => undefined);
  const next = Promise.resolve(before).then(async (demo) => {
    const connection = savedSite(core);
    if (demo && connection) return { ...demo, connection };
    await demo?.standIn.close();
    return start(core);
  });
  running.set(core, next);
  return (await next).connection;
}

/** A demo that cannot come back must not keep the real sites from being served. */
export async function resumeDemoSite(core: Core): Promise<void> {
  if (savedSite(core))
    await startDemoSite(core).catch((error: unknown) => core.log.fault('starting the demo site', error));
}

export async function stopDemoSite(core: Core): Promise<void> {
  await (await running.get(core)?.catch(() => undefined))?.standIn.close();
}

/** The same token at every start, so that a client set up for the demo goes on working. It opens the demo site only. */
export async function demoToken(core: Core): Promise<string> {
  const { id: siteId } = await startDemoSite(core);
  const kept = core.settings.internal('demoToken');
  const live = core.agents.list().filter((agent) => agent.revokedAt === null);
  if (isObject(kept) && live.some((agent) => agent.id === kept.agentId && agent.siteId === siteId))
    return core.secrets.open(kept.sealed as string);
  const name = freeName(
    (suffix) => AGENT_NAME + suffix,
    '-',
    (taken) => live.some((agent) => agent.name === taken),
  );
  const { agent, token } = core.agents.add({ name, siteId });
  core.settings.setInternal('demoToken', { agentId: agent.id, sealed: core.secrets.seal(token) });
  return token;
}
