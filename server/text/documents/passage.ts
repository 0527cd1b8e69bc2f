import { countBelow, firstWhere, OffsetMap, spansOfRewrite } from '../offset-map.ts';
import { applySpans, type TextSpan } from '../spans.ts';
import { type Encoding, PLAIN } from './encodings.ts';

export type Range = { start: number; end: number };

interface Extras {
  /** Tags inside it, placed in the parent, with what a reader sees of each. */
  markup?: TextSpan[];
  /** The digits in the parent that state its length in bytes. */
  byteCount?: Range;
}

const utf8 = new TextEncoder();

/** A decoded stretch of a value. Formats nest, so a passage lies in another, up to the stored value itself. */
export class Passage {
  readonly text: string;
  readonly depth: number;
  readonly parent: Passage | undefined;
  readonly encoding: Encoding;
  readonly #range: Range;
  readonly #extras: Extras;
  #map: OffsetMap | undefined;
  #markupStarts: number[] | undefined;

  private constructor(text: string, parent: Passage | undefined, range: Range, encoding: Encoding, extras: Extras) {
    this.text = text;
    this.parent = parent;
    this.depth = parent ? parent.depth + 1 : 0;
    this.encoding = encoding;
    this.#range = range;
    this.#extras = extras;
  }

  static of(text: string): Passage {
    return new Passage(text, undefined, { start: 0, end: text.length }, PLAIN, {});
  }

  slice(start: number, end: number, encoding = PLAIN, extras: Extras = {}): Passage {
    const { escapes } = encoding;
    const decode = (from: number, to: number): string => {
      const stored = this.text.slice(from, to);
      return escapes ? stored.replace(escapes.pattern, (escape) => escapes.decode(escape)) : stored;
    };
    let [text, at] = ['', start];
    for (const tag of extras.markup ?? []) [text, at] = [text + decode(at, tag.start) + tag.text, tag.end];
    return new Passage(text + decode(at, end), this, { start, end }, encoding, extras);
  }

  /** A stretch that reads as `text` only as a whole, so that every place in it leads back to all of it. */
  sliceAs(start: number, end: number, encoding: Encoding, text: string): Passage {
    return new Passage(text, this, { start, end }, encoding, { markup: [{ start, end, text }] });
  }

  /** Where it stands in the stored value, its own tags included. */
  get stored(): Range {
    return this.parent?.storedRange(this.#range) ?? this.#range;
  }

  storedRange(range: Range): Range {
    return this.parent ? this.parent.storedRange(this.#inParent(range)) : range;
  }

  /** The range of its text that is stored just there, if there is one. */
  rangeOf(stored: Range): Range | undefined {
    const placeOf = (wanted: number): number =>
      firstWhere(this.text.length, (at) => this.storedRange({ start: at, end: at + 1 }).start >= wanted);
    const range = { start: placeOf(stored.start), end: placeOf(stored.end) };
    const { start, end } = this.storedRange(range);
    return start === stored.start && end === stored.end ? range : undefined;
  }

  /** Whether the range can be rewritten without touching a tag or half of an escape. */
  isPlainAt(range: Range): boolean {
    const { start, end, cutsSpan } = this.#inParent(range);
    this.#markupStarts ??= (this.#extras.markup ?? []).map((tag) => tag.start);
    return !cutsSpan && countBelow(this.#markupStarts, start) === countBelow(this.#markupStarts, end);
  }

  /** The parent's spans that make these changes, which are in order. Undefined where this place cannot hold the result. */
  lift(spans: TextSpan[]): TextSpan[] | undefined {
    const { accepts, encode } = this.encoding;
    if (accepts?.(applySpans(this.text, spans)) === false || !spans.every((span) => this.isPlainAt(span)))
      return undefined;
    const lifted = spans.map((span) => {
      const { start, end } = this.#inParent(span);
      return { start, end, text: encode(span.text, this.parent?.text.slice(Math.max(0, start - 32), start) ?? '') };
    });
    const { byteCount } = this.#extras;
    if (!byteCount) return lifted;
    return [{ ...byteCount, text: String(utf8.encode(applySpans(this.text, spans)).length) }, ...lifted];
  }

  #inParent({ start, end }: Range): Range & { cutsSpan: boolean } {
    const offset = this.#range.start;
    if (!this.encoding.escapes && !this.#extras.markup)
      return { start: offset + start, end: offset + end, cutsSpan: false };
    const back = (this.#map ??= new OffsetMap(this.#rewrites())).back(start, end);
    return { start: offset + back.start, end: offset + back.end, cutsSpan: back.cutsSpan };
  }

  #rewrites(): TextSpan[] {
    const { start, end } = this.#range;
    const { escapes } = this.encoding;
    const between = (from: number, to: number): TextSpan[] =>
      escapes
        ? spansOfRewrite(this.parent?.text.slice(from, to) ?? '', escapes.pattern, escapes.decode, from - start)
        : [];
    const rewrites: TextSpan[][] = [];
    let at = start;
    for (const tag of this.#extras.markup ?? []) {
      rewrites.push(between(at, tag.start), [{ start: tag.start - start, end: tag.end - start, text: tag.text }]);
      at = tag.end;
    }
    return [...rewrites, between(at, end)].flat();
  }
}

/** The spans of the stored value that make the changes to passages in it. Undefined if one of them cannot be made. */
export function storedSpans(changes: Iterable<[Passage, TextSpan[]]>): TextSpan[] | undefined {
  const levels: Map<Passage, TextSpan[][]>[] = [];
  const add = (passage: Passage, spans: TextSpan[]): void => {
    const level = (levels[passage.depth] ??= new Map());
    const known = level.get(passage);
    if (known) known.push(spans);
    else level.set(passage, [spans]);
  };
  for (const [passage, spans] of changes) if (spans.length > 0) add(passage, spans);
  // Innermost first: a length in serialised data has to count every change below it.
  for (let depth = levels.length - 1; depth >= 0; depth--) {
    for (const [passage, lists] of levels[depth] ?? []) {
      const spans = lists.flat().sort((a, b) => a.start - b.start || a.end - b.end);
      if (!passage.parent) return spans;
      const lifted = passage.lift(spans);
      if (!lifted) return undefined;
      add(passage.parent, lifted);
    }
  }
  return [];
}
