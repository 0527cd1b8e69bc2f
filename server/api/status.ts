import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import { z } from 'zod';
import { SECOND } from '../common/time.ts';
import { procedure, router } from './trpc.ts';

const LONGEST_WAIT = 25 * SECOND;
/** Lets a burst of changes reach the screens as one. */
const GATHERING = 80;

export const overview = procedure.query(({ ctx: { core } }) => {
  const { counts } = core.writes.stored;
  const { language, notifications } = core.settings.get();
  // After a start, nothing else may have reason to ask a site.
  for (const site of core.sites.list()) if (site.health.state === 'unknown') void site.probe(0);
  return {
    pending: counts.writes('pending'),
    /** Decided, and not yet on the site. */
    waiting: counts.writes('approved', 'sending'),
    unread: core.inbox.unread() + core.pages.sightings.inInbox().length,
    sites: core.sites.list().map(({ id, name, health }) => ({ id, name, online: health.state !== 'offline', health })),
    language,
    notifications,
    importing: core.media.imports.running,
  };
});

export const eventsRouter = router({
  /** Answers at once without a revision, and otherwise when something has changed since it. */
  next: procedure.input(z.object({ revision: z.int().optional() })).query(async ({ ctx: { core }, input, signal }) => {
    const { events } = core;
    if (input.revision === events.revision) {
      const stop = AbortSignal.any([AbortSignal.timeout(LONGEST_WAIT), ...(signal ? [signal] : [])]);
      await once(events, 'changed', { signal: stop }).catch(() => undefined);
    }
    if (input.revision !== undefined) await setTimeout(GATHERING);
    return events.since(input.revision ?? events.revision);
  }),
});
