import { breather } from '../../common/pacing/breather.ts';
import { SiteUnavailable } from '../../common/problem.ts';
import type { MediaItem } from '../../sites/contract/media-store.ts';
import type { Coverage } from '../coverage.ts';
import { kindOf } from '../files/files.ts';
import type { Mirror } from '../mirror.ts';
import type { Mention } from '../references/references.ts';
import { unlistedMentions } from '../references/uses.ts';
import { type CheckResult, type Finding, notMade } from './findings.ts';

/** Only a new file is likely to be in somebody's unsaved draft. */
const NEWEST_FILES = 100;
const UNLISTED = 'unlisted mentions';

const findingOf = ({ id, name, url }: MediaItem): Finding => ({ id, title: name, address: url });

/** Pictures in the library, where the site keeps such a text there. */
export async function filesWithoutAlt({ connection, listings }: Mirror): Promise<CheckResult> {
  if (!connection.capabilities?.media?.captionParts.includes('alt')) return notMade('no_such_field');
  const findings: Finding[] = [];
  for await (const item of listings.files())
    if (kindOf(item) === 'image' && !item.alt?.trim()) findings.push(findingOf(item));
  return { findings };
}

/** Pictures in records, and then those in the library. */
export async function missingAlt(mirror: Mirror): Promise<CheckResult> {
  return { findings: [...(await mirror.listings.picturesWithoutAlt()), ...(await filesWithoutAlt(mirror)).findings] };
}

/** The files of which not even a possible use is found. What the mirror cannot see may still use them. */
export async function filesWithoutUse(mirror: Mirror, coverage: Coverage): Promise<CheckResult> {
  const { connection, listings, references, observations, syncs } = mirror;
  if (!connection.capabilities?.media) return notMade('no_library');
  if (!coverage.isWhole) return notMade('not_whole');
  const isFailing = coverage.parts.some(({ problem, isWhole }) => problem && isWhole);
  if (isFailing || syncs.known({}).some(({ entries }) => entries.broken(1).length > 0)) return notMade('part_unread');

  const unlinked: MediaItem[] = [];
  for await (const item of listings.files()) if (references.toFile(item).length === 0) unlinked.push(item);
  if (unlinked.length === 0) return { findings: [] };
  try {
    if (coverage.isCurrent)
      observations.set(UNLISTED, await unlistedMentions(connection, unlinked.slice(0, NEWEST_FILES)));
  } catch (error) {
    if (!(error instanceof SiteUnavailable)) throw error;
  }
  const others = observations.get<Mention[]>(UNLISTED)?.value;
  if (!others) return notMade('needs_site');

  const breathe = breather();
  const findings: Finding[] = [];
  for (const item of unlinked) {
    if (others.length === 0 || references.toFile(item, others).length === 0) findings.push(findingOf(item));
    await breathe();
  }
  return { findings };
}
