import type { Json } from '../json.ts';
import { Problem } from '../problem.ts';

export const MAX_NESTING = 64;
/** Parsed, three bytes of JSON can take a hundred of memory, so a limit on bytes is not enough. */
export const MAX_VALUES = 100_000;

function isTooDeep(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_NESTING || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

export function refuseDeepNesting(value: unknown): void {
  if (isTooDeep(value, 0))
    throw new Problem('too_deep', `The data is nested more than ${MAX_NESTING} deep. Send it flatter.`);
}

/** Every value but the outermost follows a comma or an opening bracket. */
function refuseManyValues(json: string): void {
  let [values, inString] = [0, false];
  for (let at = 0; at < json.length; at++) {
    const character = json[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (!inString && (character === ',' || character === '[' || character === '{') && ++values > MAX_VALUES)
      throw new Problem('too_many_values', `The data holds more than ${MAX_VALUES} values. Send it in parts.`);
  }
}

/** Parses JSON from an agent. Throws a `Problem` past a limit, and a `SyntaxError` for what is not JSON. */
export function parseBoundedJson(json: string): Json {
  if (json.length > MAX_VALUES) refuseManyValues(json);
  const value = JSON.parse(json) as Json;
  refuseDeepNesting(value);
  return value;
}

export function isMeantAsJson(text: string): boolean {
  return /^\s*[[{]/.test(text);
}

/** Models sometimes send a list or an object as JSON text. Any other value is answered as it is. */
export function unquoted(value: Json): Json {
  if (typeof value !== 'string' || !isMeantAsJson(value)) return value;
  try {
    return parseBoundedJson(value);
  } catch (error) {
    if (error instanceof Problem) throw error;
    return value;
  }
}
