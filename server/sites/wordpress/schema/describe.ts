import { asList, asObject, asText, type JsonObject } from '../../../common/json.ts';
import type { PanelSchema } from '../../contract/panel.ts';
import type { Description } from '../adapters/adapter.ts';
import { ADAPTERS, adaptersOf, ownerOf } from '../adapters/index.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { fieldOf } from './fields.ts';
import { pageFieldsOf } from './page-fields.ts';
import { type Catalogue, listOf, type Resource, type Shape } from './shape.ts';

const LEADING = ['title', 'name', 'content', 'excerpt', 'status', 'date', 'slug'];
/** Parameters of a list that are not filters, or that Paneldesk spells another way. */
const NOT_FILTERS =
  /^(context|page|per_page|offset|order|orderby|search.*|include|password|(modified_)?(after|before))$/;
/** Read along with a record, though they are not fields. */
const COMPANIONS = ['id', 'link', 'date_gmt', 'modified_gmt'];
/** For whatever WordPress keeps as a post. */
const FILTERED: Shape['filtered'] = {
  title: 'inline',
  content: 'post',
  excerpt: 'post',
  caption: 'post',
  description: 'post',
};

function filtersOf(shape: Shape): string[] {
  const { parameters } = shape;
  if (listOf(shape).paging === 'none') return shape.cells;
  return [
    'id',
    ...(parameters.includes('after') ? ['date'] : []),
    ...(parameters.includes('modified_after') ? ['modified'] : []),
    ...parameters.filter((name) => !NOT_FILTERS.test(name)),
  ];
}

export async function describePanel(api: RestApi, resource: Resource, site: Catalogue): Promise<PanelSchema> {
  const { omitted = [], shownOnly = [], traits, cells, actions = [] } = ownerOf(resource);
  const [described, unreachable] = await Promise.all([
    api.get(resource.route, { _method: 'OPTIONS' }),
    site.unreachable(),
  ]);
  const endpoint = (method: string): JsonObject =>
    asObject(asList(described.endpoints).find((one) => asList(asObject(one).methods).includes(method)));
  const writable = asObject(endpoint('POST').args);
  const parameters = asObject(endpoint('GET').args);
  const properties = asObject(asObject(described.schema).properties);

  const rank = (name: string): number => (LEADING.includes(name) ? LEADING.indexOf(name) : LEADING.length);
  const names = Object.keys(properties)
    .filter((name) => (name in writable || shownOnly.includes(name)) && ![...omitted, ...COMPANIONS].includes(name))
    .sort((a, b) => rank(a) - rank(b));
  const shape: Shape = {
    ...resource,
    joinedBy: ADAPTERS.filter((adapter) => adapter.joins?.(resource, site, properties)).map(({ name }) => name),
    ownOnly: resource.ownOnly && 'author' in parameters,
    userId: site.user.id,
    zone: site.zone,
    readFields: [...COMPANIONS.filter((name) => name in properties), ...names],
    rawFields: names.filter((name) => 'raw' in asObject(asObject(properties[name]).properties)),
    cells,
    parameters: Object.keys(parameters),
    orders: asList(asObject(parameters.orderby).enum).map(asText),
    batches: asObject(endpoint('POST').allow_batch).v1 === true,
    filtered: site.user.filtersHtml ? FILTERED : {},
    facts: {},
    unreachable: unreachable.map(({ message }) => message),
  };
  const draft: Description = {
    shape,
    canDelete: true,
    fields: names.map((name) => {
      const readOnly = shownOnly.includes(name) || undefined;
      const required = asObject(writable[name]).required === true || undefined;
      return fieldOf(name, asObject(properties[name]), { ...traits?.[name], readOnly, required }, resource, site);
    }),
  };
  for (const adapter of adaptersOf(shape)) await adapter.describe?.(draft, { api, site, properties });

  const { fields, canDelete, note } = draft;
  shape.cells = shape.cells.filter((cell) => fields.some(({ name }) => name === cell));
  // Any field can be set on many records at once, though rows show only a few.
  const columns = fields
    .filter(({ name, readOnly }) => !readOnly || shape.cells.includes(name))
    .map(({ name, label, readOnly }) => ({ name, label, editable: !readOnly }));
  return {
    collection: resource.name,
    table: { id: resource.name, columns, filters: filtersOf(shape), canDelete },
    form: { fields, actions: actions.map(({ title }) => title) },
    formNote: note,
    pageFields: pageFieldsOf(resource, site, fields),
    driverNotes: shape,
  };
}
