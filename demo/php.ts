export type Values = Record<string, unknown>;

export function isObject(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A value as it arrives in a posted form. */
export function text(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'boolean') return String(Number(value));
  return value == null ? '' : JSON.stringify(value);
}

export function integer(value: unknown): number {
  const parsed = Number.parseInt(text(value), 10);
  return Number.isSafeInteger(parsed) ? parsed : 0;
}

/** Undefined where the text is not JSON. */
export function decodeJson(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** PHP's `mb_` functions and MySQL count code points. */
export function characters(value: string): string[] {
  return Array.from(value);
}

export function firstCharacters(value: string, count: number): string {
  return characters(value.slice(0, count * 2))
    .slice(0, count)
    .join('');
}

export function likePattern(part: string): string {
  return `%${part.replace(/[\\%_]/g, '\\$&')}%`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
