import { isObject } from '../common/json.ts';
import { Problem, type ProblemData } from '../common/problem.ts';
import { readAddress } from './address.ts';
import { findJson } from './http/reply.ts';
import { SiteHttp } from './http/site-http.ts';
import type { SiteFile } from './site-file.ts';
import { discoverWordPress } from './wordpress/discover.ts';
import { homeAddress } from './wordpress/home-address.ts';

export interface FoundSite {
  /** Missing where the site shows neither CMS, and the person must say. */
  kind?: SiteFile['kind'];
  url: string;
  title?: string;
  /** What stands in the way of logging in, or of telling the CMS. */
  problem?: ProblemData;
}

const MAX_MOVES = 3;
const MAX_FOLDER_DEPTH = 2;
const NO_HTTPS = new Set(['site_refused', 'site_reset', 'site_tls']);
const NO_ANSWER = new Set([...NO_HTTPS, 'site_not_found', 'site_unreachable', 'site_timeout', 'site_certificate']);

/** WIZZO turns a GET of its endpoint away in a way of its own. Answers the site's address after any move. */
async function wizzoAt(root: string, moves = 0): Promise<string | undefined> {
  const http = new SiteHttp({ url: root });
  try {
    const { status, text } = await http.request({ url: `${root}/system/mcp`, effect: 'read', anonymous: true });
    const answer = findJson(text);
    const isWizzo = status === 405 && isObject(answer) && isObject(answer.error) && answer.error.code === -32_000;
    return isWizzo ? root : undefined;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    const movedTo = error.code === 'site_moved' && moves < MAX_MOVES && error.extra?.address;
    return typeof movedTo === 'string' ? wizzoAt(movedTo.replace(/\/+$/, ''), moves + 1) : undefined;
  } finally {
    await http.close();
  }
}

/** Any page of the site may have been pasted, so the folders above it are asked too, and the outermost wins. */
async function findWizzo({ origin, pathname }: URL): Promise<string | undefined> {
  const folders = pathname.split('/').filter(Boolean).slice(0, MAX_FOLDER_DEPTH);
  for (let depth = 0; depth <= folders.length; depth++) {
    const found = await wizzoAt([origin, ...folders.slice(0, depth)].join('/'));
    if (found) return found;
  }
  return undefined;
}

async function lookAt(address: URL): Promise<FoundSite> {
  let problem: ProblemData | undefined;
  try {
    const found = await discoverWordPress(address.href);
    if (found.isWordPress) return { kind: 'wordpress', url: found.url, title: found.title, problem: found.problem };
  } catch (error) {
    if (!(error instanceof Problem) || NO_ANSWER.has(error.code)) throw error;
    problem = error.toJSON();
  }
  const url = await findWizzo(address);
  return url ? { kind: 'wizzo', url } : { url: homeAddress(address.href), problem };
}

/** Finds which CMS answers at an address as a person typed it. Sends no credentials. */
export async function discoverSite(typed: string): Promise<FoundSite> {
  const [first, unencrypted] = readAddress(typed) as [URL, URL?];
  try {
    return await lookAt(first);
  } catch (error) {
    if (!unencrypted || !(error instanceof Problem && NO_HTTPS.has(error.code))) throw error;
    return lookAt(unencrypted);
  }
}
