import { asList, asObject, asText, type JsonObject } from '../../../common/json.ts';
import type { Field } from '../../contract/panel.ts';
import { zoneLabel } from '../schedule.ts';
import type { Catalogue, Resource } from './catalogue.ts';
import { roleOf } from './roles.ts';
import { WIDGET_TEXTS } from './shape.ts';

const LABELS: Record<string, string> = {
  featured_media: 'Featured image',
  comment_status: 'Comments',
  ping_status: 'Pingbacks',
  menu_order: 'Order',
  alt_text: 'Alternative text',
  attr_title: 'Tooltip',
  classes: 'CSS classes',
  xfn: 'Link relationship',
  url: 'Address',
  author_url: "Author's website",
  source_url: 'File address',
  mime_type: 'File type',
  id_base: 'Widget type',
  instance: 'Other settings',
  object: 'Kind of target',
  object_id: 'Target',
  target: 'Opens in',
};

const OPTION_LABELS: Record<string, string> = {
  publish: 'Published',
  future: 'Scheduled',
  pending: 'Pending review',
  hold: 'Pending',
  _blank: 'New tab',
  '': 'Default',
};

const HTML_FIELDS = ['content', 'excerpt', 'caption', 'description'];

const MENU_TARGET_HINT = 'For a page, its id, with type "post_type" and object "page". A plain link needs only url.';

function worded(name: string): string {
  const words = name.replaceAll(/[_-]+/g, ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function optionLabel(value: string): string {
  return Object.hasOwn(OPTION_LABELS, value) ? OPTION_LABELS[value]! : worded(value);
}

function select(values: (string | number)[]): Pick<Field, 'type' | 'options'> {
  return { type: 'select', options: values.map((value) => ({ value, label: optionLabel(String(value)) })) };
}

function typeFromSchema(property: JsonObject): Pick<Field, 'type' | 'options'> {
  const options = asList(property.enum).filter((value) => typeof value === 'string' || typeof value === 'number');
  if (options.length > 0) return select(options);
  const types = [property.type].flat().filter((type) => type !== 'null');
  if (types.every((type) => type === 'string')) return { type: 'text' };
  if (types.every((type) => type === 'integer' || type === 'number')) return { type: 'number' };
  return { type: types.every((type) => type === 'boolean' || type === 'bool') ? 'boolean' : 'json' };
}

/** What the REST schema does not say about WordPress's own fields. */
function knownTraits(
  name: string,
  property: JsonObject,
  { family, name: panel }: Resource,
  site: Catalogue,
): Partial<Field> {
  const taxonomy = site.resources.find((other) => other.family === 'term' && other.name === name);
  if (taxonomy && family !== 'term') {
    const multiple = property.type === 'array' || undefined;
    return {
      type: 'reference',
      label: taxonomy.title,
      references: name,
      multiple,
      hint: `Ids from the panel ${name}.${multiple ? ' Replaces the whole list: include those to keep.' : ''}`,
    };
  }
  if (HTML_FIELDS.includes(name)) return { type: 'html' };
  switch (name) {
    case 'title':
      return { type: 'text' };
    case 'featured_media':
      return { type: 'file' };
    case 'date':
      return {
        type: 'date',
        // WordPress moves an undated draft's date along at every save.
        siteManaged: family === 'post' || undefined,
        publishes: family === 'post' || undefined,
        hint: `YYYY-MM-DDTHH:MM:SS in the site's time zone, ${zoneLabel(site.zone)}.`,
      };
    case 'slug':
      return { siteManaged: true };
    case 'status':
      if (family === 'comment') return { ...select(['approved', 'hold', 'spam']), publishes: true };
      if (family === 'menu_item') return select(['publish', 'draft']);
      return { publishes: true, hint: 'A new record is a draft. To schedule, send "future" together with date.' };
    case 'parent':
      return { type: 'reference', references: panel, hint: '0 for none.' };
    case 'post':
      return {
        type: 'reference',
        references: 'posts',
        referencesOthers: true,
        hint: 'The id of a post, a page or another record.',
      };
    case 'author':
      return { hint: "A user's id." };
    case 'url':
    case 'object':
      return family === 'menu_item' ? { siteManaged: true } : {};
    case 'menu_order':
      return family === 'menu_item'
        ? { hint: 'Its place in the menu. Left out, a new item gets 1, not the last place.' }
        : {};
    case 'object_id':
      return family === 'menu_item' ? { type: 'reference', siteManaged: true, hint: MENU_TARGET_HINT } : {};
    default:
      return {};
  }
}

/** One REST property as form fields: `meta` and `acf` give one for each of their keys. */
export function fieldsFromProperty(name: string, property: JsonObject, resource: Resource, site: Catalogue): Field[] {
  if (name === 'meta' || name === 'acf') {
    return Object.entries(asObject(property.properties)).map(([key, schema]) => {
      const part = asObject(schema);
      const hint = asText(part.description) || undefined;
      const readOnly = part.readonly === true || undefined;
      const field = { name: `${name}.${key}`, label: asText(part.title) || worded(key), ...typeFromSchema(part) };
      return { ...field, role: roleOf(field, part), readOnly, hint };
    });
  }
  const label = LABELS[name] ?? worded(name);
  if (name === 'instance') {
    const texts = WIDGET_TEXTS.map((key): Field => ({
      name: `instance.${key}`,
      label: worded(key),
      type: key === 'title' ? 'text' : 'html',
      role: 'document',
    }));
    return [...texts, { name, label, type: 'json', role: 'document' }];
  }
  const field = { name, label, ...typeFromSchema(property), ...knownTraits(name, property, resource, site) };
  return [{ ...field, role: roleOf(field, property) }];
}
