import { randomBytes } from 'node:crypto';
import { placeOf } from '../../mirror/references/addresses.ts';
import type { Change } from '../../writes/model/change.ts';
import type { PageServices } from '../parts.ts';
import { pictureOf } from '../pictures.ts';
import { pageClosed, type PageVisit, type PublicSite } from '../public-site.ts';
import { isPublished, layoutFieldOf } from '../record-page.ts';
import type { Cause, Sighting } from './sightings.ts';
import { isOnPage, type Signs, signsOf } from './signs.ts';

/** Throws for an answer that tells nothing of the page, such as a firewall's. */
async function visit(site: PublicSite, address: string): Promise<PageVisit> {
  const answer = await site.page(address);
  if (![200, 404, 410].includes(answer.status)) throw pageClosed(answer);
  return answer;
}

/** An address that no cache has met. */
function pastCaches(address: string): string {
  const url = new URL(address);
  url.searchParams.set('paneldesk', randomBytes(4).toString('hex'));
  return url.href;
}

/** For a record that should have left the site. */
async function lookForAbsence(site: PublicSite, address: string): Promise<Sighting> {
  const opens = ({ status, address: reached }: PageVisit): boolean =>
    status === 200 && placeOf(reached)?.path === placeOf(address)?.path;
  return { address, cause: opens(await visit(site, address)) ? 'cache' : null };
}

/**
 * For a menu, a footer or a setting, which has no page of its own. The home page may lack it for many reasons, so only
 * a cache that is caught out counts against it.
 */
async function lookAtHome(site: PublicSite, signs: Signs[]): Promise<Sighting | undefined> {
  const address = `${site.connection.url}/`;
  const plain = await visit(site, address);
  if (isOnPage(signs, plain)) return { address, cause: null };
  const direct = await visit(site, pastCaches(address));
  // However short a word is, it tells if the same page has it only when no cache answers.
  const isHeldBack = isOnPage(signs, direct, 1) && !isOnPage(signs, plain, 1);
  return isHeldBack ? { address, cause: 'cache' } : undefined;
}

/** Looks at an applied change as a visitor would. Nothing, where there is nothing to see. Throws where the site does not answer. */
export async function lookFor(services: PageServices, site: PublicSite, change: Change): Promise<Sighting | undefined> {
  const { plan, result, siteId } = change;
  const { operation } = plan;
  const id = result.id ?? ('id' in operation ? operation.id : undefined);
  if (!('address' in operation) || id === undefined) return undefined;
  const panel = await site.connection.open(operation.address);
  const { pageFields } = panel.schema;
  const record = site.connection.copies.find(panel, id)?.record;
  const after = { ...plan.after, ...result.after };
  const present = { ...after, ...record?.values };
  const earlier = { ...plan.before, ...result.before };
  const wasPublic =
    operation.kind !== 'insert' && !plan.inTrash && isPublished(pageFields ?? {}, { ...present, ...earlier });
  const isPublic = record !== undefined && !record.trashed && isPublished(pageFields ?? {}, present);
  const setsStatus = pageFields?.published !== undefined && pageFields.published.field in after;
  const withdraws = operation.kind === 'delete' || (setsStatus && !isPublished(pageFields, after));
  if (!isPublic) {
    const old =
      pageFields && wasPublic && withdraws && (await site.addressOf(panel, { id, link: plan.link, values: earlier }));
    return old ? lookForAbsence(site, old) : undefined;
  }
  if (withdraws) return undefined;

  const nameOf = (file: Parameters<typeof pictureOf>[2]): string | undefined => pictureOf(services, siteId, file)?.name;
  const sides = wasPublic ? { before: earlier, after, present } : { before: {}, after: present, present };
  const signs = signsOf(panel.schema, sides, nameOf);
  const hasMoved = plan.link !== undefined && plan.link !== (result.link ?? plan.link);
  if (!plan.hasPage) return signs.length > 0 ? lookAtHome(site, signs) : undefined;
  const address = signs.length > 0 || hasMoved ? await site.addressOf(panel, record) : undefined;
  if (address === undefined) return undefined;
  const shows = (answer: PageVisit): boolean | undefined => {
    // Only where the site says that it is published is a missing page a fault.
    if (answer.status !== 200)
      return pageFields?.published && pageFields.published.field in present ? false : undefined;
    return answer.html ? (isOnPage(signs, answer) ?? (hasMoved || undefined)) : undefined;
  };

  const plain = await visit(site, address);
  if (shows(plain)) return { address, cause: null };
  if (plain.status !== 200 && !pageFields) return lookAtHome(site, signs);
  const direct = await visit(site, pastCaches(address));
  if (shows(direct)) return shows(await visit(site, address)) ? { address, cause: null } : { address, cause: 'cache' };
  if (shows(plain) === undefined) return undefined;
  const likeliest: Cause = direct.isFromCache ? 'cache' : layoutFieldOf(present) ? 'builder' : 'not_shown';
  return { address, cause: plain.status === 200 ? likeliest : 'not_found' };
}
