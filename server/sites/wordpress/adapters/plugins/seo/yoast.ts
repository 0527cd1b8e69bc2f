import { asList, asObject, asText, isObject, type JsonObject } from '../../../../../common/json.ts';
import type { SiteRecord } from '../../../../contract/panel.ts';
import { MAX_PER_PAGE, type RestApi } from '../../../rest/rest-api.ts';
import { type Catalogue, shapeOf } from '../../../schema/shape.ts';
import type { Adapter } from '../../adapter.ts';
import { needsAdmin, outOfReach } from '../unreachable.ts';
import { readEach } from './read-each.ts';
import {
  addSeoFields,
  areInMeta,
  forecastSeo,
  isSearchedFor,
  PARTS,
  type SeoKeys,
  seoPluginOf,
  writeByRoute,
  YOAST,
} from './fields.ts';

const NAME = 'Yoast SEO';
const BULK_EDITOR = `/${YOAST.namespace}/bulk_editor`;
const BULK_KEYS: SeoKeys = { title: 'seo_title', description: 'meta_description', keyphrase: 'focus_keyphrase' };
const MANAGES = 'wpseo_manage_options';
/** Up to this many records, a request each is no more than finding them in the list. */
const FEW = 3;

async function hasBulkEditor(api: RestApi): Promise<boolean> {
  return 'endpoints' in (await api.get(`${BULK_EDITOR}/update_search`, { _method: 'OPTIONS' }));
}

const mayUseBulkEditor = async (api: RestApi, site: Catalogue): Promise<boolean> =>
  site.can(MANAGES) && hasBulkEditor(api);

function fill({ values }: SiteRecord, source: JsonObject, keys: SeoKeys): void {
  for (const part of PARTS) values[`seo.${part}`] = asText(source[keys[part]]);
}

/** Any login that may edit a post may look up its custom fields. */
async function readAlone(api: RestApi, record: SiteRecord): Promise<void> {
  const stored: JsonObject = {};
  // An answer holds 25 fields at most, and Yoast's add-ons keep more than that.
  for (const query of ['_yoast_wpseo_', ...Object.values(YOAST.keys)]) {
    const { meta } = await api.get(`/${YOAST.namespace}/meta/search`, { post_id: record.id, query });
    if (!Array.isArray(meta)) return;
    for (const { key, value } of meta.map(asObject)) stored[asText(key)] = value;
    if (query === '_yoast_wpseo_' && meta.length < 25) break;
  }
  fill(record, stored, YOAST.keys);
}

/** The list goes by falling ids, and takes none to look for, so its pages are halved. It lacks protected and trashed posts. */
async function readListed(api: RestApi, type: string, records: SiteRecord[], first = 1, last?: number): Promise<void> {
  if (records.length <= 1 || (last !== undefined && first > last)) return;
  const page = last === undefined ? first : Math.floor((first + last) / 2);
  const answer = await api.get(`${BULK_EDITOR}/posts`, { content_type: type, per_page: MAX_PER_PAGE, page });
  const rows = asList(answer.posts).filter(isObject);
  if (rows.length === 0) return;
  for (const record of records) {
    const row = rows.find(({ id, editable }) => id === record.id && editable);
    if (row) fill(record, row, BULK_KEYS);
  }
  const [newer, older] = [
    records.filter(({ id }) => Number(id) > Number(rows[0]!.id)),
    records.filter(({ id }) => Number(id) < Number(rows.at(-1)!.id)),
  ];
  await readListed(api, type, newer, first, page - 1);
  await readListed(api, type, older, page + 1, last ?? (Number(answer.total_pages) || 0));
}

/** Yoast's fields on the types for which it keeps them out of the REST API: all but posts. */
export const yoast: Adapter = {
  name: 'yoast',
  joins: (resource, site, properties) =>
    seoPluginOf(site) === YOAST &&
    !resource.mark?.taxonomy &&
    isSearchedFor(resource, site) &&
    !areInMeta(YOAST, properties),

  async describe(draft, { api, site }) {
    const isOpen = await mayUseBulkEditor(api, site);
    const hint = `${NAME} lets this login read it, but not change it from outside WordPress's admin.`;
    addSeoFields(draft, site, { readApart: true, ...(!isOpen && { readOnly: true, hint }) });
    draft.shape.facts.yoast = { isListed: isOpen };
  },

  async unreachable(site, api) {
    if (seoPluginOf(site) !== YOAST) return [];
    const terms = outOfReach(NAME, 'the SEO texts of categories, tags and archives');
    if (await mayUseBulkEditor(api, site)) return [terms];
    const others = 'the SEO texts of everything but posts';
    return (await hasBulkEditor(api)) ? [needsAdmin(NAME, others), terms] : [outOfReach(NAME, others)];
  },

  async readMore(api, panel, records, purpose) {
    const { facts, mark } = shapeOf(panel);
    const isListed = facts.yoast?.isListed === true;
    if (purpose === 'without_apart' || (purpose === 'mirror' && !isListed)) return;
    if (isListed && (records.length > FEW || purpose === 'mirror'))
      await readEach(api, [records], (all) => readListed(api, mark!.type!, all));
    const unread = records.filter(({ values }) => !('seo.title' in values));
    await readEach(api, unread, (record) => readAlone(api, record));
  },

  forecast: forecastSeo,

  write: (calls, request) =>
    writeByRoute(calls, request, BULK_KEYS, (id, values) => ({
      route: `${BULK_EDITOR}/update_search`,
      body: { items: [{ id, ...values }] },
    })),
};
