import { asText, isObject, type Json, type JsonObject } from '../../common/json.ts';
import type { RecordId } from '../contract/panel.ts';

// Tolerant readers for JSON that PHP made: numbers come as text, and a list may come as an object.

export function first(source: Json | undefined, keys: readonly string[]): Json | undefined {
  if (!isObject(source)) return undefined;
  return keys.map((key) => source[key]).find((value) => value !== undefined && value !== null);
}

export function firstText(source: Json | undefined, keys: readonly string[]): string | undefined {
  return keys.map((key) => asText(first(source, [key]))).find(Boolean);
}

export function isOn(value: Json | undefined): boolean {
  return Boolean(value) && value !== '0' && value !== 'false';
}

/** A number wherever that loses nothing. */
export function toId(value: Json | undefined): RecordId {
  const text = asText(value);
  return /^(0|-?[1-9]\d{0,14})$/.test(text) ? Number(text) : text;
}

/** The items of a list, each with its key where the list came as an object. */
export function entriesOf(list: Json | undefined): [key: string | undefined, item: Json][] {
  if (Array.isArray(list)) return list.map((item) => [undefined, item]);
  return isObject(list) ? Object.entries(list).map(([key, item]) => [key, item ?? null]) : [];
}

/** The objects of a list that is either the answer itself or under one of the keys. */
export function listIn(answer: Json | undefined, keys: readonly string[]): JsonObject[] | undefined {
  const list = Array.isArray(answer) ? answer : first(answer, keys);
  if (typeof list !== 'object') return undefined;
  const items = entriesOf(list).map(([, item]) => item);
  return items.every(isObject) ? items : undefined;
}
