import { Parser } from 'htmlparser2';
import { wordSet } from '../../../../common/text.ts';

/** A comment is an element whose tag is `!`. Texts and attributes keep their entities. */
export type Element = { tag: string; attributes: Record<string, string>; children: Content[]; source: string };
export type Content = Element | string;

const MAX_DEPTH = 100;
const VOID = wordSet('br img wbr');
const INLINE = wordSet(
  'a abbr b bdi bdo br cite code del dfn em i img ins kbd mark q s samp small span strike strong sub sup time u var wbr',
);

export class TooDeep extends Error {}

export function readElements(html: string): Content[] {
  const root: Element = { tag: '', attributes: {}, children: [], source: html };
  const open = [{ element: root, start: 0 }];
  const siblings = (): Content[] => open.at(-1)!.element.children;
  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes) {
        const element = { tag, attributes, children: [], source: '' };
        siblings().push(element);
        if (open.push({ element, start: parser.startIndex }) > MAX_DEPTH) throw new TooDeep();
      },
      onclosetag(_tag, isImplied) {
        const { element, start } = open.pop()!;
        const isCutOff = isImplied && parser.startIndex > start;
        element.source = html.slice(start, isCutOff ? Math.max(parser.startIndex, textEnd) : parser.endIndex + 1);
      },
      ontext(text) {
        textEnd = parser.endIndex + 1;
        siblings().push(typeof siblings().at(-1) === 'string' ? `${siblings().pop() as string}${text}` : text);
      },
      oncomment: (text) => void siblings().push({ tag: '!', attributes: {}, children: [], source: `<!--${text}-->` }),
    },
    { decodeEntities: false },
  );
  let textEnd = 0;
  parser.end(html);
  return root.children;
}

export function isInline(content: Content): boolean {
  return typeof content === 'string' || (INLINE.has(content.tag) && content.children.every(isInline));
}

export function withoutBlanks(contents: Content[]): Content[] {
  return contents.filter((content) => typeof content !== 'string' || content.trim() !== '');
}

/** Whether it is one of these tags, with no attribute but those named. */
export function isPlain(content: Content | undefined, tags: string, attributes = ''): content is Element {
  return (
    typeof content === 'object' &&
    tags.split(' ').includes(content.tag) &&
    Object.keys(content.attributes).every((name) => attributes.split(' ').includes(name))
  );
}

export function attributeText(attributes: Record<string, string | undefined>): string {
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  return given.map(([name, value]) => ` ${name}="${value!.replaceAll('"', '&quot;')}"`).join('');
}

/** Inline contents, with every tag closed. */
export function inlineHtml(contents: Content[]): string {
  const spelt = (content: Content): string => {
    if (typeof content === 'string') return content.replaceAll('<', '&lt;');
    const opening = `<${content.tag}${attributeText(content.attributes)}>`;
    return VOID.has(content.tag) ? opening : `${opening}${content.children.map(spelt).join('')}</${content.tag}>`;
  };
  return contents
    .map(spelt)
    .join('')
    .replaceAll(/^[ \t\r\n]+|(?<![ \t\r\n])[ \t\r\n]+$/g, '');
}
