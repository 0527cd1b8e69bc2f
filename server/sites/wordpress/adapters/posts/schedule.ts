import { asText } from '../../../../common/json.ts';
import { Problem } from '../../../../common/problem.ts';
import type { Caution } from '../../../contract/operation.ts';
import type { Fields } from '../../../contract/panel.ts';
import { instantOf, wallClock, type Zone, zoneLabel } from '../../times.ts';

/** WordPress publishes at once whatever is due within a minute. */
const DUE_WITHIN_MS = 60_000;
/** Allowed for the write to reach the site. */
const TRAVEL_MS = 5000;

function inWords(date: string, zone: Zone): string {
  return `${wallClock(instantOf(date, zone), zone).replace('T', ' ')} (${zoneLabel(zone)})`;
}

export function isAhead(date: string, zone: Zone, now: number): boolean {
  return instantOf(date, zone) > now + DUE_WITHIN_MS;
}

/** In WordPress's editor the same button would schedule such a draft, so it may well not be meant to go out now. */
export function refuseEmbargoed({ status, date }: Fields, zone: Zone, now: number): void {
  if (status === 'future' || !isAhead(asText(date), zone, now)) return;
  const detail = inWords(asText(date), zone);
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
  if (Number.isNaN(instantOf(date, zone)))
    throw new Problem('date_required', 'A scheduled post needs a date. Send date together with status.');
  const detail = inWords(date, zone);
  if (!isAhead(date, zone, now + TRAVEL_MS)) {
    const message = `The scheduled time, ${detail}, has passed, so WordPress would publish this at once. Send a later date, or publish it on purpose.`;
    throw new Problem('stale', message, { detail });
  }
  if (sent.status === undefined && sent.date === undefined) return { fields: sent, cautions: [] };
  const caution: Caution = { code: 'scheduled', message: `It will be published at ${detail}.`, detail };
  return { fields: { ...sent, status: 'future', date }, cautions: [caution] };
}
