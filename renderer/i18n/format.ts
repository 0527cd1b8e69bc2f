import { splitTime } from '../../server/sites/contract/typed-time.ts';
import { type Language, useLanguage } from './language.ts';

export interface Formats {
  number: (value: number) => string;
  /** 0.1 as "+10%". */
  change: (share: number) => string;
  bytes: (value: number) => string;
  list: (items: string[]) => string;
  dateTime: (at: number) => string;
  /** A site's date, with or without its time, in words. It is in the site's time zone, and stays so. */
  siteDate: (date: string) => string;
  /** "5 minutes ago", "in 2 days"; a date when more than a week away. */
  relative: (at: number) => string;
}

export const DAY_MS = 86_400_000;
const TIME_UNITS = [
  ['day', DAY_MS],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;
const JUST_NOW = { en: 'just now', he: 'עכשיו' };
const SIZE_UNITS = ['byte', 'kilobyte', 'megabyte', 'gigabyte'];

function createFormats(language: Language): Formats {
  // The system's region decides the order of day and month, where it speaks this language.
  const locale = navigator.languages.find((tag) => tag.startsWith(language)) ?? language;
  const numbers = new Intl.NumberFormat(locale);
  const changes = new Intl.NumberFormat(locale, { style: 'percent', signDisplay: 'always', maximumFractionDigits: 1 });
  const lists = new Intl.ListFormat(locale);
  const dates = new Intl.DateTimeFormat(locale, { dateStyle: 'medium' });
  const dateTimes = new Intl.DateTimeFormat(locale, { dateStyle: 'medium', timeStyle: 'short' });
  const distances = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  return {
    number: (value) => numbers.format(value),
    change: (share) => changes.format(share),
    list: (items) => lists.format(items),
    dateTime: (at) => dateTimes.format(at),
    siteDate(date) {
      const { day, clock } = splitTime(date);
      const at = new Date(`${day}T${clock}Z`);
      if (Number.isNaN(at.getTime())) return date;
      const timeStyle = date.trim() === day ? undefined : at.getUTCSeconds() > 0 ? 'medium' : 'short';
      return at.toLocaleString(locale, { dateStyle: 'full', timeStyle, timeZone: 'UTC' });
    },
    bytes(value) {
      const power = Math.min(Math.floor(Math.log10(Math.max(value, 1)) / 3), SIZE_UNITS.length - 1);
      const unitDisplay = power === 0 ? 'long' : 'short';
      const options = { style: 'unit', unit: SIZE_UNITS[power], unitDisplay, maximumFractionDigits: 1 } as const;
      return (value / 1000 ** power).toLocaleString(locale, options);
    },
    relative(at) {
      const distance = at - Date.now();
      if (Math.abs(distance) > 7 * DAY_MS) return dates.format(at);
      const [unit, size] = TIME_UNITS.find(([, length]) => Math.abs(distance) >= length) ?? [];
      if (!unit || !size) return JUST_NOW[language];
      // The Hebrew locale repeats "an hour" and "two hours" as a digit in brackets.
      return distances.format(Math.trunc(distance / size), unit).replace(/ \(\d\)$/, '');
    },
  };
}

const created: Partial<Record<Language, Formats>> = {};

function formatsOf(language: Language): Formats {
  return (created[language] ??= createFormats(language));
}

export function useFormats(): Formats {
  return formatsOf(useLanguage());
}
