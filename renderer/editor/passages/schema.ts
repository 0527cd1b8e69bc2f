import { type DOMOutputSpec, type Mark, type Node, Schema } from 'prosemirror-model';
import { labelled } from '../../i18n/labels.ts';

/** A paragraph, heading, list item or cell, with the markup that is its own and comes and goes with it. */
export interface PassageAttributes {
  /** Passages of one section have only white space between them. The markup between sections is never edited. */
  section: number;
  /** Its place among the passages that were read. Null for one that was typed. */
  origin: number | null;
  /** The element that holds it, or '' for text that stands bare, as in WordPress's Classic editor. */
  tag: string;
  gap: string;
  open: string;
  close: string;
  isChanged: boolean;
}

export interface ElementAttributes {
  tag: string;
  open: string;
  close: string;
  /** Elements that open earlier lie further out. */
  order: number;
}

/** Something that is shown by a name, and cannot be typed in or deleted. `unseen` is markup that draws nothing. */
export interface Fixture {
  kind: 'picture' | 'embed' | 'rule' | 'unseen';
  name: string;
}

const LOOKS: Record<string, string> = { b: 'strong', i: 'em', del: 's', strike: 's' };
const DRAWN = /^(strong|em|s|u|code|sub|sup)$/;

export function lookOf(mark: Mark): string {
  const { tag = '' } = mark.attrs as Partial<ElementAttributes>;
  return Object.hasOwn(LOOKS, tag) ? LOOKS[tag]! : tag;
}

function drawFixture(tag: string, { attrs }: Node): DOMOutputSpec {
  const { kind, name } = attrs as Fixture;
  return [tag, { 'data-fixture': kind }, ['bdi', labelled(name)]];
}

const element = { tag: {}, open: {}, close: {}, order: { default: Number.MAX_SAFE_INTEGER } };
const fixture = { kind: {}, name: {}, source: { default: '' } };

/** Nothing of a site's markup reaches the page: it rides along in attributes, and only our own elements are drawn. */
export const schema = new Schema({
  nodes: {
    doc: { content: '(passage | figure)+' },
    passage: {
      content: 'inline*',
      whitespace: 'pre',
      attrs: {
        section: { default: -1 },
        origin: { default: null },
        tag: { default: '' },
        gap: { default: '' },
        open: { default: '' },
        close: { default: '' },
        isChanged: { default: false },
      },
      toDOM: ({ attrs }) => ['p', { 'data-block': attrs.tag, 'data-changed': attrs.isChanged ? '' : null }, 0],
    },
    figure: { atom: true, selectable: false, attrs: fixture, toDOM: (node) => drawFixture('div', node) },
    text: { group: 'inline' },
    lineBreak: {
      group: 'inline',
      inline: true,
      selectable: false,
      attrs: { source: {} },
      leafText: () => '\n',
      toDOM: () => ['br'],
    },
    fixture: {
      group: 'inline',
      inline: true,
      atom: true,
      selectable: false,
      attrs: fixture,
      toDOM: (node) => drawFixture('span', node),
    },
  },
  marks: {
    link: {
      attrs: { ...element, address: {} },
      inclusive: false,
      toDOM: ({ attrs }) => ['span', { 'data-link': '', title: attrs.address }, 0],
    },
    style: { attrs: element, excludes: '', toDOM: (mark) => [DRAWN.test(lookOf(mark)) ? lookOf(mark) : 'span', 0] },
    /** How the source spells a character, such as `&nbsp;`, so that it is written back the same way. */
    spelling: { attrs: { text: {}, source: {} }, inclusive: false, toDOM: () => ['span', 0] },
  },
});

export function attributesOf(passage: Node): PassageAttributes {
  return passage.attrs as PassageAttributes;
}

/** A text under correction, with all that it takes to write it back. */
export interface Manuscript {
  doc: Node;
  isHtml: boolean;
  /** The markup before each section, and after the last. */
  frame: string[];
  /** Each passage as it was read. */
  originals: { node: Node; source: string }[];
  lineEnd: string;
  /** It is known that this site turns an empty line into a paragraph. */
  hasBareParagraphs: boolean;
}
