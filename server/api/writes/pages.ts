import { z } from 'zod';
import type { Core } from '../../core.ts';
import type { Sighting } from '../../pages/sightings/sightings.ts';
import { id, procedure, router } from '../trpc.ts';

const MOST_NOTICES = 100;

export interface Visibility {
  visible: boolean;
  unseen: (Sighting & { change: number; title: string })[];
  isLooking: boolean;
  sampled: number;
  total: number;
}

function visibilityOf({ pages: { sightings }, writes }: Core, writeId: number): Visibility | null {
  const [check, seen] = [sightings.check(writeId), sightings.ofWrite(writeId)];
  if (!check || seen.size === 0) return null;
  const unseen = [...seen].flatMap(([change, sighting]) =>
    sighting.cause ? { ...sighting, change, title: writes.stored.change(change).plan.title } : [],
  );
  return {
    visible: unseen.length === 0,
    unseen,
    isLooking: check.dueAt !== null,
    sampled: check.sampled,
    total: check.total,
  };
}

export const pagesRouter = router({
  /** The fingerprint only tells one plan's answer from another's. */
  view: procedure
    .input(z.object({ change: id, fingerprint: z.string().optional() }))
    .query(async ({ ctx: { core }, input }) => (await core.pages.copies()).view(input.change)),

  refresh: procedure.input(z.object({ change: id })).mutation(async ({ ctx: { core }, input }) => {
    const copies = await core.pages.copies();
    return copies.refresh(input.change);
  }),

  /** Null where there is nothing to see, or nothing has been seen yet. */
  visibility: procedure
    .input(z.object({ write: id }))
    .query(({ ctx: { core }, input }) => visibilityOf(core, input.write)),

  /** The writes that stayed unseen, for the inbox. */
  unseen: procedure.query(({ ctx: { core } }) =>
    core.pages.sightings
      .inInbox()
      .slice(0, MOST_NOTICES)
      .flatMap((writeId) => {
        const visibility = visibilityOf(core, writeId);
        const site = core.sites.get(core.writes.stored.write(writeId).siteId).name;
        return visibility ? { id: writeId, site, ...visibility } : [];
      }),
  ),

  lookAgain: procedure.input(z.object({ write: id })).mutation(async ({ ctx: { core }, input }) => {
    await core.pages.lookAgain(input.write);
    return visibilityOf(core, input.write);
  }),

  dismiss: procedure.input(z.object({ writes: z.array(id) })).mutation(({ ctx: { core }, input }) => {
    core.pages.sightings.dismiss(input.writes);
    core.events.changed('pages');
  }),
});
