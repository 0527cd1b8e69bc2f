import { breather } from '../../common/pacing/breather.ts';
import { Problem } from '../../common/problem.ts';
import { HOUR, MINUTE } from '../../common/time.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import { type Verdict, Visitor } from '../../sites/http/visitor.ts';
import type { Mirror } from '../mirror.ts';
import { originalPath, placeOf } from '../references/addresses.ts';
import type { Mention } from '../references/references.ts';
import { type CheckResult, type Finding, notMade } from './findings.ts';

const LANES = 2;
/** Each visit builds a page, so an answer is believed for a while; a broken link is the likeliest to be mended. */
const BELIEVED_FOR: Record<Verdict, number> = { opens: HOUR, unclear: 5 * MINUTE, missing: MINUTE };
const TELLS = 'tells missing pages';

export interface Visiting {
  /** How long the site may be asked, in milliseconds. Nothing, while it is down. */
  visitFor: number;
  /** Answers from before this time are asked for again. */
  notBefore?: number;
  signal?: AbortSignal;
}

/** The paths of published records and of files, which need no visit. */
async function knownPaths({ records, listings }: Mirror): Promise<Set<string>> {
  const headings = Map.groupBy(await listings.headings(), ({ panel }) => panel);
  const paths = new Set(['']);
  for (const { address, schema } of records.panels()) {
    const { published } = schema.pageFields ?? {};
    if (!published) continue;
    const pathOf = new Map(headings.get(address.panel)?.map(({ id, path }) => [id, path]));
    for await (const { ids, columns } of records.briefs.of(address.panel, [[published.field, 'kept']]))
      for (const [at, id] of ids.entries()) if (columns[0]![at] === published.value) paths.add(pathOf.get(id) ?? '');
  }
  for await (const { url } of listings.files()) if (url) paths.add(originalPath(placeOf(url)?.path ?? ''));
  return paths;
}

/** Where a click leads. Undefined for a phone number in an address field, a placeholder, or a page that is not known. */
function destinationOf({ records, connection }: Mirror, { panel, id, field, detail }: Mention): URL | undefined {
  if (/[[{]|%%/.test(detail)) return undefined;
  if (/^(https?:)?\//i.test(detail)) return URL.parse(detail, connection.url) ?? undefined;
  const schema = records.panels().find(({ address }) => address.panel === panel)?.schema;
  const isInPage = schema?.pageFields?.published && fieldsOf(schema).get(field)?.type === 'html';
  const page = isInPage ? records.get(panel, id)?.record.link : undefined;
  return (page && URL.parse(detail, page)) || undefined;
}

/** Answers whether there was time for all. */
async function visitAll({ connection, observations }: Mirror, targets: string[], visiting: Visiting): Promise<boolean> {
  const endsAt = performance.now() + visiting.visitFor;
  const visitor = new Visitor(connection.url);
  const waiting = targets.toReversed();
  const lane = async (): Promise<void> => {
    for (let target; performance.now() < endsAt && !visiting.signal?.aborted && (target = waiting.pop());) {
      try {
        observations.set(target, await visitor.visit(target));
      } catch (error) {
        // Or one page that hangs would stand first in line for ever.
        observations.set(target, 'unclear');
        throw error;
      }
    }
  };
  try {
    const tells = await visitor.tellsMissingPages();
    observations.set(TELLS, tells);
    if (tells) await Promise.all(Array.from({ length: LANES }, lane));
    return !tells || waiting.length === 0;
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // The rest stay unchecked, and a site that is struggling is not asked again at once.
    waiting.length = 0;
    return true;
  } finally {
    await visitor.close();
  }
}

/** A link is broken only if the site itself told a visitor so: archives, feeds and redirects are in no panel. */
export async function brokenLinks(mirror: Mirror, visiting: Visiting): Promise<CheckResult> {
  const { references, observations } = mirror;
  const breathe = breather();
  const known = await knownPaths(mirror);
  const byTarget = new Map<string, Finding[]>();
  for (const link of references.links()) {
    await breathe();
    const { panel, id, title, field, detail: address, path } = link;
    const url = known.has(originalPath(path)) ? undefined : destinationOf(mirror, link);
    if (!url) continue;
    const target = url.pathname + url.search;
    if (!byTarget.has(target)) byTarget.set(target, []);
    byTarget.get(target)!.push({ panel, id, title, field, address });
  }
  if (byTarget.size === 0) return { findings: [] };

  const due: { target: string; at: number }[] = [];
  for (const target of byTarget.keys()) {
    const { value = 'unclear', at = 0 } = observations.get<Verdict>(target) ?? {};
    if (at < Math.max(Date.now() - BELIEVED_FOR[value], visiting.notBefore ?? 0)) due.push({ target, at });
    await breathe();
  }
  const oldestFirst = due.sort((a, b) => a.at - b.at).map(({ target }) => target);
  const hadTime = due.length === 0 || visiting.visitFor === 0 || (await visitAll(mirror, oldestFirst, visiting));
  const tells = observations.get<boolean>(TELLS);
  if (!tells?.value) return notMade(tells ? 'no_not_found' : 'needs_site');

  const result = { findings: [] as Finding[], unchecked: 0, isUnfinished: false };
  for (const [target, links] of byTarget) {
    const verdict = observations.get<Verdict>(target)?.value;
    if (verdict === 'missing') for (const link of links) result.findings.push(link);
    else if (verdict !== 'opens') result.unchecked += links.length;
    result.isUnfinished ||= !verdict && !hadTime;
    await breathe();
  }
  return result;
}
