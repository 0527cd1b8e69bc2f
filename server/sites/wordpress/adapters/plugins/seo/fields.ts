import { asObject, asText, type JsonObject } from '../../../../../common/json.ts';
import type { Forecast, RecordRequest } from '../../../../contract/operation.ts';
import type { Field } from '../../../../contract/panel.ts';
import { type Catalogue, type Resource, shapeOf } from '../../../schema/shape.ts';
import { plainText } from '../../../text.ts';
import type { Call, Calls, Description } from '../../adapter.ts';
import { fieldsWritten } from '../../statuses.ts';
import { addCall } from '../own-routes.ts';

/** A plugin's own name for each of the shared fields. */
export type SeoKeys = Record<'title' | 'description' | 'keyphrase', string>;

export const YOAST = {
  namespace: 'yoast/v1',
  keys: { title: '_yoast_wpseo_title', description: '_yoast_wpseo_metadesc', keyphrase: '_yoast_wpseo_focuskw' },
  variables: '%%title%%, %%sep%% and %%sitename%%',
};
export const RANK_MATH = {
  namespace: 'rankmath/v1',
  keys: { title: 'rank_math_title', description: 'rank_math_description', keyphrase: 'rank_math_focus_keyword' },
  variables: '%title%, %sep% and %sitename%',
};
export type SeoPlugin = typeof YOAST;

export const PARTS = ['title', 'description', 'keyphrase'] as const;
export const SEO_FIELDS = PARTS.map((part) => `seo.${part}`);
const EXCERPT_LENGTH = 160;

/** Of two that are switched on, as while a site changes over, only one has the fields. */
export function seoPluginOf({ namespaces }: Catalogue): SeoPlugin | undefined {
  return [YOAST, RANK_MATH].find(({ namespace }) => namespaces.includes(namespace));
}

/** Whether the REST API shows the plugin's values among the custom fields. */
export function areInMeta({ keys }: SeoPlugin, properties: JsonObject): boolean {
  const meta = asObject(asObject(properties.meta).properties);
  return keys.title in meta && keys.description in meta;
}

/** Whether visitors reach its records from a search engine. Builders' templates can be viewed, but are in no menu. */
export function isSearchedFor({ mark }: Resource, { types, taxonomies }: Catalogue): boolean {
  const kind = mark?.taxonomy ? taxonomies : types;
  const { viewable, visibility } = kind.find(({ slug }) => slug === (mark?.taxonomy ?? mark?.type)) ?? {};
  const { publicly_queryable, show_in_nav_menus } = asObject(visibility);
  return Boolean(viewable ?? publicly_queryable) && show_in_nav_menus !== false;
}

export function addSeoFields(draft: Description, site: Catalogue, traits: Partial<Field> = {}): Field[] {
  const { keys, variables } = seoPluginOf(site)!;
  const labels = { title: 'SEO title', description: 'SEO description', keyphrase: 'Focus keyphrase' };
  const hints: Partial<SeoKeys> = {
    title: `About 60 characters show. It may hold ${variables}. Empty, the site's own pattern applies.`,
    description: 'About 155 characters show.',
  };
  const added = PARTS.map((part): Field => ({
    name: `seo.${part}`,
    label: labels[part],
    type: 'text',
    role: 'prose',
    aliases: [`meta.${keys[part]}`],
    hint: hints[part],
    ...traits,
  }));
  draft.fields = [
    ...draft.fields.filter(({ name }) => !added.some(({ aliases }) => aliases!.includes(name))),
    ...added,
  ];
  draft.shape.facts.seo = { siteName: site.title, keys };
  return added;
}

export function forecastSeo(draft: Forecast, { panel, record, origin }: RecordRequest): void {
  const { operation } = draft;
  if (!('fields' in operation)) return;
  const { fields } = operation;
  const written = SEO_FIELDS.filter((name) => name in fields);
  if (written.length === 0) return;
  for (const name of origin ? written : [])
    fields[name] = asText(fields[name])
      .replaceAll(/[ \t\r\n]+/g, ' ')
      .trim();

  const known = { ...record?.cells, ...record?.values };
  const unread = Number(record?.id) > 0 ? written.filter((name) => !(name in known)) : [];
  if (unread.length > 0) {
    const message = `The site does not show what ${unread.join(', ')} holds now. That is overwritten unseen, with no undo, so a person has to approve it.`;
    draft.cautions.push({ code: 'overwrites_unread', message, fields: unread });
  }
  const next = { ...known, ...fields };
  if (written.join() === 'seo.keyphrase') return;
  draft.searchResult = {
    title: { field: 'seo.title', value: asText(known['seo.title']) },
    description: { field: 'seo.description', value: asText(known['seo.description']) },
    variables: {
      title: plainText(next.title ?? next.name),
      sitename: asText(shapeOf(panel).facts.seo?.siteName),
      excerpt: plainText(asText(next.excerpt || next.content || next.description).slice(0, 5000), EXCERPT_LENGTH),
    },
  };
}

/** Takes the shared fields out of a call, under the plugin's names for them. */
export function takeSeoValues({ body }: Call, keys: SeoKeys): JsonObject | undefined {
  const given = asObject(body.seo);
  delete body.seo;
  const values = PARTS.filter((part) => part in given).map((part) => [keys[part], given[part] ?? '']);
  return values.length > 0 ? (Object.fromEntries(values) as JsonObject) : undefined;
}

/** Has the plugin's own route save the shared fields. */
export function writeByRoute(
  calls: Calls,
  request: RecordRequest,
  keys: SeoKeys,
  callFor: (id: number, values: JsonObject) => Pick<Call, 'route' | 'body'>,
): void {
  const { panel, operation, record } = request;
  const values = takeSeoValues(calls[0], keys);
  if (!values) return;
  addCall(calls, request, (id) => ({ method: 'POST', query: {}, ...callFor(Number(id), values), idIn: () => id }));
  // Page caches hear only of a save of the post itself.
  if ({ ...record?.values, ...fieldsWritten(operation) }.status === 'publish')
    calls.push((id) => ({
      method: 'POST',
      route: `${shapeOf(panel).route}/${id}`,
      query: { _fields: 'id' },
      body: {},
    }));
}
