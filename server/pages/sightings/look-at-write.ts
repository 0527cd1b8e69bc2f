import { Problem, SiteUnavailable } from '../../common/problem.ts';
import { MINUTE, SECOND } from '../../common/time.ts';
import type { Change } from '../../writes/model/change.ts';
import { appliedRecordChanges } from '../../writes/store/page-queries.ts';
import type { PageServices } from '../parts.ts';
import { PublicSite } from '../public-site.ts';
import { lookFor } from './look.ts';
import type { PageCheck, Sighting, Sightings } from './sightings.ts';

const SAMPLE = 10;
const SAMPLE_AT_HOME = 3;
const CHANGES_READ = 200;
/** After each look that did not find everything. */
const WAITS = [10 * SECOND, 50 * SECOND, 4 * MINUTE];

/** From the first to the last, evenly. */
function spread<Item>(items: Item[], count: number): Item[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, at) => items[Math.round((at * (items.length - 1)) / (count - 1))]!);
}

function sampleOf({ store, writes }: PageServices, writeId: number): { sample: Change[]; total: number } {
  const ids = appliedRecordChanges(store, writeId);
  const read = spread(ids, CHANGES_READ).map((id) => writes.change(id));
  const withPage = read.filter(({ plan }) => plan.hasPage);
  // A file's own record has a link, and shows nowhere.
  const shown = withPage.length > 0 ? withPage : read.filter(({ plan }) => plan.link === undefined);
  const total = ids.length > CHANGES_READ ? Math.round((ids.length * shown.length) / read.length) : shown.length;
  return { sample: spread(shown, withPage.length > 0 ? SAMPLE : SAMPLE_AT_HOME), total };
}

/** Looks once at those of the write's pages on which it has not been seen, and sets the time of the next look. */
export async function lookAtWrite(
  services: PageServices,
  sightings: Sightings,
  { writeId, appliedAt, looks }: Pick<PageCheck, 'writeId' | 'appliedAt' | 'looks'>,
  signal: AbortSignal,
): Promise<void> {
  const { sample, total } = sampleOf(services, writeId);
  const known = sightings.ofWrite(writeId);
  const unseen = [...known].flatMap(([id, { cause }]) => (cause ? services.writes.change(id) : []));
  const found = new Map<number, Sighting | undefined>();
  let isOpen = false;
  for (const change of [...unseen, ...sample.filter(({ id }) => !known.has(id))]) {
    try {
      found.set(change.id, await lookFor(services, new PublicSite(services, change.siteId, signal), change));
      isOpen ||= Boolean(found.get(change.id)?.cause);
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof Problem)) services.log.fault('looking at a public page', error);
      // A page that does not answer proves nothing either way.
      isOpen = true;
      if (error instanceof SiteUnavailable) break;
    }
  }
  signal.throwIfAborted();
  const dueAt = isOpen && looks < WAITS.length ? Date.now() + WAITS[looks]! : null;
  const sampled = new Set([...known.keys(), ...found.keys()]).size;
  sightings.note({ writeId, appliedAt, looks: looks + 1, dueAt, sampled, total }, found);
  if (found.size > 0 || isOpen) services.events.changed('pages');
}
