import type { Panel, RecordId, SiteRecord } from '../contract/panel.ts';

export function recordKey(panel: Panel, id: RecordId): string {
  return `${panel.schema.collection}#${id}`;
}

let lastReadingTime = 0;

/** The time, except that it never repeats or runs backwards, so that it also puts readings in order. */
export function readingTime(): number {
  return (lastReadingTime = Math.max(Date.now(), lastReadingTime + 0.001));
}

/** `readAt` is when the site last showed it so. */
export type DatedRecord = { record: SiteRecord; readAt: number };

/** The mirror, as those who read and write records see it. What it gives is only for while the site is out of reach. */
export interface RecordCopies {
  /** `askedAt` is the {@link readingTime} before the site was asked. */
  keep(panel: Panel, records: SiteRecord[], askedAt?: number): void;
  forget(panel: Panel, id: RecordId): void;
  find(panel: Panel, id: RecordId): DatedRecord | undefined;
  /** A few by which the site can be recognised. */
  sample(count: number): { panel: Panel; record: SiteRecord }[];
}
