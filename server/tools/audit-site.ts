import { z } from 'zod';
import { allowsTool } from '../agents/agent.ts';
import { SECOND } from '../common/time.ts';
import { audit } from '../mirror/audit/audit.ts';
import { CHECKS, type CheckName, type CheckResult, OBSTACLES } from '../mirror/audit/findings.ts';
import { freshnessOf } from '../mirror/coverage.ts';
import { EVERYTHING } from '../mirror/sync/site-sync.ts';
import { count, listOf } from './inputs.ts';
import { defineTool } from './tool.ts';

/** Shared among the checks that are asked for. */
const FINDINGS_A_PAGE = 140;
const LONGEST_TEXT = 300;
const VISIT_FOR = 10 * SECOND;

/** A finding tells no more than these tools would. */
const NEEDED_TOOLS: Record<CheckName, string[]> = {
  broken_links: ['get_record'],
  missing_alt: ['get_record', 'search_media'],
  missing_picture: ['get_record'],
  missing_excerpt: ['get_record'],
  missing_seo: ['get_record'],
  duplicate_titles: ['list_rows'],
  unused_files: ['search_media'],
};

const cut = (text: string): string => text.slice(0, LONGEST_TEXT).toWellFormed();

function pageOf(result: CheckResult, page: number, perPage: number): object {
  const { findings, obstacle, panels, unchecked, isUnfinished } = result;
  if (obstacle) return { not_checked: OBSTACLES[obstacle] };
  return {
    count: findings.length,
    panels,
    unchecked: unchecked || undefined,
    note: isUnfinished ? 'There was no time to try every link. Call again to go on.' : undefined,
    findings: findings.slice((page - 1) * perPage, page * perPage).map(({ panel, id, title, field, address }) => ({
      ...(panel ? { panel, id, title: cut(title), field } : { storage_id: id, name: cut(title) }),
      address: address && cut(address),
    })),
    has_more: findings.length > page * perPage,
  };
}

export const auditSite = defineTool({
  name: 'audit_site',
  description: 'Counts and lists faults on the whole site. Fewer checks give longer pages.',
  effect: 'read',
  input: z.strictObject({ checks: listOf(z.array(z.enum(CHECKS))).optional(), pgnm: count(1, 100_000).optional() }),
  run({ checks: asked, pgnm: page = 1 }, { services, connection, agent, signal }) {
    const names = asked?.length ? [...new Set(asked)] : CHECKS;
    const perPage = Math.floor(FINDINGS_A_PAGE / names.length);
    return services.mirrors.ask(connection.id, { ...EVERYTHING, signal }, async (mirror, coverage) => {
      const checks: Record<string, object> = {};
      for (const name of names) {
        const lacking = NEEDED_TOOLS[name].filter((tool) => !allowsTool(agent, tool));
        if (lacking.length > 0) {
          checks[name] = { not_checked: `This needs ${lacking.join(' and ')}, which the admin has not allowed you.` };
          continue;
        }
        // Later pages ask the site nothing, so that they continue the first one's list.
        const result = await audit(name, mirror, coverage, { visitFor: page === 1 ? VISIT_FOR : 0, signal });
        checks[name] = pageOf(result, page, perPage);
        if (name === 'unused_files' && result.findings.length > 0) {
          const note =
            "No use of these was found, which is not to say that they are unused: the site's own templates and code, and whatever is listed under unseen, may use them.";
          checks[name] = { ...checks[name], note };
        }
      }
      const unseen = [...coverage.unseen, ...(names.includes('unused_files') ? mirror.references.untold() : [])];
      return {
        checks,
        paging: { page, per_page: perPage },
        unseen: unseen.length > 0 ? unseen : undefined,
        ...freshnessOf(coverage),
      };
    });
  },
});
