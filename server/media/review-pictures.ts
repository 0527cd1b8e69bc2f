import type { RecordId } from '../sites/contract/panel.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { Change } from '../writes/model/change.ts';
import { idsIn } from '../writes/model/placeholders.ts';
import type { Library } from './library/library.ts';

function picturesIn({ plan: { operation, shown, before, after } }: Change): RecordId[] {
  if (operation.kind === 'remove_file') return [operation.id];
  const fields = Object.entries(shown).filter(([, { type }]) => type === 'file' || type === 'gallery');
  return fields.flatMap(([name]) => [...idsIn(before[name]), ...idsIn(after[name])]);
}

/** Fetches the thumbnails that a queued write shows while the site is up, so that it can be reviewed offline. */
export async function keepReviewPictures(library: Library, connection: Connection, changes: Change[]): Promise<void> {
  for (const id of new Set(changes.flatMap(picturesIn))) {
    if (connection.health.state === 'offline') return;
    // The reviewer still has the file's name where its picture cannot be had.
    if (Number(id) > 0) await library.look(connection, id).catch(() => undefined);
  }
}
