import { asList, asObject, asText, type JsonObject } from '../../../../../common/json.ts';
import { unlessRefused } from '../../../../../common/problem.ts';
import type { Field } from '../../../../contract/panel.ts';
import { type Listing, readList } from '../../../rest/paging.ts';
import { MAX_PER_PAGE, type RestApi } from '../../../rest/rest-api.ts';
import { choiceOf, worded } from '../../../schema/labels.ts';
import { roleOf } from '../../../schema/roles.ts';
import { type Catalogue, listOf, type Shape } from '../../../schema/shape.ts';
import { isSingle, kindOf, kindsIn } from './values.ts';

/** `label` and `type` are ACF's own, and are known only on a site that gives them. */
export type AcfField = { schema: JsonObject; label?: string; type?: string; isEverywhere: boolean };

const SOURCE = /_source$/;
const NOT_WORDS = /date|time|color|icon|page_link|oembed/;
const RELATIONS: Record<string, Partial<Field>> = {
  post_object: { references: 'posts', referencesOthers: true },
  relationship: { references: 'posts', referencesOthers: true },
  user: { role: 'identifier', hint: "A user's id." },
};

const schemasIn = (properties: JsonObject): JsonObject => asObject(asObject(properties.acf).properties);

/**
 * A collection's schema has only the groups that its whole type has. Those of one template or page, such as the front
 * page's, are found on the records: the oldest, where such pages tend to be, and the newest.
 */
export async function findFields(
  api: RestApi,
  site: Catalogue,
  shape: Shape,
  properties: JsonObject,
): Promise<Map<string, AcfField>> {
  const found = new Map<string, AcfField>();
  const add = (schemas: JsonObject, isEverywhere: boolean): void => {
    for (const [key, schema] of Object.entries(schemas))
      if (!found.has(key)) found.set(key, { schema: asObject(schema), isEverywhere });
  };
  const name = (key: string, { label, type }: JsonObject): void => {
    const field = found.get(key);
    if (field && type) Object.assign(field, { label: asText(label), type: asText(type) });
  };
  add(schemasIn(properties), true);

  const query = { _fields: 'acf', orderby: 'id', status: shape.mark?.type && 'any' };
  const count = shape.mark?.type === 'page' ? MAX_PER_PAGE : MAX_PER_PAGE / 5;
  // One record that breaks the plugin must not close the whole panel.
  const sample = (order: string): Promise<Listing | undefined> =>
    readList(api, listOf(shape), { ...query, order }, { count }).catch(unlessRefused);
  const oldest = shape.mark && (await sample('asc'));
  const newest = oldest && oldest.total > count ? await sample('desc') : undefined;
  for (const { id, acf } of [oldest, newest].flatMap((listing) => listing?.items ?? [])) {
    const values = asObject(acf);
    const keys = Object.keys(values).filter((key) => !(SOURCE.test(key) && key.replace(SOURCE, '') in values));
    if (keys.some((key) => !found.has(key))) {
      const { schema } = await api.get(`${shape.route}/${asText(id)}`, { _method: 'OPTIONS' });
      add(
        { ...Object.fromEntries(keys.map((key) => [key, {}])), ...schemasIn(asObject(asObject(schema).properties)) },
        false,
      );
    }
    for (const key of keys) name(key, asObject(values[`${key}_source`]));
  }
  const groups = site.types.find(({ slug }) => slug === shape.mark?.type)?.scf_field_groups;
  for (const field of asList(groups).flatMap((group) => asList(asObject(group).fields).map(asObject)))
    name(asText(field.name), field);
  for (const [key, { type, schema }] of found) if (type === 'password' || !schema.type) found.delete(key);
  return found;
}

function traitsOf({ schema, type = '' }: AcfField): Pick<Field, 'type'> & Partial<Field> {
  const kind = kindOf(schema);
  const multiple = !isSingle(schema) || undefined;
  switch (kind) {
    case 'file':
    case 'gallery':
    case 'number':
    case 'boolean':
      return { type: kind };
    case 'relation':
      return { type: 'reference', multiple, ...RELATIONS[type] };
    case 'choice':
      return { ...choiceOf(asList(schema.enum ?? asObject(schema.items).enum).map(asText)), multiple };
    case 'text':
      return { type: type === 'wysiwyg' ? 'html' : 'text', ...(NOT_WORDS.test(type) && { role: 'identifier' }) };
    case 'rows':
    case 'group': {
      const parts = Object.keys(asObject(asObject(schema.items ?? schema).properties)).join(', ');
      const holdsIds = kindsIn(schema).some((part) => ['file', 'gallery', 'relation'].includes(part));
      const hint = `${kind === 'rows' ? 'The whole list of rows' : 'An object'}${parts && ` with ${parts}`}.`;
      // In a `widget`, the id of a picture that is still queued is resolved too.
      return {
        type: holdsIds ? 'widget' : 'json',
        role: 'document',
        hint: holdsIds ? `${hint} Pictures are ids.` : hint,
      };
    }
  }
}

export function formField(key: string, field: AcfField): Field {
  const { schema, label, isEverywhere } = field;
  const traits = traitsOf(field);
  const hint = [traits.hint, asText(schema.description), !isEverywhere && 'Only some records have it.'];
  return {
    name: `acf.${key}`,
    label: label || asText(schema.title) || worded(key),
    role: roleOf(traits.type, schema),
    required: (isEverywhere && schema.required === true) || undefined,
    ...traits,
    hint: hint.filter(Boolean).join(' ') || undefined,
  };
}
