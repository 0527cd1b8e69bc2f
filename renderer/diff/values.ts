import type { Json } from '../../server/common/json.ts';

export function asText(value: Json | undefined): string {
  if (value == null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value, null, 2);
}

export function asList(value: Json | undefined): Json[] {
  return [value ?? []].flat().filter((item) => item !== '');
}

/** A site may answer 5 for the "5" that it was sent. */
export function isSame(one: Json | undefined, other: Json | undefined): boolean {
  return asText(one) === asText(other);
}
