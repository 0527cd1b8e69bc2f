import type { JsonObject } from '../../common/json.ts';
import type { Cause, PageCheck, Sighting } from './sightings.ts';

const ADVICE: Record<Cause, string> = {
  cache:
    "A page cache still serves the old page. Ask the admin to clear the site's or the host's cache. Do not write it again.",
  builder:
    'A page builder draws this page, from its own layout or its cache. Change the layout, or ask the admin to clear that cache.',
  not_found: 'Its address answers "not found". Ask the admin to open it, and to save the settings of addresses again.',
  not_shown:
    'The page does not show it: a cache, a password, the theme or a plugin. Ask the admin to clear the cache and look.',
};

export function describeSighting(sighting: Sighting | undefined): JsonObject {
  return sighting ? { visible: !sighting.cause, likely_cause: sighting.cause ?? undefined } : {};
}

/** One page that lacks the change makes the whole write unseen. */
export function describeCheck(check: PageCheck | undefined, sightings: Sighting[]): JsonObject {
  const telling = sightings.find(({ cause }) => cause) ?? sightings[0];
  if (!check || !telling) return {};
  return {
    ...describeSighting(telling),
    what_to_do: telling.cause ? ADVICE[telling.cause] : undefined,
    page: telling.cause ? telling.address : undefined,
    still_looking: check.dueAt !== null || undefined,
    pages_checked: check.sampled < check.total ? `a sample of ${check.sampled} of ${check.total}` : undefined,
  };
}
