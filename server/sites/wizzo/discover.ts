import { isObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Sighting } from '../contract/driver.ts';
import { findJson } from '../http/reply.ts';
import { SiteHttp } from '../http/site-http.ts';

const MAX_MOVES = 3;
const MAX_FOLDER_DEPTH = 2;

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
export async function discoverWizzo({ origin, pathname }: URL): Promise<Sighting | undefined> {
  const folders = pathname.split('/').filter(Boolean).slice(0, MAX_FOLDER_DEPTH);
  for (let depth = 0; depth <= folders.length; depth++) {
    const found = await wizzoAt([origin, ...folders.slice(0, depth)].join('/'));
    if (found) return { url: found };
  }
  return undefined;
}
