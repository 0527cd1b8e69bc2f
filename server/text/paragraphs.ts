const PARAGRAPH_END = /\n|<\/(?:p|li|h[1-6]|div|td|th|blockquote|figure)>/gi;

/** Paragraphs that one text may have compared in all: plenty for prose, and a bound for endless rows of like cells. */
const BASE_COMPARISONS = 2_000_000;
const CHARACTERS_A_COMPARISON = 64;

/** A text, cut where its paragraphs end. */
export class Paragraphs {
  /** In order, from 0 to the text's length. */
  readonly edges: number[];
  readonly #text: string;
  readonly #isEdge = new Set([0]);
  readonly #places = new Map<string, number[]>();
  #comparisonsLeft: number;

  constructor(text: string) {
    this.#text = text;
    this.#comparisonsLeft = BASE_COMPARISONS + text.length;
    for (const { 0: end, index } of text.matchAll(PARAGRAPH_END)) {
      if (end === '\n') this.#isEdge.add(index);
      this.#isEdge.add(index + end.length);
    }
    this.edges = [...this.#isEdge.add(text.length)];
    for (let index = 0; index < this.edges.length - 1; index++) {
      const [paragraph, start] = [this.#at(index), this.edges[index] as number];
      const places = this.#places.get(paragraph);
      if (places) places.push(start);
      else this.#places.set(paragraph, [start]);
    }
  }

  /**
   * The first two places where the paragraphs of `source` between two of its edges stand, by looking up the rarest of
   * them. Undefined once the text has proved too repetitive to search.
   */
  placesOf(source: Paragraphs, firstEdge: number, lastEdge: number): number[] | undefined {
    const from = source.edges[firstEdge] as number;
    const part = source.#text.slice(from, source.edges[lastEdge]);
    let rarest: { offset: number; starts: number[] } | undefined;
    for (let index = firstEdge; index < lastEdge; index++) {
      const starts = this.#places.get(source.#at(index)) ?? [];
      if (!rarest || starts.length < rarest.starts.length)
        rarest = { offset: (source.edges[index] as number) - from, starts };
    }
    const found: number[] = [];
    for (const start of rarest?.starts ?? []) {
      this.#comparisonsLeft -= 1 + part.length / CHARACTERS_A_COMPARISON;
      if (this.#comparisonsLeft < 0) return undefined;
      const at = start - (rarest?.offset ?? 0);
      const fits = this.#isEdge.has(at) && this.#isEdge.has(at + part.length) && this.#text.startsWith(part, at);
      if (fits && found.push(at) === 2) break;
    }
    return found;
  }

  #at(index: number): string {
    return this.#text.slice(this.edges[index], this.edges[index + 1]);
  }
}
