import { parse } from 'node:path';
import type { FileUse, MediaItem } from '../media-store.ts';
import type { Panel, SiteRecord } from '../panel.ts';
import type { Catalogue, Resource } from './catalogue.ts';
import { describePanel } from './describe.ts';
import { MAX_SCANNED_RECORDS, holdsAny, searchPanel } from './find.ts';
import { listQuery, toRecord } from './records.ts';
import type { RestApi } from './rest-api.ts';
import { shapeOf } from './shape.ts';

type Uses = { uses: FileUse[]; complete: boolean };

const MAX_USES_PER_PANEL = 100;

async function usesInPanel(api: RestApi, panel: Panel, item: MediaItem): Promise<Uses> {
  const shape = shapeOf(panel);
  const use = ({ id, title }: SiteRecord, field: string): FileUse => ({ panel: shape.name, id, title, field });
  // Every size of a picture is named after the original.
  const { name: stem, ext } = parse(item.name);
  const names = [...new Set([stem, encodeURI(stem)])];
  const addresses = names.flatMap((name) => [`/${name}${ext}`, `/${name}-`]);
  const sized = new RegExp(
    `/(${names.map((name) => RegExp.escape(name)).join('|')})(-\\d+x\\d+|-scaled|-rotated)?\\.|wp-image-${Number(item.id)}\\b`,
  );
  const inGallery = new RegExp(`\\[gallery[^\\]]{0,2000}["',= ]${Number(item.id)}["',\\] ]`);
  const hasFeatured = shape.readFields.includes('featured_media');
  const [{ records, gaps }, featured] = await Promise.all([
    searchPanel(api, panel, [...addresses, `wp-image-${item.id}`, '[gallery'], MAX_USES_PER_PANEL),
    hasFeatured ? api.all(shape.route, listQuery(shape, ['title', 'featured_media']), MAX_SCANNED_RECORDS) : undefined,
  ]);
  const inText = records.flatMap((record) =>
    Object.entries(record.values)
      .filter(([, value]) =>
        typeof value === 'string' ? sized.test(value) || inGallery.test(value) : holdsAny(value, addresses),
      )
      .map(([field]) => use(record, field)),
  );
  const asFeatured = (featured?.items ?? [])
    .filter(({ featured_media }) => featured_media === item.id)
    .map((post) => use(toRecord(panel, post), 'featured_media'));
  return { uses: [...asFeatured, ...inText], complete: gaps.length === 0 && featured?.complete !== false };
}

export async function findUses(api: RestApi, site: Catalogue, item: MediaItem): Promise<Uses> {
  const inResource = async (resource: Resource): Promise<Uses> =>
    usesInPanel(api, { address: { panel: resource.name }, schema: await describePanel(api, resource, site) }, item);
  const [index, ...found] = await Promise.all([
    api.get('/', { _fields: 'site_logo,site_icon' }),
    ...site.resources.filter(({ family }) => ['post', 'widget', 'template'].includes(family)).map(inResource),
  ]);
  const asEmblem = ['site_logo', 'site_icon']
    .filter((field) => Number(index[field]) === item.id)
    .map((field) => ({ panel: 'settings', id: field, title: site.title, field }));
  return {
    uses: [...asEmblem, ...found.flatMap(({ uses }) => uses)],
    complete: found.every(({ complete }) => complete),
  };
}
