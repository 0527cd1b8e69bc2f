import { Problem } from '../../common/problem.ts';
import { DAY, HOUR, MINUTE } from '../../common/time.ts';
import { splitTime } from '../contract/typed-time.ts';

// A date is kept as the site's clock with its offset, `2030-12-31T09:00:00+02:00`, so that it names one instant in
// the hour that the clocks repeat, and after the site has moved to another zone.

export type Zone = { name: string; offsetHours: number };

const MAX_OFFSET_MS = 15 * HOUR;

/** By zone. Making one takes longer than the rest of planning a write. */
const clocks = new Map<string, Intl.DateTimeFormat>();

const asUtc = (local: string): number => Date.parse(`${local}Z`);

export function utcClock(instant: number): string {
  return new Date(instant).toISOString().slice(0, 19);
}

export function zoneLabel({ name, offsetHours }: Zone): string {
  return name || `UTC${offsetHours < 0 ? '' : '+'}${offsetHours}`;
}

/** What the site's clock shows at that instant. */
export function wallClock(instant: number, zone: Zone): string {
  if (!zone.name) return utcClock(instant + zone.offsetHours * HOUR);
  const clock =
    clocks.get(zone.name) ??
    new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'medium', timeZone: zone.name });
  clocks.set(zone.name, clock);
  return clock.format(instant).replace(' ', 'T');
}

export function shifted(local: string, seconds: number): string {
  return utcClock(asUtc(local) + seconds * 1000);
}

/** The local time with its distance from the other. Importers leave pairs that no zone explains, and those get none. */
export function withOffset(local: string, utc: string): string {
  const offset = asUtc(local) - asUtc(utc);
  if (offset % MINUTE !== 0 || Math.abs(offset) > MAX_OFFSET_MS) return local;
  return `${local}${offset < 0 ? '-' : '+'}${utcClock(Math.abs(offset)).slice(11, 16)}`;
}

/**
 * NaN for what is no date. One without an offset is by the site's clock: the first of two that it shows, and an hour
 * on for one that it skips.
 */
export function instantOf(typed: string, zone: Zone): number {
  const { day, clock, offset } = splitTime(typed);
  const local = `${day}T${clock}`;
  const shown = asUtc(local);
  if (Number.isNaN(shown) || utcClock(shown) !== local) return NaN;
  if (offset) return Date.parse(local + offset);
  const readings = [shown - DAY, shown + DAY].map((near) => shown - (asUtc(wallClock(near, zone)) - near));
  return readings.find((instant) => wallClock(instant, zone) === local) ?? readings[0]!;
}

/** A typed date as a record will hold it. */
export function siteTime(typed: string, zone: Zone): string {
  const instant = instantOf(typed, zone);
  if (!Number.isNaN(instant)) return withOffset(wallClock(instant, zone), utcClock(instant));
  const message = `"${typed.slice(0, 40)}" is not a date. Write it as 2030-12-31T09:00:00, in the site's time zone (${zoneLabel(zone)}).`;
  throw new Problem('invalid_date', message, { value: typed.slice(0, 40), zone: zoneLabel(zone) });
}
