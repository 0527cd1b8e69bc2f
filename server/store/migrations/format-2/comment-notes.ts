import type { Events, Topic } from '../../../common/events.ts';
import { Problem } from '../../../common/problem.ts';
import type { Secrets } from '../../secrets.ts';
import type { Store } from '../../store.ts';

const NOTES = `SELECT site_id AS siteId, key, sealed_value AS sealed FROM driver_notes WHERE key GLOB 'comments of *'`;

const OF_POST = `change_id IN (SELECT id FROM changes WHERE site_id = @siteId AND record_key GLOB '*#' || @post)`;
const UNDO_DATA = `'$.undoData', json_object('post', json(@statuses))`;

/** Answers whether none is left. */
function move(store: Store, secrets: Secrets): boolean {
  let isDone = true;
  for (const { siteId, key, sealed } of store.all<{ siteId: number; key: string; sealed: string }>(NOTES)) {
    try {
      const note = { siteId, post: key.split(' ').at(-1), statuses: secrets.open(sealed) };
      store.transaction(() => {
        store.run(
          `UPDATE change_results SET result = iif(result ->> '$.trashed', json_insert(result, ${UNDO_DATA}), result),
             intent = json_insert(intent, ${UNDO_DATA}) WHERE ${OF_POST}`,
          note,
        );
        store.run('DELETE FROM driver_notes WHERE site_id = ? AND key = ?', siteId, key);
      });
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      // Each further try would ask the person to unlock it again.
      if (error.code === 'keychain_locked') return false;
      isDone = false;
    }
  }
  return isDone;
}

/**
 * Format 1 kept the statuses of a trashed post's comments in a driver's note. They move to the change that trashed it.
 * SQL cannot unseal them, so with the keychain locked this waits until a site's state changes, which unlocking it causes.
 */
export function moveCommentNotes(store: Store, secrets: Secrets, events: Events): void {
  const retry = (topic: Topic): void => {
    if (topic === 'sites' && move(store, secrets)) events.off('changed', retry);
  };
  if (!move(store, secrets)) events.on('changed', retry);
}
