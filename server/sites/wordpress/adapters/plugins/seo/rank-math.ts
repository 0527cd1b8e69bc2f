import { asText } from '../../../../../common/json.ts';
import { Problem } from '../../../../../common/problem.ts';
import type { SiteRecord } from '../../../../contract/panel.ts';
import type { RestApi } from '../../../rest/rest-api.ts';
import { shapeOf } from '../../../schema/shape.ts';
import { plainText } from '../../../text.ts';
import type { Adapter } from '../../adapter.ts';
import { addSeoFields, areInMeta, forecastSeo, isSearchedFor, RANK_MATH, seoPluginOf, writeByRoute } from './fields.ts';
import { readEach } from './read-each.ts';

const ABILITIES = 'wp-abilities/v1';
const READER = `/${ABILITIES}/abilities/rank-math/get-post-seo-meta`;

/** The title and description come with their variables filled in, or as the site's pattern makes them, so they are only cells. */
async function readShown(api: RestApi, { id, values, cells }: SiteRecord): Promise<void> {
  const { title, description, focus_keyword } = await api.get(`${READER}/run`, { 'input[post_id]': id });
  if (title === undefined) return;
  cells['seo.title'] = plainText(title);
  cells['seo.description'] = plainText(description);
  values['seo.keyphrase'] = asText(focus_keyword);
}

/** Rank Math saves its fields for posts and terms alike. It gives a post's only as visitors see them, and a term's not at all. */
export const rankMath: Adapter = {
  name: 'rank_math',
  joins: (resource, site, properties) =>
    seoPluginOf(site) === RANK_MATH &&
    site.can('rank_math_onpage_general') &&
    isSearchedFor(resource, site) &&
    !areInMeta(RANK_MATH, properties),

  async describe(draft, { api, site }) {
    let isReadable = false;
    const asked = draft.shape.mark?.type && site.namespaces.includes(ABILITIES) ? [READER] : [];
    await readEach(
      api,
      asked,
      async (route) => void (isReadable = 'name' in (await api.get(route, { _fields: 'name' }))),
    );
    addSeoFields(draft, site, { readApart: isReadable });
    draft.shape.facts.rank_math = { isReadable };
  },

  unreachable(site) {
    if (seoPluginOf(site) !== RANK_MATH) return [];
    const message =
      'Rank Math does not give its SEO titles and descriptions as they are stored. They can be set, but not searched, and not undone.';
    return [new Problem('plugin_unsearched', message, { plugin: 'Rank Math' })];
  },

  async readMore(api, panel, records, purpose) {
    if (purpose === 'live' && shapeOf(panel).facts.rank_math?.isReadable)
      await readEach(api, records, (record) => readShown(api, record));
  },

  forecast: forecastSeo,

  write: (calls, request) =>
    writeByRoute(calls, request, RANK_MATH.keys, (objectID, meta) => ({
      route: `/${RANK_MATH.namespace}/updateMeta`,
      body: { objectType: shapeOf(request.panel).mark?.taxonomy ? 'term' : 'post', objectID, meta },
    })),
};
