import { asObject, asText, type JsonObject } from '../../../common/json.ts';
import type { Field } from '../../contract/panel.ts';
import { typeOf } from '../schema/fields.ts';
import { worded } from '../schema/labels.ts';
import { roleOf } from '../schema/roles.ts';
import type { Adapter } from './adapter.ts';

/** A leading underscore marks a plugin's own bookkeeping, but for page builders' layouts and SEO texts. */
const PROTECTED_CONTENT = /^_elementor_(data|page_settings)$|(title|desc|description|focuskw|text|content|caption)$/;

function customField(key: string, property: JsonObject): Field {
  const kind = typeOf(property);
  const role = roleOf(kind.type, property);
  const isBookkeeping = role === 'document' && key.startsWith('_') && !PROTECTED_CONTENT.test(key);
  return {
    name: `meta.${key}`,
    label: asText(property.title) || worded(key),
    ...kind,
    role: isBookkeeping ? undefined : role,
    readOnly: property.readonly === true || undefined,
    hint: asText(property.description) || undefined,
  };
}

/** Gives each custom field that a theme or plugin has registered a field of its own, such as `meta.price`. */
export const customFields: Adapter = {
  name: 'custom_fields',
  joins: (_resource, _site, properties) => 'meta' in properties,

  describe(draft, { properties }) {
    draft.fields = draft.fields.flatMap((field) => {
      if (field.name !== 'meta') return field;
      const keys = Object.entries(asObject(asObject(properties.meta).properties));
      return keys.map(([key, property]) => customField(key, asObject(property)));
    });
  },

  read({ values }) {
    // WordPress answers null for a stored value that does not fit its declared type.
    for (const [name, value] of Object.entries(values))
      if (value === null && name.startsWith('meta.')) delete values[name];
  },
};
