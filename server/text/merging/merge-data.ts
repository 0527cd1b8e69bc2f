import type { DataNode } from '../documents/data.ts';
import { parseJsonData } from '../documents/json.ts';
import { Passage } from '../documents/passage.ts';
import { looksSerialised, parseSerialised } from '../documents/serialised.ts';
import { applySpans } from '../spans.ts';
import { editsBetween, type Unit } from './align.ts';
import { spansBetween } from './merge-markup.ts';
import type { Passages } from './passages.ts';
import { bringingBack, mapVersions, regionsOf, type Versions } from './regions.ts';

/** A value in JSON or in serialised data. */
export interface Datum {
  source: string;
  node: DataNode;
}

/** An entry of a list or an object. `head` is its key, and any space before it. */
interface Member extends Unit, Datum {
  head: string;
}

/** Merges the texts that stand in data, which may be data again. */
type MergeText = (texts: Versions<string>) => string;

export function parseData(source: string, isJson: boolean): Datum | undefined {
  const node = (isJson ? parseJsonData : parseSerialised)(Passage.of(source));
  return node && { source, node };
}

function storedText({ source, node: { range } }: Datum): string {
  return source.slice(range.start, range.end);
}

/** `[`, `{`, or PHP's head of an array or an object. Empty for any other value. */
function openingOf(datum: Datum): string {
  return 'entries' in datum.node ? (/^[^{[;]*[{[]/.exec(storedText(datum))?.[0] ?? '') : '';
}

/** The keys of a PHP list only count its entries. */
function isList({ source, node }: Datum): boolean {
  if (!('entries' in node)) return false;
  return node.isList && (!looksSerialised(source) || node.entries.every(([key], at) => key === String(at)));
}

function membersOf(datum: Datum, inList: boolean): Member[] {
  const { source, node } = datum;
  let end = node.range.start + openingOf(datum).length;
  return ('entries' in node ? node.entries : []).map(([name, inner]) => {
    const head = source.slice(end, inner.range.start).replace(/^\s*,/, '');
    const [text, place] = [storedText({ source, node: inner }), inList ? '' : name];
    end = inner.range.end;
    return { source, node: inner, head, text, place, key: `${place.length} ${place}${text}`, isBlank: false };
  });
}

function withText({ source, node }: Datum, passage: Passage, text: string): string | undefined {
  const { start } = node.range;
  const spans = passage.lift(spansBetween(passage.text, text));
  const inValue = spans?.map((span) => ({ ...span, start: span.start - start, end: span.end - start }));
  return inValue && applySpans(storedText({ source, node }), inValue);
}

/** Merges data member by member. What neither side changed keeps the bytes of theirs. */
export class DataMerge {
  readonly #passages: Passages;
  readonly #mergeText: MergeText;

  constructor(passages: Passages, mergeText: MergeText) {
    this.#passages = passages;
    this.#mergeText = mergeText;
  }

  value(data: Versions<Datum>): string {
    const stored = mapVersions(data, storedText);
    if (stored.base === stored.ours) return stored.theirs;
    if (stored.base === stored.theirs) return stored.ours;
    return this.#text(data) ?? this.#container(data) ?? this.#passages.resolve({ ...stored, kind: 'data' });
  }

  #text(data: Versions<Datum>): string | undefined {
    const { base, ours, theirs } = mapVersions(data, ({ node }) => 'passage' in node && node.isText && node.passage);
    if (!base || !ours || !theirs) return undefined;
    return withText(data.theirs, theirs, this.#mergeText({ base: base.text, ours: ours.text, theirs: theirs.text }));
  }

  #container(data: Versions<Datum>): string | undefined {
    const kinds = new Set(Object.values(data).map((datum) => openingOf(datum).replace(/\d+:\{$/, '')));
    const [kind = ''] = kinds;
    if (kinds.size > 1 || kind === '') return undefined;
    const inList = Object.values(data).every(isList);
    const versions = mapVersions(data, (datum) => membersOf(datum, inList));
    const members = inList ? this.#byOrder(versions) : this.#byKey(versions);
    if (kind.length > 1)
      return `${kind}${members.length}:{${members.map(({ head, text }, at) => (inList ? `i:${at};` : head) + text).join('')}}`;
    const { source, node } = data.theirs;
    const closing = source.slice(versions.theirs.at(-1)?.node.range.end ?? node.range.start + 1, node.range.end);
    return kind + members.map(({ head, text }) => head + text).join(',') + closing;
  }

  #byKey(versions: Versions<Member[]>): Member[] {
    const byKey = mapVersions(versions, (members) => Map.groupBy(members, ({ place }) => place));
    return [...new Set([...byKey.theirs.keys(), ...byKey.ours.keys()])].flatMap((key) => {
      const members = mapVersions(byKey, (groups) => groups.get(key) ?? []);
      const { base, ours, theirs } = mapVersions(members, (group) => group.map(({ text }) => text).join());
      return base === ours ? members.theirs : base === theirs ? members.ours : this.#shared(members, false);
    });
  }

  #byOrder({ base, ours, theirs }: Versions<Member[]>): Member[] {
    const regions = regionsOf(base, editsBetween(base, ours, true), editsBetween(base, theirs, true));
    const broughtBack = bringingBack(regions);
    return regions.flatMap((region) => {
      if (broughtBack.has(region)) return this.#whole(region, false);
      if (region.changedBy === 'both') return this.#shared(region, region.base.length === 0);
      return region.changedBy === 'ours' ? region.ours : region.theirs;
    });
  }

  /** Members that both sides changed. Those that were added or removed are taken whole. */
  #shared(members: Versions<Member[]>, areBothNew: boolean): Member[] {
    if ([members.base, members.ours, members.theirs].every(({ length }) => length === 1))
      return [{ ...members.theirs[0]!, text: this.value(mapVersions(members, ([member]) => member!)) }];
    return this.#whole(members, areBothNew);
  }

  #whole(members: Versions<Member[]>, areBothNew: boolean): Member[] {
    const spelt = (group: Member[]): string => group.map(({ text }) => text).join(',');
    const held = new Set(members.theirs.map(({ key }) => key));
    const both = [...members.theirs, ...members.ours.filter(({ key }) => !held.has(key))];
    const combined = areBothNew ? spelt(both) : undefined;
    const chosen = this.#passages.resolve({ ...mapVersions(members, spelt), kind: 'data', combined });
    return [members.theirs, members.ours].find((group) => spelt(group) === chosen) ?? both;
  }
}
