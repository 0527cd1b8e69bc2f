import { Problem } from '../common/problem.ts';
import { DAY } from '../common/time.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { SiteDirectory } from '../sites/registry/directory.ts';
import type { Change } from '../writes/model/change.ts';
import type { WritePipeline } from '../writes/pipeline.ts';
import type { Prepared } from './prepare/prepared.ts';

/** Hosts set their limits in whole megabytes, and hardly ever below one. */
const STEP = 2 ** 20;
/** A picture that is shrunk beforehand would never show that the host has raised the limit. */
const SHRUNK_TO_FOR = DAY;

/** The site has taken `taken` bytes, and at `since` refused more than `most`. Neither CMS states its limit. */
type Bounds = { taken: number; most?: number; since: number };

function boundsOf({ preferences }: Connection): Bounds {
  return (preferences.uploadLimit as Bounds | undefined) ?? { taken: 0, since: 0 };
}

export function likelyUploadLimit(connection: Connection): number | undefined {
  return boundsOf(connection).most;
}

export function limitToShrinkTo(connection: Connection): number | undefined {
  const { most, since } = boundsOf(connection);
  return Date.now() - since < SHRUNK_TO_FOR ? most : undefined;
}

export function wasTooLarge({ result }: Change): boolean {
  return result.problem?.code === 'too_large_for_site';
}

export function learnUploadLimit(connection: Connection, change: Change): void {
  const { operation } = change.plan;
  if (operation.kind !== 'upload') return;
  const { bytes } = operation.file;
  const { taken, most = Infinity, since } = boundsOf(connection);
  const learn = (uploadLimit: Bounds): void => connection.setPreferences({ uploadLimit });
  if (change.status === 'applied') {
    if (bytes > Math.min(taken, most))
      learn({ taken: bytes, most: bytes > most ? undefined : boundsOf(connection).most, since });
  } else if (wasTooLarge(change)) {
    learn({ taken: taken < bytes ? taken : 0, most: Math.min(most, bytes - 1), since: Date.now() });
  }
}

/** Learns from every upload as it ends, an agent's too. */
export function watchUploadLimits(writes: WritePipeline, sites: SiteDirectory): void {
  const onTheWay = new Set<number>();
  writes.on('uploading', (changeId) => onTheWay.add(changeId));
  writes.on('progress', () => {
    for (const id of onTheWay) {
      const status = writes.stored.statusOf(id);
      if (status === 'sending') continue;
      onTheWay.delete(id);
      const change = status && writes.stored.change(id);
      if (change) learnUploadLimit(sites.get(change.siteId), change);
    }
  });
}

export function isOverLimit(connection: Connection, { file }: Prepared): boolean {
  return file.bytes > (likelyUploadLimit(connection) ?? Infinity);
}

/** The site has taken a file of as many megabytes. */
export function isLikelyToFit(connection: Connection, prepared: Prepared): boolean {
  const steps = Math.max(1, Math.ceil(boundsOf(connection).taken / STEP));
  return prepared.file.bytes <= steps * STEP && !isOverLimit(connection, prepared);
}

/** Shrinking has not been tried as far as the limit calls for. */
export function canShrink(connection: Connection, prepared: Prepared): boolean {
  return prepared.width !== undefined && prepared.maxUploadBytes !== likelyUploadLimit(connection);
}

/** It was prepared before the refusal that calls for shrinking it. */
export function predatesLimit(connection: Connection, prepared: Prepared): boolean {
  return prepared.file.bytes > (limitToShrinkTo(connection) ?? Infinity) && canShrink(connection, prepared);
}

export function tooLargeForSite({ file, width, cannotShrink }: Prepared): Problem {
  const cause = 'The file is larger than the site takes.';
  return width && file.mimeType !== 'image/gif' && !cannotShrink
    ? new Problem('needs_web_size', `${cause} Import it at web size.`)
    : new Problem('over_site_limit', `${cause} Make it smaller, or ask the site's host to raise the limit.`);
}
