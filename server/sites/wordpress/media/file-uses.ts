import { parse } from 'node:path';
import { gathering } from '../../../common/gather.ts';
import type { Json } from '../../../common/json.ts';
import type { FileUse, MediaItem, MediaStore } from '../../contract/media-store.ts';
import type { Panel, RecordId, SiteRecord } from '../../contract/panel.ts';
import { holdsAny, searchPanel } from '../find.ts';
import { toRecord } from '../records.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { type Catalogue, type Resource, shapeOf } from '../schema/shape.ts';
import { describePanel } from '../schema/describe.ts';

/** How a file shows in text: what to search the site for, and whether a value really names it. */
type Traces = { id: RecordId; spellings: string[]; isIn(value: Json | undefined): boolean };
type PanelSearch = { usesOf(file: Traces): FileUse[]; complete: boolean };

const MAX_USES_PER_PANEL = 100;
const FILES_AT_ONCE = 50;

function tracesOf({ id, name: fileName }: MediaItem): Traces {
  // Every size of a picture is named after the original.
  const { name: stem, ext } = parse(fileName);
  const names = [...new Set([stem, encodeURI(stem)])];
  const addresses = names.flatMap((name) => [`/${name}${ext}`, `/${name}-`]);
  const sized = new RegExp(
    `/(${names.map((name) => RegExp.escape(name)).join('|')})(-\\d+x\\d+|-scaled|-rotated)?\\.|wp-image-${Number(id)}\\b`,
  );
  const inGallery = new RegExp(`\\[gallery[^\\]]{0,2000}["',= ]${Number(id)}["',\\] ]`);
  return {
    id,
    spellings: [...addresses, `wp-image-${id}`, '[gallery'],
    isIn: (value) =>
      typeof value === 'string' ? sized.test(value) || inGallery.test(value) : holdsAny(value, addresses),
  };
}

async function searchForFiles(api: RestApi, panel: Panel, files: Traces[]): Promise<PanelSearch> {
  const shape = shapeOf(panel);
  const use = ({ id, title }: SiteRecord, field: string): FileUse => ({ panel: shape.name, id, title, field });
  const spellings = [...new Set(files.flatMap((file) => file.spellings))];
  const featured = shape.readFields.includes('featured_media') ? ['title', 'featured_media'] : [];
  const { records, gaps, scanned } = await searchPanel(
    api,
    panel,
    spellings,
    MAX_USES_PER_PANEL * files.length,
    featured,
  );
  return {
    complete: gaps.length === 0,
    usesOf: (file) => [
      ...scanned
        .filter(({ featured_media }) => featured_media === file.id)
        .map((post) => use(toRecord(panel, post), 'featured_media')),
      ...records.flatMap((record) =>
        Object.keys(record.values)
          .filter((field) => file.isIn(record.values[field]))
          .map((field) => use(record, field)),
      ),
    ],
  };
}

/** Files that are asked about together, as when an import is undone, share one search of the site. */
export function usesFinder(
  api: RestApi,
  catalogue: () => Promise<Catalogue>,
  read: MediaStore['read'],
): MediaStore['findUses'] {
  const panels = new WeakMap<Resource, Panel>();
  async function open(resource: Resource, site: Catalogue): Promise<Panel> {
    if (!panels.has(resource))
      panels.set(resource, { address: { panel: resource.name }, schema: await describePanel(api, resource, site) });
    return panels.get(resource)!;
  }

  return gathering({ lanes: 1, size: FILES_AT_ONCE }, async (ids: RecordId[]) => {
    const [items, site] = await Promise.all([read(ids), catalogue()]);
    const files = items.map(tracesOf);
    const searched = site.resources.filter(
      ({ adapter }) => items.length > 0 && ['post', 'widget', 'template'].includes(adapter),
    );
    const [index, ...searches] = await Promise.all([
      api.get('/', { _fields: 'site_logo,site_icon' }),
      ...searched.map(async (resource) => searchForFiles(api, await open(resource, site), files)),
    ]);
    return ids.map((id) => {
      const file = files.find((one) => one.id === Number(id));
      if (!file) return { uses: [], complete: true };
      const asEmblem = ['site_logo', 'site_icon']
        .filter((field) => Number(index[field]) === file.id)
        .map((field) => ({ panel: 'settings', id: field, title: site.title, field }));
      return {
        uses: [...asEmblem, ...searches.flatMap((search) => search.usesOf(file))],
        complete: searches.every(({ complete }) => complete),
      };
    });
  });
}
