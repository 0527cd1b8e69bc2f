import { asList, type JsonObject } from '../../../common/json.ts';
import type { Field } from '../../contract/panel.ts';
import { type Zone, zoneLabel } from '../times.ts';
import { choiceOf, worded } from './labels.ts';
import { roleOf } from './roles.ts';
import type { Catalogue, Resource } from './shape.ts';

const HTML = { type: 'html' } as const;

/** Properties that mean the same in each of WordPress's resources. */
const COMMON_TRAITS: Record<string, Partial<Field>> = {
  title: { type: 'text' },
  content: HTML,
  excerpt: HTML,
  caption: HTML,
  description: HTML,
  slug: { role: 'identifier', siteManaged: true },
  template: { role: 'identifier' },
  featured_media: { label: 'Featured image', type: 'file' },
  comment_status: { label: 'Comments' },
  ping_status: { label: 'Pingbacks' },
  menu_order: { label: 'Order', role: 'identifier' },
  author: { role: 'identifier', hint: "A user's id." },
  post: {
    type: 'reference',
    references: 'posts',
    referencesOthers: true,
    hint: 'The id of a post, a page or another record.',
  },
};

export function typeOf(property: JsonObject): Pick<Field, 'type' | 'options'> {
  const options = asList(property.enum).filter((value) => typeof value === 'string' || typeof value === 'number');
  if (options.length > 0) return choiceOf(options);
  const types = [property.type].flat().filter((type) => type !== 'null');
  if (types.every((type) => type === 'string')) return { type: 'text' };
  if (types.every((type) => type === 'integer' || type === 'number')) return { type: 'number' };
  return { type: types.every((type) => type === 'boolean' || type === 'bool') ? 'boolean' : 'json' };
}

export function dateTraits(zone: Zone): Pick<Field, 'timeZone' | 'hint'> {
  const timeZone = zoneLabel(zone);
  return { timeZone, hint: `YYYY-MM-DDTHH:MM:SS in the site's time zone, ${timeZone}, or with an offset.` };
}

function commonTraits(name: string, property: JsonObject, resource: Resource, site: Catalogue): Partial<Field> {
  const taxonomy = site.resources.find((other) => other.mark?.taxonomy && other.name === name);
  if (taxonomy && !resource.mark?.taxonomy) {
    const multiple = property.type === 'array' || undefined;
    const hint = `Ids from the panel ${name}.${multiple ? ' A list replaces them all; {add, remove} keeps the rest.' : ''}`;
    return { type: 'reference', label: taxonomy.title, references: name, multiple, hint };
  }
  if (name === 'parent') return { type: 'reference', references: resource.name, hint: '0 for none.' };
  return name === 'date' ? { type: 'date', ...dateTraits(site.zone) } : (COMMON_TRAITS[name] ?? {});
}

/** One REST property as a form field. `traits` are its adapter's word on it. */
export function fieldOf(
  name: string,
  property: JsonObject,
  traits: Partial<Field>,
  resource: Resource,
  site: Catalogue,
): Field {
  const field = {
    name,
    label: worded(name),
    ...typeOf(property),
    ...commonTraits(name, property, resource, site),
    ...traits,
  };
  return { role: roleOf(field.type, property), ...field };
}
