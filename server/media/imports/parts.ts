import type { Events } from '../../common/events.ts';
import type { FaultLog } from '../../common/log.ts';
import type { SiteDirectory } from '../../sites/registry/directory.ts';
import type { Store } from '../../store/store.ts';
import type { Channel } from '../../writes/model/change.ts';
import type { WritePipeline } from '../../writes/pipeline.ts';
import type { Planner } from '../../writes/plan/planner.ts';
import type { Journal } from './journal/journal.ts';

export interface MediaServices {
  home: string;
  store: Store;
  events: Events;
  log: FaultLog;
  sites: SiteDirectory;
  writes: WritePipeline;
}

/** An import is one write, made when it first has something to send. Answers the ids of the added changes. */
export function addToWrite(
  { store, writes }: Pick<MediaServices, 'store' | 'writes'>,
  journal: Journal,
  planner: Planner,
  alongside?: (changeIds: number[]) => void,
): number[] {
  const { siteId, title, door, writeId } = journal.read();
  const id =
    writeId ??
    store.durably(() => {
      const added = writes.stored.addWrite({ siteId, tool: 'import', title });
      journal.update({ writeId: added });
      return added;
    });
  return writes.append(id, planner, door as Channel, alongside);
}
