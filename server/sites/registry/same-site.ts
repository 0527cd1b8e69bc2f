import { Problem, unlessRefused } from '../../common/problem.ts';
import type { Site } from '../contract/site.ts';
import type { Connection } from './connection.ts';
import type { SiteFile } from './drivers.ts';

const RECORDS_COMPARED = 10;

/** For some records of the saved site, and by the schemas that they were read with, whether `site` has each under the same title. */
async function recognised(saved: Connection, site: Site): Promise<boolean[]> {
  return Promise.all(
    saved.copies.sample(RECORDS_COMPARED).map(async ({ panel, record: { id, title } }) => {
      const found = await site.readRecords(panel, [id]).catch(unlessRefused);
      return found?.[0]?.title === title;
    }),
  );
}

/** A site may move, but on another site the ids in its queue and history would name other records and files. */
export async function requireSameSite(saved: Connection, file: SiteFile, site: Site): Promise<void> {
  if (file.url === saved.url) return;
  if (file.kind === saved.kind) {
    const matches = await recognised(saved, site);
    const isSame =
      matches.length > 0
        ? matches.filter(Boolean).length > matches.length / 2
        : (await site.capabilities()).title === saved.capabilities?.title;
    if (isSame) return;
  }
  const { name } = saved;
  throw new Problem(
    'another_site',
    `That address holds another site than "${name}", whose queue and history would not fit it. Add it as a new site.`,
    { name },
  );
}
