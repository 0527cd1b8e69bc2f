import { Problem, isRefusal } from '../../common/problem.ts';
import type { Store } from '../../store/store.ts';
import type { PanelAddress, PanelSchema, SiteRecord } from '../contract/panel.ts';
import type { Site } from '../contract/site.ts';
import type { Connection } from './connection.ts';
import type { SiteFile } from './drivers.ts';

const RECORDS_COMPARED = 10;

/** For each record that was last read, and by the schemas of that time, whether `site` has it under the same title. */
async function recognised(store: Store, siteId: number, site: Site): Promise<boolean[]> {
  const copies = store.all<{ key: string; schema: string; record: string }>(
    `SELECT min(s.key) AS key, s.value AS schema, record FROM record_copies c JOIN schemas s USING (site_id)
     WHERE site_id = ? AND instr(record_key, (s.value ->> 'collection') || '#') = 1
     GROUP BY record_key ORDER BY read_at DESC LIMIT ?`,
    siteId,
    RECORDS_COMPARED,
  );
  return Promise.all(
    copies.map(async ({ key, schema, record }) => {
      const panel = { address: JSON.parse(key) as PanelAddress, schema: JSON.parse(schema) as PanelSchema };
      const { id, title } = JSON.parse(record) as SiteRecord;
      const found = await site.readRecords(panel, [id]).catch((error: unknown) => {
        if (isRefusal(error)) return [];
        throw error;
      });
      return found[0]?.title === title;
    }),
  );
}

/** A site may move, but on another site the ids in its queue and history would name other records and files. */
export async function requireSameSite(store: Store, saved: Connection, file: SiteFile, site: Site): Promise<void> {
  if (file.url === saved.url || !store.get('SELECT 1 FROM writes WHERE site_id = ?', saved.id)) return;
  if (file.kind === saved.kind) {
    const matches = await recognised(store, saved.id, site);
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
