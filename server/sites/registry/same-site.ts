import { Problem, unlessProblem, unlessRefused } from '../../common/problem.ts';
import type { Site } from '../contract/site.ts';
import type { Connection } from './connection.ts';
import { drivers, type SiteFile } from './drivers.ts';

const RECORDS_COMPARED = 10;

/** Whether `site` has most of some records of the saved site under the same titles, as any copy of it does too. */
async function looksAlike(saved: Connection, site: Site): Promise<boolean> {
  const matches = await Promise.all(
    saved.copies.sample(RECORDS_COMPARED).map(async ({ panel, record: { id, title } }) => {
      const found = await site.readRecords(panel, [id]).catch(unlessRefused);
      return found?.[0]?.title === title;
    }),
  );
  return matches.length > 0
    ? matches.filter(Boolean).length > matches.length / 2
    : (await site.capabilities()).title === saved.capabilities?.title;
}

/** The same for each spelling of one address: with or without https and www. */
function placeOf(address: string): string {
  const { hostname, port, pathname } = new URL(address);
  const host = hostname === 'localhost' ? '127.0.0.1' : hostname.replace(/^www\./, '');
  return `${host}:${port}${pathname.replace(/\/$/, '')}`;
}

/** Only the old address can vouch for the new one. Whatever the new one says of itself, a copy would say too. */
async function leadsTo({ kind, url }: Connection, address: string): Promise<boolean> {
  const isThere = (named?: string): boolean => named !== undefined && placeOf(named) === placeOf(address);
  if (isThere(url)) return true;
  const found = await drivers.get(kind)!.discover(new URL(url)).catch(unlessProblem);
  return isThere(found?.url) || isThere(found?.statedHome);
}

/**
 * A site may move. But on another site the ids in its queue and history would name other records and files, and a
 * staging copy would take approved changes and undos that the real site then never gets.
 */
export async function requireSameSite(saved: Connection, file: SiteFile, site: Site): Promise<void> {
  if (file.url === saved.url) return;
  const { name, url } = saved;
  if (file.kind !== saved.kind || !(await looksAlike(saved, site))) {
    throw new Problem(
      'another_site',
      `That address holds another site than "${name}", whose queue and history would not fit it. Add it as a new site.`,
      { name },
    );
  }
  if (await leadsTo(saved, file.url)) return;
  throw new Problem(
    'move_not_shown',
    `That address may hold a copy of "${name}", such as a staging site, since ${url} does not lead to it. If the site has moved, have the old address redirect to the new one, and save again. Otherwise add it as a new site; the queue and history stay with "${name}".`,
    { name, url },
  );
}
