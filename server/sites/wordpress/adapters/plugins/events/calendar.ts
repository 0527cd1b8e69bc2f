import { asText, type JsonObject } from '../../../../../common/json.ts';
import type { RecordRequest } from '../../../../contract/operation.ts';
import type { Field } from '../../../../contract/panel.ts';
import { shapeOf, type SiteIndex } from '../../../schema/shape.ts';
import { instantOf, utcClock } from '../../../times.ts';
import { isUndatedDraft } from '../../posts/posts.ts';

export const CALENDAR = '/tribe/events/v1';
/** The most that the plugin lists at once. */
export const PER_PAGE = 50;

export const hasCalendar = ({ namespaces }: SiteIndex): boolean => namespaces.includes(CALENDAR.slice(1));

export const spaced = (time: string): string => time.slice(0, 19).replace('T', ' ');

export function textField(name: string, label: string, role: Field['role'] = 'prose'): Field {
  return { name, label, type: 'text', role };
}

/**
 * The plugin's routes reset what a save leaves out: they publish a draft, date it today and drop its picture.
 * So each save repeats these, from the answer to the save before it or else from the record.
 */
export function postSettings({ panel, record }: RecordRequest, saved: JsonObject | undefined): JsonObject {
  const { status, date, featured_media: image } = saved ?? record?.values ?? {};
  const instant = instantOf(asText(date), shapeOf(panel).zone);
  const isUndated = Number.isNaN(instant) || (saved ? isUndatedDraft(saved) : record?.unset?.includes('date'));
  return {
    status,
    image: image ? asText(image) : undefined,
    ...(!isUndated && { date: spaced(asText(date)), date_utc: spaced(utcClock(instant)) }),
  };
}
