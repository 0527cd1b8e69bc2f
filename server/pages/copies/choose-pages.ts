import { asText } from '../../common/json.ts';
import { unlessProblem } from '../../common/problem.ts';
import { placeOf } from '../../mirror/references/addresses.ts';
import type { Fields, Panel, SiteRecord } from '../../sites/contract/panel.ts';
import { fieldsOf, sameValue } from '../../sites/contract/values.ts';
import type { Change } from '../../writes/model/change.ts';
import { idsIn, isPlaceholder } from '../../writes/model/placeholders.ts';
import { draw, type FetchedPage } from '../drawing/draw.ts';
import type { PageServices } from '../parts.ts';
import { pageClosed, type PublicSite } from '../public-site.ts';
import { isPublished, kindsIn, layoutFieldOf } from '../record-page.ts';
import { type Copy, sidesOf, subjectOf } from './copy.ts';

const LENDERS_TRIED = 3;

/** A connection that cannot read whole records still has their titles. */
const readingOf = ({ cells, values }: SiteRecord): Fields => ({ ...cells, ...values });

function pictureFields({ schema }: Panel): string[] {
  return [...fieldsOf(schema).values()].flatMap(({ name, type }) =>
    name === schema.pageFields?.picture || type === 'gallery' ? name : [],
  );
}

/** What a page must show already for the like to be drawn: pictures in their places, and kinds of block. */
function featuresOf(panel: Panel, values: Fields): Set<string> {
  return kindsIn(values).union(new Set(pictureFields(panel).filter((name) => idsIn(values[name]).some(Boolean))));
}

/** The published records that have most of `features`, and then most else in common with `values`. */
async function likeliest(site: PublicSite, panel: Panel, values: Fields, features: Set<string>): Promise<SiteRecord[]> {
  const pageFields = panel.schema.pageFields ?? {};
  const { title = '', body = '' } = pageFields;
  const choices = [...fieldsOf(panel.schema).values()].filter(
    ({ role, references }) => role === 'choice' || references,
  );
  const isHebrew = (one: Fields): boolean => /\p{Script=Hebrew}/u.test(asText(one[title]));
  const likeness = (other: Fields): number =>
    100 * Number(isHebrew(other) === isHebrew(values)) +
    100 * Number(sameValue(other.template, values.template)) +
    20 *
      featuresOf(panel, other)
        .intersection(features)
        .intersection(new Set(pictureFields(panel))).size +
    5 * featuresOf(panel, other).intersection(features).size +
    choices.filter((field) => sameValue(other[field.name], values[field.name], field)).length;
  const isHome = ({ link }: SiteRecord): boolean =>
    !!link && placeOf(link)?.path === placeOf(site.connection.url)?.path;
  const layout = layoutFieldOf(values);
  return (await site.recordsOf(panel))
    .filter((record) => !record.trashed && !isHome(record) && isPublished(pageFields, record.values))
    .filter((record) => layoutFieldOf(record.values) === layout && (layout || record.values[body] !== ''))
    .map((record) => ({ record, score: likeness(readingOf(record)) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, LENDERS_TRIED)
    .map(({ record }) => record);
}

/** Nothing where visitors have no such page. */
async function fetchPage(site: PublicSite, panel: Panel, record: SiteRecord): Promise<FetchedPage | undefined> {
  const address = await site.addressOf(panel, record);
  const visit = address === undefined ? undefined : await site.page(address);
  if (!visit || visit.status === 404 || visit.status === 410) return undefined;
  if (visit.status !== 200) throw pageClosed(visit);
  return visit.html ? { address: visit.address, html: visit.html, values: readingOf(record) } : undefined;
}

/** Has the mirror hold the files that these values show. */
async function learnPictures(services: PageServices, site: PublicSite, panel: Panel, sets: Fields[]): Promise<void> {
  const { files } = services.mirrors.of(site.connection.id);
  const inLayout = (values: Fields): number[] =>
    [...JSON.stringify(values[layoutFieldOf(values) ?? ''] ?? '').matchAll(/"id\\?":(\d+)/g)].map(([, id]) =>
      Number(id),
    );
  const ids = sets.flatMap((values) => [
    ...pictureFields(panel).flatMap((name) => idsIn(values[name])),
    ...inLayout(values),
  ]);
  const unknown = [...new Set(ids.map(Number))].filter((id) => id > 0 && !files.get(id));
  if (unknown.length > 0) files.keep(await site.connection.use((open) => open.media.read(unknown)));
}

/** The record's own page, or else one that it can borrow. Nothing, where its panel has no public page to be found. */
export async function choosePages(
  services: PageServices,
  site: PublicSite,
  change: Change,
): Promise<Omit<Copy, 'files'> | undefined> {
  const { operation } = change.plan;
  if (!('address' in operation)) return undefined;
  const panel = await site.connection.open(operation.address);
  const { schema } = panel;
  const named = 'id' in operation ? operation.id : undefined;
  const id = isPlaceholder(named) ? services.writes.makerOf(named)?.result.id : named;
  const record = id !== undefined ? (await site.connection.read(panel, [id])).get(String(id)) : undefined;
  const values = record && readingOf(record);
  const { before, after } = sidesOf(services, change, values);
  const features = featuresOf(panel, after);
  const isPublic = record && !record.trashed && isPublished(schema.pageFields ?? {}, record.values);
  const own = isPublic ? await fetchPage(site, panel, record) : undefined;

  async function copyOn(page: FetchedPage, lender?: string): Promise<Omit<Copy, 'files'>> {
    const lacking = features.difference(
      featuresOf(panel, page.values).intersection(featuresOf(panel, before ?? after)),
    );
    const [other] = lacking.size > 0 && schema.pageFields ? await likeliest(site, panel, after, lacking) : [];
    const helps = other && !featuresOf(panel, other.values).isDisjointFrom(lacking);
    const model = helps ? await fetchPage(site, panel, other).catch(unlessProblem) : undefined;
    await learnPictures(services, site, panel, [page.values, before ?? {}, after, model?.values ?? {}]);
    return { schema, values, page, lender, model };
  }

  if (own) return copyOn(own);
  for (const lender of schema.pageFields ? await likeliest(site, panel, after, features) : []) {
    const lent = await fetchPage(site, panel, lender);
    const copy = lent && (await copyOn(lent, lender.title));
    if (copy && draw(subjectOf(services, change, copy))) return copy;
  }
  return undefined;
}
