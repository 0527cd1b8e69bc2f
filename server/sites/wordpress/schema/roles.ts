import { asObject, asText, type JsonObject } from '../../../common/json.ts';
import type { Role } from '../../../text/role.ts';
import type { FieldType } from '../../contract/panel.ts';
import { ROLE_OF_TYPE } from '../../contract/roles.ts';

const ROLE_OF_FORMAT: Record<string, Role> = {
  uri: 'address',
  email: 'address',
  'date-time': 'identifier',
  'hex-color': 'identifier',
  uuid: 'identifier',
  ip: 'identifier',
};

function holdsText({ type, items }: JsonObject): boolean {
  const types = [type].flat();
  if (types.includes('array') && items) return holdsText(asObject(items));
  return type === undefined || types.some((one) => one === 'string' || one === 'object' || one === 'array');
}

/** What follows from a field's type and REST schema. WordPress takes any text for HTML, titles and names too. */
export function roleOf(type: FieldType, property: JsonObject): Role | undefined {
  return (
    ROLE_OF_TYPE[type] ?? ROLE_OF_FORMAT[asText(property.format)] ?? (holdsText(property) ? 'document' : undefined)
  );
}
