import { type DefaultTreeAdapterTypes as Html, parseFragment } from 'parse5';
import { type Block, cutLongLine, type Line, type Look, textOf } from './lines.ts';
import { blockNameIn, fileNameIn, shortcodesIn } from '../names.ts';

/** Something that deserves a second look when it comes or goes. */
export interface Feature {
  kind: 'script' | 'hidden' | 'invisible' | 'embed' | 'style' | 'link' | 'image';
  text: string;
}

export interface Reading {
  lines: Line[];
  features: Feature[];
  /** Elements that are not drawn as themselves, and attributes without a value, such as `autoplay`. */
  switches: string[];
}

const BLOCKS = new Map<string, Block>([
  ...(['h1', 'h2', 'h3', 'li', 'blockquote', 'pre', 'tr'] as const).map((tag) => [tag, tag] as const),
  ...['h4', 'h5', 'h6'].map((tag) => [tag, 'h3'] as const),
]);
const BREAKS = /^(p|div|br|hr|ul|ol|d[ldt]|table|figure|figcaption|section|article|header|footer|details|summary)$/;
const EMBEDS = /^(iframe|object|embed|video|audio|source|form|link|meta|base)$/;
const DRAWN = /^(p|h[12]|li|ul|blockquote|pre|b|strong|i|em|s|del|strike|a|br|img|script|style|t[rdh]|tbody)$/;
const ELEMENT_NAMES = new Map([
  ['ol', 'Numbered list'],
  ['u', 'Underline'],
  ['sup', 'Superscript'],
  ['sub', 'Subscript'],
  ['hr', 'Separator'],
  ['div', 'Box'],
  ['span', 'Styled text'],
  ['figcaption', 'Caption'],
  ...['3', '4', '5', '6'].map((level) => [`h${level}`, `Heading ${level}`] as const),
]);
const HIDING_CLASS = /(^|\s)(hidden|hide|invisible|d-none|sr-only|screen-reader-text|visually-?hidden)(\s|$)/;
const HIDING_STYLE = new RegExp(
  [
    'display:none',
    'visibility:(hidden|collapse)',
    String.raw`opacity:0?(\.0\d*)?%?[;!]`,
    String.raw`font(-size)?:([0-2](\.\d+)?p[xt]|0(\.[01]\d*)?[a-z%]*)[;!/]`,
    String.raw`;(max-)?(width|height):[01](px)?[;!]`,
    String.raw`(text-indent|left|right|top):-\d{3}`,
    String.raw`;color:(transparent|white|#fff(fff)?[;!]|rgba\([\d,]+,0\))`,
    String.raw`clip(-path)?:|scale\(0\)`,
  ].join('|'),
);

type Attributes = Record<string, string | undefined>;

