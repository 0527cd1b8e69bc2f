import { asText } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { HOUR } from '../../common/time.ts';
import type { Caution } from '../contract/operation.ts';
import type { Fields } from '../contract/panel.ts';
import { splitTime } from '../contract/typed-time.ts';
import type { Zone } from './schema/catalogue.ts';

/** WordPress publishes at once whatever is due within a minute. */
const DUE_WITHIN_MS = 60_000;
/** Allowed for the write to reach the site. */
const TRAVEL_MS = 5000;

/** By zone. Making one takes longer than the rest of planning a write. */
const clocks = new Map<string, Intl.DateTimeFormat>();

const written = (time: number): string => new Date(time).toISOString().slice(0, 19);

export function zoneLabel({ name, offsetHours }: Zone): string {
  return name || `UTC${offsetHours < 0 ? '' : '+'}${offsetHours}`;
}

/** What the site's clock shows at that moment. Times in this spelling compare as text. */
export function wallClock(time: number, zone: Zone): string {
  if (!zone.name) return written(time + zone.offsetHours * HOUR);
  const clock =
    clocks.get(zone.name) ??
    new Intl.DateTimeFormat('sv-SE', { dateStyle: 'short', timeStyle: 'medium', timeZone: zone.name });
  clocks.set(zone.name, clock);
  return clock.format(time).replace(' ', 'T');
}

export function shifted(time: string, seconds: number): string {
  return written(Date.parse(`${time}Z`) + seconds * 1000);
}

/** A typed date as WordPress stores it. One without an offset is in the site's time zone already. */
export function siteTime(typed: string, zone: Zone): string {
  const { day, clock, offset } = splitTime(typed);
  const local = `${day}T${clock}`;
  const moment = Date.parse(local + (offset ?? 'Z'));
  if (Number.isNaN(moment) || shifted(local, 0) !== local) {
    const message = `"${typed.slice(0, 40)}" is not a date. Write it as 2030-12-31T09:00:00, in the site's time zone (${zoneLabel(zone)}).`;
    throw new Problem('invalid_date', message, { value: typed.slice(0, 40), zone: zoneLabel(zone) });
  }
  return offset ? wallClock(moment, zone) : local;
}

export function isAhead(date: string, zone: Zone, now: number): boolean {
  return date > wallClock(now + DUE_WITHIN_MS, zone);
}

/** In WordPress's editor the same button would schedule such a draft, so it may well not be meant to go out now. */
export function refuseEmbargoed({ status, date }: Fields, zone: Zone, now: number): void {
  if (status === 'future' || !isAhead(asText(date), zone, now)) return;
  const detail = `${asText(date).replace('T', ' ')} (${zoneLabel(zone)})`;
  const message = `This is dated ahead, ${detail}. To schedule it, save status "future"; to publish it now, save status "publish" with date null.`;
  throw new Problem('dated_ahead', message, { detail });
}

/** WordPress decides between "published" and "scheduled" by the date alone, so the two fields travel together. */
export function planSchedule(
  sent: Fields,
  stored: Fields,
  zone: Zone,
  now: number,
): { fields: Fields; cautions: Caution[] } {
  const status = sent.status ?? stored.status;
  const date = asText(sent.date === undefined ? stored.date : sent.date);
  if (status !== 'future' && !(status === 'publish' && isAhead(date, zone, now))) return { fields: sent, cautions: [] };
  if (!date) throw new Problem('date_required', 'A scheduled post needs a date. Send date together with status.');
  const detail = `${date.replace('T', ' ')} (${zoneLabel(zone)})`;
  if (!isAhead(date, zone, now + TRAVEL_MS)) {
    const message = `The scheduled time, ${detail}, has passed, so WordPress would publish this at once. Send a later date, or publish it on purpose.`;
    throw new Problem('stale', message, { detail });
  }
  if (sent.status === undefined && sent.date === undefined) return { fields: sent, cautions: [] };
  const caution: Caution = { code: 'scheduled', message: `It will be published at ${detail}.`, detail };
  return { fields: { ...sent, status: 'future', date }, cautions: [caution] };
}
