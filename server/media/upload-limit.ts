import { Problem } from '../common/problem.ts';
import type { Connection } from '../sites/connection.ts';
import { megabytes } from './prepare/faults.ts';
import type { Prepared } from './prepare/prepared.ts';

/** What the site states, or else what its refusals have shown. */
export function likelyUploadLimit({ abilities, preferences: { refusedUploadBytes } }: Connection): number | undefined {
  return (
    abilities?.media?.maxUploadBytes ?? (typeof refusedUploadBytes === 'number' ? refusedUploadBytes - 1 : undefined)
  );
}

export function learnUploadLimit(connection: Connection, bytes: number, outcome: 'taken' | 'refused'): void {
  const isOver = bytes > (likelyUploadLimit(connection) ?? Infinity);
  if (outcome === 'refused' && !isOver) connection.setPreferences({ refusedUploadBytes: bytes });
  if (outcome === 'taken' && isOver) connection.setPreferences({ refusedUploadBytes: null });
}

export function tooLargeForSite({ file, width, adjustments }: Prepared): Problem {
  const size = megabytes(file.bytes);
  const cause = `At ${size}, the file is larger than the site takes.`;
  return width && file.mimeType !== 'image/gif' && !adjustments.includes('resized')
    ? new Problem('needs_web_size', `${cause} Import it at web size.`, { size })
    : new Problem('over_site_limit', `${cause} Make it smaller, or ask the site's host to raise the limit.`, { size });
}

/** Only a stated limit is certain. A file over one that was learnt is still tried, since a host may have raised it. */
export function isOverStatedLimit({ abilities }: Connection, { file }: Prepared): boolean {
  return file.bytes > (abilities?.media?.maxUploadBytes ?? Infinity);
}
