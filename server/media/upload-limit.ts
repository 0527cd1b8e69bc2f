import PQueue from 'p-queue';
import { Problem } from '../common/problem.ts';
import { DAY, HOUR } from '../common/time.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { megabytes } from './prepare/faults.ts';
import type { Prepared } from './prepare/prepared.ts';

/** Hosts set their limits in whole megabytes, and hardly ever below one. */
const STEP = 2 ** 20;
/** A limit may count the rest of the form too. */
const FORM_BYTES = 16_384;
/** Asking costs as much as uploading, so a larger file is simply tried. */
const MAX_ASKED_STEPS = 32;
/** A host may change its limit. */
const ASKED_AGAIN_AFTER = 7 * DAY;
/** A firewall may object to the question, and ban whoever keeps asking. */
const LEFT_ALONE_FOR = HOUR;

/** The site takes `taken` bytes, and no more than `most`. Neither WordPress nor WIZZO states its limit. */
type Bounds = { taken: number; most?: number; since: number };

const askings = new WeakMap<Connection, { turns: PQueue; unansweredAt: number }>();

function boundsOf({ preferences }: Connection): Bounds {
  return (preferences.uploadLimit as Bounds | undefined) ?? { taken: 0, since: 0 };
}

/** A file over it is still tried, since the host may have raised the limit. */
export function likelyUploadLimit(connection: Connection): number | undefined {
  return boundsOf(connection).most;
}

export function learnUploadLimit(connection: Connection, bytes: number, outcome: 'taken' | 'refused'): void {
  const { taken, most = Infinity } = boundsOf(connection);
  const since = Date.now();
  if (outcome === 'refused' && bytes <= most)
    connection.setPreferences({ uploadLimit: { taken: taken < bytes ? taken : 0, most: bytes - 1, since } });
  if (outcome === 'taken' && bytes > most) connection.setPreferences({ uploadLimit: { taken: bytes, since } });
}

/** Halves the range, from the size that is wanted down, until the site takes it or its limit is found. False if it does not tell. */
async function narrow(connection: Connection, wanted: number, signal: AbortSignal): Promise<boolean> {
  const sizeOf = (steps: number): number => steps * STEP - FORM_BYTES;
  const stepsOf = (bytes: number): number => (bytes + FORM_BYTES) / STEP;
  const bounds = boundsOf(connection);
  const { taken = 0, most = Infinity } = Date.now() - bounds.since < ASKED_AGAIN_AFTER ? bounds : {};
  if (Math.min(wanted, most) <= Math.max(taken, sizeOf(1))) return true;
  const top = Math.min(Math.ceil(stepsOf(wanted)), Math.floor(stepsOf(most)), MAX_ASKED_STEPS);
  let [fits, fails] = [Math.floor(stepsOf(taken)), top + 1];
  if (fits >= top) return true;
  for (let steps = top; fails - fits > 1; steps = (fits + fails) >> 1) {
    const isTaken = await connection.site.media.takesSize?.(sizeOf(steps));
    if (isTaken === undefined || signal.aborted) return isTaken !== undefined;
    [fits, fails] = isTaken ? [steps, fails] : [fits, steps];
  }
  // A site that refuses even the least may be refusing the question rather than the size.
  if (fits === 0) return false;
  const found = sizeOf(fits);
  const limit = fails <= top || sizeOf(fails) > most ? found : most;
  connection.setPreferences({
    uploadLimit: { taken: found, most: limit < Infinity ? limit : undefined, since: Date.now() },
  });
  return true;
}

/** Finds out whether these pictures fit, where the site can be asked without storing anything. */
export function askUploadLimit(connection: Connection, files: Prepared[], signal: AbortSignal): Promise<void> {
  const largest = Math.max(0, ...files.filter(({ width }) => width).map(({ file }) => file.bytes));
  const asking = askings.get(connection) ?? { turns: new PQueue({ concurrency: 1 }), unansweredAt: 0 };
  askings.set(connection, asking);
  return asking.turns.add(async () => {
    if (Date.now() - asking.unansweredAt < LEFT_ALONE_FOR) return;
    if (!(await narrow(connection, largest, signal))) asking.unansweredAt = Date.now();
  });
}

export function isOverLimit(connection: Connection, { file }: Prepared): boolean {
  return file.bytes > (likelyUploadLimit(connection) ?? Infinity);
}

/** It was prepared before the limit was known, so shrinking has not been tried as far as it goes. */
export function predatesLimit(connection: Connection, prepared: Prepared): boolean {
  return isOverLimit(connection, prepared) && prepared.maxUploadBytes !== likelyUploadLimit(connection);
}

export function tooLargeForSite({ file, width, adjustments }: Prepared): Problem {
  const size = megabytes(file.bytes);
  const cause = `At ${size}, the file is larger than the site takes.`;
  return width && file.mimeType !== 'image/gif' && !adjustments.includes('resized')
    ? new Problem('needs_web_size', `${cause} Import it at web size.`, { size })
    : new Problem('over_site_limit', `${cause} Make it smaller, or ask the site's host to raise the limit.`, { size });
}
