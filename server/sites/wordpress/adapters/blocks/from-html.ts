import { decodeHTMLAttribute } from 'entities';
import type { JsonObject } from '../../../../common/json.ts';
import {
  attributeText,
  type Content,
  type Element,
  inlineHtml,
  isInline,
  isPlain,
  readElements,
  TooDeep,
  withoutBlanks,
} from './elements.ts';

/** Answers nothing where the block could not hold all of the element. */
type Converter = (element: Element) => string | undefined;

const SHORTCODE = /^\[[a-z][\w-]*[\s\]].*(?<=\])$/s;
const BUTTON_CLASS = /(?:^| )(?:button|btn|wp-block-button__link)(?: |$)/;

/** In WordPress's own spelling, which it would otherwise change on saving. */
function block(name: string, html: string, settings: JsonObject = {}): string {
  const json = JSON.stringify(settings).replaceAll(/--|[<>&]|\\["\\]/g, (found) =>
    Array.from(found.replace(/^\\/, ''), (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`).join(''),
  );
  return `<!-- wp:${name} ${json === '{}' ? '' : `${json} `}-->\n${html}\n<!-- /wp:${name} -->`;
}

/** A block whose outermost tag takes over the class and the id of `from`. */
function wrapped(
  name: string,
  from: Element['attributes'],
  [tag, ownClass]: [string, string?],
  html: string,
  settings: JsonObject = {},
  more: Record<string, string | undefined> = {},
): string {
  const custom = from.class?.split(/\s+/).filter((one) => one && !ownClass?.split(' ').includes(one));
  const className = custom?.join(' ') || undefined;
  const classes = [ownClass, className].filter(Boolean).join(' ') || undefined;
  const opening = `<${tag}${attributeText({ ...more, class: classes, id: from.id || undefined })}>`;
  return block(name, `${opening}${html}</${tag}>`, {
    ...settings,
    className: className && decodeHTMLAttribute(className),
  });
}

/** Null for a style that says more than how the text is aligned. */
function alignmentOf({ attributes: { style = '', align } }: Element): string | undefined | null {
  if (style.trim() === '') return align === undefined || /^(left|center|right)$/.test(align) ? align : null;
  return /^\s*text-align:\s*(left|center|right);?\s*$/.exec(style)?.[1] ?? null;
}

function picture(
  content: Content | undefined,
  caption?: string,
  figure: Element['attributes'] = {},
): string | undefined {
  const link = isPlain(content, 'a', 'href target rel') && withoutBlanks(content.children).length === 1 && content;
  const image = link ? withoutBlanks(link.children)[0] : content;
  if (!isPlain(image, 'img', 'src alt title class width height loading decoding')) return undefined;
  const { src, alt = '', title, width, height, class: classes = '' } = image.attributes;
  if (!src || ![width, height].every((size) => size === undefined || /^[1-9]\d*$/.test(size))) return undefined;
  const id = /\bwp-image-(\d+)/.exec(classes)?.[1];
  const align = /\balign(left|center|right)\b/.exec(classes)?.[1];
  const tag = `<img${attributeText({ src, alt, class: id && `wp-image-${id}`, width, height })}/>`;
  const words = caption ?? title?.replaceAll('<', '&lt;');
  const html =
    (link ? `<a${attributeText(link.attributes)}>${tag}</a>` : tag) +
    (words ? `<figcaption class="wp-element-caption">${words}</figcaption>` : '');
  const own = ['wp-block-image', align && `align${align}`, (width ?? height) && 'is-resized'].filter(Boolean).join(' ');
  const others = classes.replaceAll(/\b(wp-image-\d+|align(left|center|right|none))\b/g, '');
  return wrapped('image', { ...figure, class: `${figure.class ?? ''} ${others}` }, ['figure', own], html, {
    id: id && Number(id),
    width: width && Number(width),
    height: height && Number(height),
    linkDestination: link ? 'custom' : undefined,
    align,
  });
}

function buttons(contents: Content[]): string | undefined {
  const isButton = (one: Content): one is Element =>
    isPlain(one, 'a', 'href class target rel') && BUTTON_CLASS.test(one.attributes.class ?? '');
  if (!contents.every(isButton)) return undefined;
  const each = contents.map(({ attributes, children }) => {
    const opening = `<a${attributeText({ ...attributes, class: 'wp-block-button__link wp-element-button' })}>`;
    return wrapped('button', {}, ['div', 'wp-block-button'], `${opening}${inlineHtml(children)}</a>`);
  });
  return wrapped('buttons', {}, ['div', 'wp-block-buttons'], each.join('\n\n'));
}

const paragraph: Converter = (element) => {
  const { attributes, children } = element;
  const align = alignmentOf(element);
  const { dir } = attributes;
  const isHeld = isPlain(element, 'p', 'class id dir style align') && children.every(isInline);
  if (!isHeld || align === null || !/^(rtl|ltr)$/.test(dir ?? 'rtl')) return undefined;
  const text = inlineHtml(children);
  if (text === '') return '';
  if (Object.keys(attributes).length === 0) {
    if (SHORTCODE.test(text) && /[=_-]|\[\//.test(text)) return block('shortcode', text);
    const parts = withoutBlanks(children).filter((one) => !isPlain(one, 'br'));
    const pictures = parts.map((one) => picture(one));
    const other = parts.length > 0 && (pictures.every(Boolean) ? pictures.join('\n\n') : buttons(parts));
    if (other) return other;
  }
  const own = align && `has-text-align-${align}`;
  return wrapped('paragraph', attributes, ['p', own], text, { align, direction: dir }, { dir });
};

const heading: Converter = (element) => {
  const { tag, attributes, children } = element;
  const textAlign = alignmentOf(element);
  if (!isPlain(element, tag, 'class id style align') || !children.every(isInline) || textAlign === null)
    return undefined;
  const own = `wp-block-heading${textAlign ? ` has-text-align-${textAlign}` : ''}`;
  const level = tag === 'h2' ? undefined : Number(tag[1]);
  return wrapped('heading', attributes, [tag, own], inlineHtml(children), { textAlign, level });
};

function listItem(item: Content): string | undefined {
  if (!isPlain(item, 'li')) return undefined;
  const listsAt = item.children.findIndex((one) => typeof one !== 'string' && /^[uo]l$/.test(one.tag));
  const own = listsAt < 0 ? item.children : item.children.slice(0, listsAt);
  const lists = withoutBlanks(item.children.slice(own.length)).map((one) => typeof one !== 'string' && list(one));
  // Markdown wraps the items of a spaced list in paragraphs.
  const paragraphs = withoutBlanks(own);
  const lines = paragraphs.every((one) => isPlain(one, 'p')) ? paragraphs.map(({ children }) => children) : [own];
  if (!lines.flat().every(isInline) || !lists.every(Boolean)) return undefined;
  return block('list-item', `<li>${lines.map(inlineHtml).join('<br>')}${lists.join('')}</li>`);
}

const list: Converter = (element) => {
  const { tag, attributes, children } = element;
  const { start } = attributes;
  if (!isPlain(element, 'ul', 'class id') && !isPlain(element, 'ol', 'class id start')) return undefined;
  const items = withoutBlanks(children).map(listItem);
  if (items.length === 0 || !items.every(Boolean) || !/^[1-9]\d*$/.test(start ?? '1')) return undefined;
  const settings = { ordered: tag === 'ol' || undefined, start: start && Number(start) };
  return wrapped('list', attributes, [tag, 'wp-block-list'], items.join('\n\n'), settings, { start });
};

const quote: Converter = (element) => {
  if (!isPlain(element, 'blockquote', 'class id')) return undefined;
  const last = withoutBlanks(element.children).at(-1);
  const cite = isPlain(last, 'cite footer') && last.children.every(isInline) && last;
  const inner = blocksOf(element.children.filter((one) => one !== cite));
  // The editor takes the first <cite> inside for the quote's own.
  if (inner.includes('<cite') || (cite && inlineHtml(cite.children).includes('<cite'))) return undefined;
  const html = inner + (cite ? `<cite>${inlineHtml(cite.children)}</cite>` : '');
  return wrapped('quote', element.attributes, ['blockquote', 'wp-block-quote'], html);
};

function tableRow(row: Content): string | undefined {
  if (!isPlain(row, 'tr')) return undefined;
  const cells = withoutBlanks(row.children).map((cell) => {
    if (!isPlain(cell, 'td th', 'align style scope') || !cell.children.every(isInline)) return undefined;
    const align = alignmentOf(cell);
    if (align === null) return undefined;
    const scope = cell.tag === 'th' ? cell.attributes.scope : undefined;
    const attributes = attributeText({ class: align && `has-text-align-${align}`, 'data-align': align, scope });
    return `<${cell.tag}${attributes}>${inlineHtml(cell.children)}</${cell.tag}>`;
  });
  return cells.length > 0 && cells.every(Boolean) ? `<tr>${cells.join('')}</tr>` : undefined;
}

function table(element: Content | undefined, caption?: string): string | undefined {
  if (!isPlain(element, 'table', 'class id')) return undefined;
  const sections: Record<string, (string | undefined)[]> = { thead: [], tbody: [], tfoot: [] };
  for (const part of withoutBlanks(element.children)) {
    if (isPlain(part, 'thead tbody tfoot')) sections[part.tag]!.push(...withoutBlanks(part.children).map(tableRow));
    else if (!caption && isPlain(part, 'caption') && part.children.every(isInline)) caption = inlineHtml(part.children);
    else sections.tbody!.push(tableRow(part));
  }
  const filled = Object.entries(sections).filter(([, rows]) => rows.length > 0);
  if (filled.length === 0 || !filled.every(([, rows]) => rows.every(Boolean))) return undefined;
  const html =
    `<table>${filled.map(([tag, rows]) => `<${tag}>${rows.join('')}</${tag}>`).join('')}</table>` +
    (caption ? `<figcaption class="wp-element-caption">${caption}</figcaption>` : '');
  return wrapped('table', element.attributes, ['figure', 'wp-block-table'], html, { hasFixedLayout: false });
}

const figure: Converter = (element) => {
  const [shown, words, ...others] = withoutBlanks(element.children);
  const caption = isPlain(words, 'figcaption', 'class') && words.children.every(isInline) ? words : undefined;
  if (!isPlain(element, 'figure', 'class id') || words !== caption || others.length > 0) return undefined;
  const text = caption && inlineHtml(caption.children);
  return picture(shown, text, element.attributes) ?? table(shown, text);
};

const code: Converter = (element) => {
  const [first, ...others] = withoutBlanks(element.children);
  const contents = isPlain(first, 'code', 'class') && others.length === 0 ? first.children : element.children;
  if (!isPlain(element, 'pre') || !contents.every((one) => typeof one === 'string')) return undefined;
  // WordPress would run what looks like a shortcode.
  const text = contents.join('').replace(/\n$/, '').replaceAll('<', '&lt;').replaceAll('[', '&#91;');
  return wrapped('code', {}, ['pre', 'wp-block-code'], `<code>${text}</code>`);
};

const CONVERTERS: [RegExp, Converter][] = [
  [/^p$/, paragraph],
  [/^h[1-6]$/, heading],
  [/^[uo]l$/, list],
  [/^blockquote$/, quote],
  [/^table$/, (element) => table(element)],
  [/^figure$/, figure],
  [/^pre$/, code],
  [/^hr$/, () => block('separator', '<hr class="wp-block-separator has-alpha-channel-opacity"/>')],
  [/^(div|section|article)$/, (element) => (isPlain(element, element.tag) ? blocksOf(element.children) : undefined)],
  [/^!$/, ({ source }) => (source === '<!--more-->' ? block('more', source) : undefined)],
];

function blockOf(element: Element): string {
  return CONVERTERS.find(([tags]) => tags.test(element.tag))?.[1](element) ?? block('html', element.source.trim());
}

/** Text outside any paragraph is read as WordPress reads it: an empty line ends a paragraph, and a line end is kept. */
function paragraphsOf(contents: Content[]): string[] {
  return inlineHtml(contents)
    .split(/\r?\n[ \t]*\r?\n(?![^<>]*>)/)
    .map((text) => {
      const children = readElements(text.trim().replaceAll(/(<br>)?\r?\n(?![^<>]*>)/g, '<br>'));
      return blockOf({ tag: 'p', attributes: {}, children, source: text });
    });
}

function blocksOf(contents: Content[]): string {
  const blocks: string[][] = [];
  let loose: Content[] = [];
  for (const content of contents) {
    if (isInline(content)) loose.push(content);
    else {
      blocks.push(paragraphsOf(loose), [blockOf(content as Element)]);
      loose = [];
    }
  }
  return [...blocks.flat(), ...paragraphsOf(loose)].filter(Boolean).join('\n\n');
}

/** What no block of WordPress's own can hold whole goes into a Custom HTML block as it is. */
export function blocksOfHtml(html: string): string {
  try {
    return blocksOf(readElements(html));
  } catch (error) {
    if (error instanceof TooDeep) return block('html', html);
    throw error;
  }
}
