import type { Unit } from './align.ts';

const MARKUP = new RegExp(
  [
    /<!-- wp:(?<block>[\w/-]+)[^]*?(?:-->\n?|$)/,
    /\n?<!-- \/wp:(?<blockEnd>[\w/-]+) -->/,
    /<!--[^]*?(?:-->|$)/,
    /<(?:script|style)\b[^]*?(?:<\/(?:script|style)>|$)/,
    /<\/(?<tagEnd>[a-z][\w:-]*)\s*>/,
    /<(?<tag>[a-z][\w:-]*)(?=[\s/>])(?:[^<>"]*(?:"[^"<]*"[^<>"]*){0,200}|[^<>]*)>/,
    /\[\/(?<codeEnd>[a-z][\w-]*)\]/,
    /\[(?<code>[a-z][\w-]*)(?:[\s/][^[\]]*)?\]/,
    /(?<line>\r?\n)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
/** A word runs up to a space, so that two halves of a number or an address never come from different hands. */
const WORD = /\s+|\S*[^\s.,:!?]|[.,:!?]+/g;
const ENDS_PARAGRAPH = /^(?:p|li|h[1-6]|div|td|th|blockquote|figure)$/i;
const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
const ENDS_ITS_LIKE = /^(?:p|li|td|th|tr|dd|dt|option)$/;
const MAX_UNCLOSED = 32;

/** The elements, blocks and shortcodes that are open at some point. Equal nestings are one object. */
interface Nesting {
  id: number;
  name: string;
  parent?: Nesting;
  children: Map<string, Nesting>;
}

export interface MarkupUnit extends Unit {
  opening: Nesting;
  ending: Nesting;
}

export function markupUnit(text: string, opening: Nesting, ending: Nesting): MarkupUnit {
  const isBlank = text.trim() === '';
  return { text, key: `${opening.id} ${text}`, place: `${opening.id} ${ending.id}`, isBlank, opening, ending };
}

/**
 * Cuts versions of one text into paragraphs and words. A tag is never cut, and two units are equal only inside the same
 * elements, so an edit always holds both ends of an element that it adds or removes.
 */
export class MarkupCutter {
  readonly root: Nesting = { id: 0, name: '', children: new Map() };
  readonly #enclosingCodes: Set<string>;
  #nestings = 0;

  constructor(versions: string[]) {
    this.#enclosingCodes = new Set(versions.flatMap((text) => text.match(/(?<=\[\/)[\w-]+(?=\])/g) ?? []));
  }

  /** A block's comments belong to its paragraph, since they hold its settings. */
  paragraphs(text: string): MarkupUnit[] {
    const units: MarkupUnit[] = [];
    let [start, opening, nesting] = [0, this.root, this.root];
    const cut = (at: number): void => {
      if (at > start) units.push(markupUnit(text.slice(start, at), opening, nesting));
      [start, opening] = [at, nesting];
    };
    for (const token of text.matchAll(MARKUP)) {
      const { block, blockEnd, tagEnd, line } = token.groups!;
      const end = token.index + token[0].length;
      if (block || line) cut(token.index);
      nesting = this.#after(nesting, token);
      const endsElement = tagEnd && ENDS_PARAGRAPH.test(tagEnd) && !/^\n?<!-- \/wp:/.test(text.slice(end, end + 10));
      if (line || blockEnd || endsElement || (block && nesting === opening)) cut(end);
    }
    cut(text.length);
    return units;
  }

  words(text: string, opening: Nesting): MarkupUnit[] {
    const units: MarkupUnit[] = [];
    let [start, nesting] = [0, opening];
    const addWords = (end: number): void => {
      for (const word of text.slice(start, end).match(WORD) ?? []) units.push(markupUnit(word, nesting, nesting));
    };
    for (const token of text.matchAll(MARKUP)) {
      addWords(token.index);
      units.push(markupUnit(token[0], nesting, (nesting = this.#after(nesting, token))));
      start = token.index + token[0].length;
    }
    addWords(text.length);
    return units;
  }

  #after(nesting: Nesting, { 0: text, groups = {} }: RegExpExecArray): Nesting {
    const { block, blockEnd, code, codeEnd } = groups;
    const [tag, tagEnd] = [groups.tag?.toLowerCase(), groups.tagEnd?.toLowerCase()];
    if (block) return text.trimEnd().endsWith('/-->') ? nesting : this.#open(nesting, `wp:${block}`);
    if (code) return this.#enclosingCodes.has(code) ? this.#open(nesting, `[${code}`) : nesting;
    if (tag) {
      const isOpenAlready = tag === nesting.name && ENDS_ITS_LIKE.test(tag);
      return isOpenAlready || VOID.test(tag) || text.endsWith('/>') ? nesting : this.#open(nesting, tag);
    }
    const closed = blockEnd ? `wp:${blockEnd}` : codeEnd ? `[${codeEnd}` : tagEnd;
    for (let [open, depth] = [nesting, 0]; closed && open.parent && depth < MAX_UNCLOSED; open = open.parent, depth++)
      if (open.name === closed) return open.parent;
    return nesting;
  }

  #open(parent: Nesting, name: string): Nesting {
    const child = parent.children.get(name) ?? { id: ++this.#nestings, name, parent, children: new Map() };
    parent.children.set(name, child);
    return child;
  }
}
