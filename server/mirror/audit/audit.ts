import type { Coverage } from '../coverage.ts';
import type { Mirror } from '../mirror.ts';
import { brokenLinks, type Visiting } from './broken-links.ts';
import { filesWithoutUse, missingAlt } from './file-checks.ts';
import { type CheckName, type CheckResult, notMade } from './findings.ts';
import { duplicateTitles, missingField } from './record-checks.ts';

type Check = (mirror: Mirror, coverage: Coverage, visiting: Visiting) => Promise<CheckResult>;

const MAKERS: Record<CheckName, Check> = {
  broken_links: (mirror, { isCurrent }, visiting) => brokenLinks(mirror, isCurrent ? visiting : { visitFor: 0 }),
  missing_alt: missingAlt,
  missing_picture: (mirror) => missingField(mirror, 'picture'),
  missing_excerpt: (mirror) => missingField(mirror, 'excerpt'),
  missing_seo: (mirror) => missingField(mirror, 'seoDescription'),
  duplicate_titles: duplicateTitles,
  unused_files: filesWithoutUse,
};

/** Makes one check on what the mirror holds. The site is asked only where `coverage` is current. */
export async function audit(
  name: CheckName,
  mirror: Mirror,
  coverage: Coverage,
  visiting: Visiting,
): Promise<CheckResult> {
  if (coverage.held === 0 && !coverage.isWhole) return notMade('not_read');
  if (name !== 'duplicate_titles' && mirror.connection.capabilities?.exactReads === false)
    return notMade('no_exact_reading');
  await mirror.records.index.update();
  return MAKERS[name](mirror, coverage, visiting);
}
