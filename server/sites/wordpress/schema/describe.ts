import { asList, asObject, asText, type JsonObject } from '../../../common/json.ts';
import type { Field, PanelSchema } from '../../contract/panel.ts';
import { actionTitles } from '../actions.ts';
import type { RestApi } from '../rest/rest-api.ts';
import { plainText } from '../text.ts';
import type { Catalogue, Resource } from './catalogue.ts';
import { fieldsFromProperty } from './fields.ts';
import { FAMILIES, type Shape } from './shape.ts';

const NEVER_FIELDS = ['password', 'date_gmt'];
const LEADING = ['title', 'name', 'content', 'excerpt', 'status', 'date', 'slug'];
/** Parameters of a list that are not filters, or that Paneldesk spells another way. */
const NOT_FILTERS =
  /^(context|page|per_page|offset|order|orderby|search.*|include|password|(modified_)?(after|before))$/;
/** Read along with a record, though they are not fields. */
const COMPANIONS = ['id', 'link', 'modified_gmt', 'password', 'author_ip', 'author_user_agent'];

function filteredFields({ family }: Resource, { user }: Catalogue): Shape['filtered'] {
  if (family === 'term') return { description: 'inline' };
  if (!user.filtersHtml || family === 'widget') return {};
  if (family === 'comment') return { content: 'inline' };
  return { title: 'inline', content: 'post', excerpt: 'post', caption: 'post', description: 'post' };
}

async function sidebarOptions(api: RestApi): Promise<Field['options']> {
  const { items } = await api.page('/wp/v2/sidebars', { context: 'edit', _fields: 'id,name' });
  return items.map(({ id, name }) => ({ value: asText(id), label: plainText(name) || asText(id) }));
}

export async function describePanel(api: RestApi, resource: Resource, site: Catalogue): Promise<PanelSchema> {
  const { family } = resource;
  const habits = FAMILIES[family];
  const described = await api.get(resource.route, { _method: 'OPTIONS' });
  const endpoint = (method: string): JsonObject =>
    asObject(asList(described.endpoints).find((one) => asList(asObject(one).methods).includes(method)));
  const writable = asObject(endpoint('POST').args);
  const parameters = asObject(endpoint('GET').args);
  const properties = asObject(asObject(described.schema).properties);

  const rank = (name: string): number => (LEADING.includes(name) ? LEADING.indexOf(name) : LEADING.length);
  const names = Object.keys(properties)
    .filter((name) => name in writable || habits.shownOnly.includes(name))
    .filter((name) => !NEVER_FIELDS.includes(name) && !habits.omitted.includes(name))
    .sort((a, b) => rank(a) - rank(b));
  const fields = names.flatMap((name) =>
    fieldsFromProperty(name, asObject(properties[name]), resource, site).map((field) => ({
      ...field,
      ...(habits.shownOnly.includes(name) && { readOnly: true }),
      ...(asObject(writable[name]).required === true && { required: true }),
    })),
  );
  const sidebar = family === 'widget' && fields.find(({ name }) => name === 'sidebar');
  if (sidebar) Object.assign(sidebar, { type: 'select', options: await sidebarOptions(api) });

  const rawFields = names.filter(
    (name) => name !== 'instance' && 'raw' in asObject(asObject(properties[name]).properties),
  );
  // Only the posts controller understands `content.raw`, which spares it running every block and shortcode.
  const readName = (name: string): string => (family === 'post' && rawFields.includes(name) ? `${name}.raw` : name);
  const cells = habits.cells.filter((cell) => fields.some(({ name }) => name === cell));
  const shape: Shape = {
    ...resource,
    ownOnly: resource.ownOnly && 'author' in parameters,
    userId: site.user.id,
    zone: site.zone,
    readFields: [...COMPANIONS.filter((name) => name in properties), ...names.map(readName)],
    rawFields,
    cells,
    parameters: Object.keys(parameters),
    orders: asList(asObject(parameters.orderby).enum).map(asText),
    // Widgets share one stored setting, so they are written one at a time.
    batches: asObject(endpoint('POST').allow_batch).v1 === true && family !== 'widget',
    filtered: filteredFields(resource, site),
  };
  const filters = habits.unpaged
    ? cells
    : [
        'id',
        ...('after' in parameters ? ['date'] : []),
        ...('modified_after' in parameters ? ['modified'] : []),
        ...shape.parameters.filter((name) => !NOT_FILTERS.test(name)),
      ];
  // Any field can be set on many records at once, though rows show only a few.
  const columns = fields
    .filter(({ name, readOnly }) => !readOnly || cells.includes(name))
    .map(({ name, label, readOnly }) => ({ name, label, editable: !readOnly }));
  return {
    collection: resource.name,
    table: { id: resource.name, columns, filters, canDelete: family !== 'media' },
    form: { fields, actions: actionTitles(family) },
    formNote: family === 'media' ? 'Add files with import_media, and remove them with delete_media.' : undefined,
    driverNotes: shape,
  };
}
