import { Activity } from './agents/activity.ts';
import { Agents } from './agents/agents.ts';
import { Inbox } from './agents/inbox.ts';
import { Leases } from './agents/leases.ts';
import { AgentMemory } from './agents/memory.ts';
import { Readings } from './agents/readings.ts';
import { Runs } from './agents/runs.ts';
import { UnreadFields } from './agents/unread-fields.ts';
import { Events } from './common/events.ts';
import { FaultLog } from './common/log.ts';
import { HOUR } from './common/time.ts';
import { Media } from './media/media.ts';
import { Mirrors } from './mirror/mirrors.ts';
import { copiesIn } from './mirror/records/copies.ts';
import { Pages } from './pages/pages.ts';
import { SiteDirectory } from './sites/registry/directory.ts';
import { FileStore } from './store/file-store.ts';
import { moveCommentNotes } from './store/migrations/format-2/comment-notes.ts';
import { pruneStore } from './store/retention.ts';
import { Secrets } from './store/secrets.ts';
import { Settings } from './store/settings.ts';
import { Store } from './store/store.ts';
import { LongResults } from './tools/long-results/long-results.ts';
import type { Services } from './tools/services.ts';
import { Toolbox } from './tools/toolbox.ts';
import { WritePipeline } from './writes/pipeline.ts';
import { PutBackWatch } from './writes/put-back/watch.ts';
import { pruneWrites } from './writes/store/write-retention.ts';

export interface Core extends Services {
  toolbox: Toolbox;
  putBack: PutBackWatch;
  /** Lets the writes that are being sent finish first. */
  close(): Promise<void>;
}

export interface CoreOptions {
  home: string;
  /** Milliseconds that a tool call may take. */
  replyLimit?: number;
}

/** Puts the parts together on a data folder, which the caller must own. */
export async function openCore({ home, replyLimit }: CoreOptions): Promise<Core> {
  const store = new Store(home);
  const events = new Events();
  const log = new FaultLog(home);
  const files = new FileStore(home);
  const settings = new Settings(store, events);
  const secrets = new Secrets(home, settings);
  moveCommentNotes(store, secrets, events);
  // A site's connection passes on to its mirror whatever it reads.
  const sites = new SiteDirectory({
    store,
    secrets,
    events,
    copiesOf: (id) => copiesIn(() => mirrors.of(id), log),
    hasWrites: (id) => writes.stored.counts.writesOfSite(id) > 0,
    allowedHosts: () => settings.get().allowedHosts,
  });
  const mirrors: Mirrors = new Mirrors({ home, store, events, log, sites });
  const agentParts = {
    agents: new Agents(store, events),
    runs: new Runs(store),
    readings: new Readings(store),
    unreadFields: new UnreadFields(store),
    memory: new AgentMemory(store, events),
    leases: new Leases(store),
    inbox: new Inbox(store, events),
    activity: new Activity(store, events),
  };
  const base = { home, store, events, log, files, settings, secrets, sites, mirrors, ...agentParts };
  const writes: WritePipeline = new WritePipeline(base);
  const putBack = new PutBackWatch(base, writes.stored);
  const media = new Media({ ...base, writes });
  const pages = new Pages({ ...base, writes: writes.stored });
  const services: Services = { ...base, writes, media, pages, longResults: new LongResults(base.unreadFields) };

  writes.start();
  media.start();
  const pruning = setInterval(
    () =>
      void Promise.all([pruneStore(store), pruneWrites(store, files)]).catch((error: unknown) =>
        log.fault('pruning', error),
      ),
    HOUR / 4,
  ).unref();
  return {
    ...services,
    toolbox: new Toolbox(services, replyLimit),
    putBack,
    async close() {
      clearInterval(pruning);
      media.close();
      mirrors.stop();
      await Promise.all([writes.stop(), pages.close()]);
      await putBack.close();
      mirrors.close();
      await sites.close();
      store.close();
    },
  };
}
