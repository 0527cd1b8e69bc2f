import { z } from 'zod';
import { SECOND } from '../../common/time.ts';
import { audit } from '../../mirror/audit/audit.ts';
import { CHECKS, type CheckName, type CheckResult } from '../../mirror/audit/findings.ts';
import type { Mirror } from '../../mirror/mirror.ts';
import { EVERYTHING } from '../../mirror/sync/site-sync.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Sighting } from '../../tools/text/finding.ts';
import { id, procedure, router } from '../trpc.ts';

const VISIT_FOR = 5 * SECOND;

const ofSite = z.object({ siteId: id });
const limit = z.int().min(1);

type Found = Sighting & { id: RecordId; title: string; link?: string };

function auditCopy(mirror: Mirror, check: CheckName): Promise<CheckResult> {
  return audit(check, mirror, { ...mirror.coverage(EVERYTHING), isCurrent: false }, { visitFor: 0 });
}

/** The Content screen. Only `refresh` asks the site, so all else is as quick with the site down. */
export const contentRouter = router({
  /** Catches up, and asks the site what the audit needs. Links that were tried before `notBefore` are tried again. */
  refresh: procedure
    .input(ofSite.extend({ notBefore: z.number().optional() }))
    .query(({ ctx: { core }, input: { siteId, notBefore }, signal }) =>
      core.mirrors.ask(siteId, { ...EVERYTHING, signal }, async (mirror, coverage) => {
        const visiting = { visitFor: VISIT_FOR, notBefore, signal };
        const { isUnfinished = false } = await audit('broken_links', mirror, coverage, visiting);
        await audit('unused_files', mirror, coverage, visiting);
        return { isUnfinished: isUnfinished || (coverage.isCurrent && !coverage.isWhole) };
      }),
    ),

  status: procedure.input(ofSite).query(({ ctx: { core }, input }) => {
    const mirror = core.mirrors.of(input.siteId);
    const { held, total, isWhole, asOf, problem } = mirror.status();
    return { held, total, isWhole, asOf, problem, isExact: mirror.connection.capabilities?.exactReads !== false };
  }),

  /** Up to `limit` records of each panel. */
  search: procedure
    .input(ofSite.extend({ text: z.string().trim().min(1).max(200), panel: z.string().optional(), limit }))
    .query(async ({ ctx: { core }, input, signal }) => {
      const { looseFinder, sightingIn } = await import('../../tools/text/finding.ts');
      const finder = looseFinder(input.text);
      const { records } = core.mirrors.of(input.siteId);
      const groups: { panel: string; found: Found[]; hasMore: boolean }[] = [];
      for await (const { panel, matches } of records.withText(input.text, input.panel ? [input.panel] : undefined)) {
        const found: Found[] = [];
        for await (const record of matches) {
          const sighting = sightingIn({ panel, record }, finder);
          if (sighting) found.push({ ...sighting, id: record.id, title: record.title, link: record.link });
          if (found.length > input.limit || signal?.aborted) break;
        }
        if (found.length > 0)
          groups.push({
            panel: panel.address.panel,
            found: found.slice(0, input.limit),
            hasMore: found.length > input.limit,
          });
      }
      return groups;
    }),

  counts: procedure.input(ofSite).query(async ({ ctx: { core }, input }) => {
    const counts = [];
    for (const check of CHECKS) {
      const { findings, ...result } = await auditCopy(core.mirrors.of(input.siteId), check);
      counts.push({ check, count: findings.length, ...result });
    }
    return counts;
  }),

  findings: procedure.input(ofSite.extend({ check: z.enum(CHECKS), limit })).query(async ({ ctx: { core }, input }) => {
    const mirror = core.mirrors.of(input.siteId);
    const { findings, ...result } = await auditCopy(mirror, input.check);
    const shown = findings.slice(0, input.limit).map((finding) => ({
      ...finding,
      link: finding.panel ? mirror.records.get(finding.panel, finding.id)?.record.link : finding.address,
    }));
    return { ...result, count: findings.length, findings: shown };
  }),
});
