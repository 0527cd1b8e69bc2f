import { canonicalJson, type Json, parseJson } from '../../common/json.ts';
import { looksLikeJson } from '../documents/json.ts';
import type { Range } from '../documents/passage.ts';
import { looksSerialised } from '../documents/serialised.ts';
import { DataMerge, parseData } from './merge-data.ts';
import { mergeMarkup } from './merge-markup.ts';
import { type Choosing, type Passage, Passages } from './passages.ts';
import { mapVersions, type Versions } from './regions.ts';

/** How a value comes apart: into paragraphs or members, as a list whose order means nothing, or not at all. */
export type Shape = 'parts' | 'set' | 'whole';

export interface MergeOptions extends Choosing {
  shape?: Shape;
  /** Stretches of a base text, in order, whose paragraphs our side relies on though it may not change them. */
  relied?: Range[];
}

export interface Merged {
  /** Valid in its format whatever was chosen. Theirs stands in it for each passage that still clashes. */
  value: Json;
  /** The paragraphs and values that both sides changed, each in its own way. */
  passages: Passage[];
  /** The two sides touched no paragraph or value in common. */
  isApart: boolean;
  /** No passage waits for a choice. */
  isResolved: boolean;
}

const MAX_NESTED_FORMATS = 16;

function mergeText(texts: Versions<string>, passages: Passages, depth: number, relied?: Range[]): string {
  const all = Object.values(texts);
  const isJson = all.some(looksLikeJson);
  if (!isJson && !all.some(looksSerialised)) return mergeMarkup(texts, passages, relied);
  if (texts.base === texts.ours || texts.base === texts.theirs)
    return texts.base === texts.ours ? texts.theirs : texts.ours;
  const { base, ours, theirs } = mapVersions(texts, (text) => depth < MAX_NESTED_FORMATS && parseData(text, isJson));
  if (!base || !ours || !theirs) return passages.resolve({ ...texts, kind: 'data' });
  const merged = new DataMerge(passages, (inner) => mergeText(inner, passages, depth + 1)).value({
    base,
    ours,
    theirs,
  });
  return texts.theirs.slice(0, theirs.node.range.start) + merged + texts.theirs.slice(theirs.node.range.end);
}

function mergeSets({ base, ours, theirs }: Versions<Json[]>): Json[] {
  const keyOf = (item: Json): string => (typeof item === 'object' ? canonicalJson(item) : String(item));
  const held = mapVersions({ base, ours, theirs }, (items) => new Set(items.map(keyOf)));
  return [
    ...theirs.filter((item) => held.ours.has(keyOf(item)) || !held.base.has(keyOf(item))),
    ...ours.filter((item) => !held.base.has(keyOf(item)) && !held.theirs.has(keyOf(item))),
  ];
}

function mergeChanged(values: Versions<Json>, passages: Passages, { shape = 'parts', relied }: MergeOptions): Json {
  const all = Object.values(values);
  if (all.every((value) => typeof value === 'string' || value === null)) {
    const texts = mapVersions(values, (value) => (value ?? '') as string);
    if (shape === 'parts') return mergeText(texts, passages, 0, relied);
    const chosen = passages.resolve({ ...texts, kind: 'text' });
    return chosen === texts.theirs ? values.theirs : chosen === texts.ours ? values.ours : chosen;
  }
  if (shape === 'set' && all.every(Array.isArray)) return mergeSets(values as Versions<Json[]>);
  const texts = mapVersions(values, (value) => JSON.stringify(value));
  const hasParts = shape === 'parts' && all.every((value) => typeof value === 'object' && value !== null);
  const isJson = (text: string): boolean => parseJson(text) !== undefined;
  return JSON.parse(
    hasParts ? mergeText(texts, passages, 0) : passages.resolve({ ...texts, kind: 'value' }, isJson),
  ) as Json;
}

/** The three-way merge: by paragraph, or by member of data, and then by word. */
export function merge(values: Versions<Json>, options: MergeOptions = {}): Merged {
  const passages = new Passages(options);
  const isBase = (value: Json): boolean =>
    value === values.base || (typeof value === 'object' && canonicalJson(value) === canonicalJson(values.base));
  const isOursAlone = isBase(values.theirs);
  const isTheirsAlone = isBase(values.ours) && !options.relied?.length;
  const value = isOursAlone ? values.ours : isTheirsAlone ? values.theirs : mergeChanged(values, passages, options);
  return {
    value,
    passages: passages.all,
    isApart: passages.areApart,
    isResolved: passages.all.every(({ choice }) => choice !== undefined),
  };
}
