import { asObject, asText, type JsonObject } from '../../../common/json.ts';
import type { Role } from '../../../text/role.ts';
import type { Field } from '../../contract/panel.ts';
import { ROLE_OF_TYPE } from '../../contract/roles.ts';

/** WordPress keeps titles and names as HTML. */
const CORE_NAMES: Partial<Record<Role, string>> = {
  document: 'title name author_name instance instance.title',
  prose: 'alt_text attr_title',
  address: 'url author_url author_email source_url',
  identifier:
    'slug template author menu_order count classes xfn object id_base area source mime_type locations sidebar',
};
const CORE_ROLES = new Map(
  Object.entries(CORE_NAMES).flatMap(([role, names]) => names.split(' ').map((name) => [name, role as Role])),
);

const ROLE_OF_FORMAT: Record<string, Role> = {
  uri: 'address',
  email: 'address',
  'date-time': 'identifier',
  'hex-color': 'identifier',
  uuid: 'identifier',
  ip: 'identifier',
};

/** A leading underscore marks a plugin's own bookkeeping, but for page builders' layouts and SEO texts. */
const PROTECTED_CONTENT = /^_elementor_(data|page_settings)$|(title|desc|description|focuskw|text|content|caption)$/;

function holdsText({ type, items }: JsonObject): boolean {
  const types = [type].flat();
  if (types.includes('array') && items) return holdsText(asObject(items));
  return type === undefined || types.some((one) => one === 'string' || one === 'object' || one === 'array');
}

/** `property` is the field's REST schema. */
export function roleOf({ name, type }: Field, property: JsonObject): Role | undefined {
  const known = ROLE_OF_TYPE[type] ?? CORE_ROLES.get(name) ?? ROLE_OF_FORMAT[asText(property.format)];
  if (known) return known;
  const key = name.replace(/^meta\./, '');
  return holdsText(property) && (!key.startsWith('_') || PROTECTED_CONTENT.test(key)) ? 'document' : undefined;
}
