import { Problem, type ProblemData } from '../../common/problem.ts';
import { readAddress } from '../http/address.ts';
import { drivers, type SiteFile } from './drivers.ts';

export interface FoundSite {
  /** Missing where the site shows no known CMS, and the person must say. */
  kind?: SiteFile['kind'];
  url: string;
  title?: string;
  /** What stands in the way of logging in, or of telling the CMS. */
  problem?: ProblemData;
}

const NO_HTTPS = new Set(['site_refused', 'site_reset', 'site_tls']);
const NO_ANSWER = new Set([...NO_HTTPS, 'site_not_found', 'site_unreachable', 'site_timeout', 'site_certificate']);

async function lookAt(address: URL): Promise<FoundSite> {
  let problem: ProblemData | undefined;
  for (const [kind, driver] of drivers) {
    try {
      const found = await driver.discover(address);
      if (found) return { kind, url: found.url, title: found.title, problem: found.problem };
    } catch (error) {
      if (!(error instanceof Problem) || NO_ANSWER.has(error.code)) throw error;
      problem ??= error.toJSON();
    }
  }
  // Each kind knows which pages of its own may have been pasted in place of the home page.
  const url = drivers.values().reduce((typed, { file }) => file.shape.url.parse(typed) as string, address.href);
  return { url, problem };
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
