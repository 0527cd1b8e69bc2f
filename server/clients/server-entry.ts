import { pathToFileURL } from 'node:url';
import { existsSync } from 'node:fs';
import { isObject, type Json } from '../common/json.ts';
import { bridgeFile } from '../common/layout.ts';
import { nodeBinary, RUN_AS_NODE } from '../common/node-process.ts';
import { Problem } from '../common/problem.ts';
import { freeName } from '../common/text.ts';

/** Cursor drops a tool whose name, with its server's, reaches 60 characters. This leaves 35 for the tool. */
export const MAX_ENTRY_NAME_LENGTH = 24;

export type ServerEntry = { command: string; args: string[]; env: Record<string, string> };

function slug(text: string): string {
  return (text.toLowerCase().match(/[a-z\d]+/g) ?? []).join('-');
}

/** Clients build tool names from this, in Latin letters only, so a site with a Hebrew name goes by its address. */
export function entryName(site: { name: string; url: string }, taken: string[] = []): string {
  const host = new URL(site.url).hostname.replace(/^www\./, '');
  const words = /[a-z]/i.test(site.name) ? slug(site.name) : slug(host);
  const nameWith = (suffix: string): string =>
    `paneldesk-${words}`.slice(0, MAX_ENTRY_NAME_LENGTH - suffix.length).replace(/-$/, '') + suffix;
  return freeName(nameWith, '-', (name) => taken.includes(name));
}

/** macOS runs an app that is still in its disk image, or in Downloads, from a place that soon disappears. */
export function assertInstalled(program: string): void {
  if (!/\/AppTranslocation\/|^\/Volumes\/Paneldesk[^/]*\//.test(program)) return;
  throw new Problem(
    'app_not_installed',
    'Paneldesk is running from a temporary place, where a client would not find it later. Quit it, drag it into the Applications folder, open it from there, and try again.',
  );
}

/** Paths travel in the environment, because clients on Windows split an argument at its spaces. */
export function serverEntry(home: string, token: string): ServerEntry {
  return {
    command: nodeBinary(),
    args: ['-e', 'import(process.env.PANELDESK_BRIDGE)'],
    env: {
      ...(process.versions.electron && RUN_AS_NODE),
      PANELDESK_BRIDGE: pathToFileURL(bridgeFile).href,
      PANELDESK_HOME: home,
      PANELDESK_TOKEN: token,
    },
  };
}

/** The token of an entry that Paneldesk wrote for this data folder. */
export function tokenIn(entry: Json | undefined, home: string): string | undefined {
  if (!isObject(entry) || !isObject(entry.env) || entry.env.PANELDESK_HOME !== home) return undefined;
  const { PANELDESK_BRIDGE: bridge, PANELDESK_TOKEN: token } = entry.env;
  return bridge && typeof token === 'string' ? token : undefined;
}

/** False once the app, or the Node that ran it, has been moved or removed. */
export function canStart(entry: Json | undefined): boolean {
  if (!isObject(entry) || !isObject(entry.env) || typeof entry.command !== 'string') return false;
  const { PANELDESK_BRIDGE: address } = entry.env;
  // The command line may run on plain Node, which sees the app's archive but nothing in it.
  const bridge = typeof address === 'string' && URL.parse(address.replace(/(?<=\/app\.asar)\/.*/, ''));
  return Boolean(bridge && existsSync(bridge) && existsSync(entry.command));
}
