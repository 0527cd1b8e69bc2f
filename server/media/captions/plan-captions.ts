import type { MediaCaption, MediaItem } from '../../sites/contract/media-store.ts';
import type { Panel, SiteRecord } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Planner } from '../../writes/plan/planner.ts';

export type NamedFile = Pick<MediaItem, 'id' | 'name'>;

/** A file's words as the site holds them now: every part that can be changed there, and no other. */
export interface HeldCaption {
  panel: Panel;
  words: MediaCaption;
  plan(planner: Planner, changes: MediaCaption): Promise<void>;
}

/** By id. Leaves out the files whose words this connection cannot change. */
export async function readCaptions(connection: Connection, files: NamedFile[]): Promise<Map<string, HeldCaption>> {
  const captions = files.length > 0 ? await connection.use((site) => site.media.captionRecords()) : undefined;
  if (!captions) return new Map();
  const panel = await connection.open(captions.address, { access: 'write' });
  const records = await connection.read(
    panel,
    files.map(({ id }) => id),
  );
  const held = (record: SiteRecord, words: MediaCaption): HeldCaption => ({
    panel,
    words,
    plan(planner, changes) {
      planner.records.adopt(panel, record);
      return planner.update(panel.address, record.id, captions.write(changes, record), { allowShrink: true });
    },
  });
  return new Map(
    files.flatMap((file) => {
      const record = records.get(String(file.id));
      const words = record && captions.read(record, file);
      return words ? [[String(file.id), held(record, words)] as const] : [];
    }),
  );
}