function hides(tag: string, attributes: Attributes): boolean {
  const style = `;${attributes.style ?? ''};`.toLowerCase().replaceAll(/\s|\/\*[^*]*\*\//g, '');
  return (
    tag === 'template' ||
    tag === 'noscript' ||
    'hidden' in attributes ||
    HIDING_CLASS.test(attributes.class ?? '') ||
    HIDING_STYLE.test(style)
  );
}

function runsScript({ name, value }: Html.Element['attrs'][number]): boolean {
  const address = value.replaceAll(/[\p{Cc}\s]/gu, '');
  return /^on|^srcdoc$/.test(name) || /^(javascript:|vbscript:|data:text\/html)/i.test(address);
}

function ownText(element: Html.Element): string {
  return element.childNodes.map((child) => ('value' in child ? child.value : '')).join('');
}

/**
 * Reads HTML as a browser would, into plain data. The page draws that data with its own elements, so nothing from a
 * site or an agent ever becomes part of the document. The hiding tricks known here are the common ones: the rest,
 * such as a class of the site's theme, are among the settings.
 */
export function readHtml(html: string): Reading {
  const lines: Line[] = [];
  const features: Feature[] = [];
  const switches: string[] = [];
  let line: Line | undefined;

  function write(text: string, look: Look, block: Block): void {
    if (!line) lines.push((line = { block, runs: [] }));
    line.runs.push({ text, look });
    if (look.hidden && text.trim()) features.push({ kind: 'hidden', text: text.trim() });
  }

  function writeText(text: string, look: Look, block: Block): void {
    if (block === 'pre') return write(text, look, block);
    let position = 0;
    for (const { start, end, name } of shortcodesIn(text)) {
      writeWords(text.slice(position, start), look, block);
      if (name) write(name, { standsFor: 'embed' }, block);
      position = end;
    }
    writeWords(text.slice(position), look, block);
  }

  function writeWords(text: string, look: Look, block: Block): void {
    // WordPress's classic editor keeps paragraphs as empty lines.
    for (const [index, paragraph] of text.split(/\n[ \t]*\n/).entries()) {
      if (index > 0) line = undefined;
      const collapsed = paragraph.replaceAll(/[ \t\n]+/g, ' ');
      if (line ? collapsed : collapsed.trim()) write(line ? collapsed : collapsed.trimStart(), look, block);
    }
  }

  function standIn(kind: NonNullable<Look['standsFor']>, parts: (string | undefined)[], block: Block): void {
    const text = parts.filter(Boolean).join(' · ');
    features.push({ kind, text });
    write(text, { standsFor: kind }, block);
  }

  function open(element: Html.Element, outer: Look, block: Block): Look | undefined {
    const { tagName: tag, attrs } = element;
    const attributes: Attributes = Object.fromEntries(attrs.map(({ name, value }) => [name, value]));
    if (!DRAWN.test(tag) && !EMBEDS.test(tag)) switches.push(ELEMENT_NAMES.get(tag) ?? tag);
    for (const attribute of attrs) {
      const spelt = `${attribute.name}="${attribute.value}"`;
      if (runsScript(attribute)) features.push({ kind: 'script', text: spelt });
      if (attribute.value === '' && attribute.name !== 'alt') switches.push(attribute.name);
    }
    const address = attributes.src ?? attributes.href ?? attributes.data ?? attributes.action ?? attributes.content;
    if (tag === 'script' || tag === 'style') {
      standIn(tag, [`<${tag}>`, address, ownText(element)], block);
      return undefined;
    }
    if (tag === 'img') {
      const { alt = '', class: classes = '' } = attributes;
      const file = Number(/\bwp-image-(\d+)/.exec(classes)?.[1]) || undefined;
      features.push({ kind: 'image', text: [alt, address].filter(Boolean).join(' · ') });
      write(alt || fileNameIn(address ?? '') || '…', { standsFor: 'image', file, alt, address }, block);
    } else if (EMBEDS.test(tag)) standIn('embed', [`<${tag}>`, address], block);
    else if (attributes.href !== undefined) features.push({ kind: 'link', text: attributes.href });
    if (/^t[dh]$/.test(tag) && line) write('  │  ', {}, block);

    const look = { ...outer };
    if (/^(b|strong|th)$/.test(tag)) look.bold = true;
    if (/^(i|em)$/.test(tag)) look.italic = true;
    if (/^(s|del|strike)$/.test(tag)) look.struck = true;
    if (tag === 'a') look.link = attributes.href;
    if (hides(tag, attributes)) look.hidden = true;
    return look;
  }

  // A stack of its own, since nesting can be deeper than the call stack.
  const root = parseFragment(html, { scriptingEnabled: true });
  const pending: ({ node: Html.Node; look: Look; block: Block } | 'break')[] = [{ node: root, look: {}, block: 'p' }];
  for (let step = pending.pop(); step; step = pending.pop()) {
    if (step === 'break') {
      line = undefined;
      continue;
    }
    const { node } = step;
    let look: Look | undefined = step.look;
    let block = step.block;
    if ('value' in node) writeText(node.value, look, block);
    if ('data' in node) {
      const isKnown = /^\s*(\/?wp:|more\s*$|nextpage\s*$)/.test(node.data);
      // A block with nothing inside is filled in by the site, as a list of the latest posts is.
      const filledIn = node.data.endsWith('/') && blockNameIn(node.data);
      if (!isKnown) features.push({ kind: 'hidden', text: node.data.trim() });
      else if (filledIn) lines.push({ block, runs: [{ text: filledIn, look: { standsFor: 'embed' } }] });
    }
    if ('tagName' in node) {
      if (BLOCKS.has(node.tagName) || BREAKS.test(node.tagName)) {
        line = undefined;
        pending.push('break');
      }
      block = BLOCKS.get(node.tagName) ?? block;
      look = open(node, look, block);
    }
    if (!look || !('childNodes' in node)) continue;
    const children = ('content' in node ? node.content : node).childNodes;
    for (const child of children.toReversed()) pending.push({ node: child, look, block });
  }
  return { lines: lines.filter(({ runs }) => textOf(runs).trim()).flatMap(cutLongLine), features, switches };
}
